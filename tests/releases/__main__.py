"""Stores a site made by this release: `PYTHONPATH=tests python -m releases NUMBER`."""

import re
import tempfile
from pathlib import Path

import click

from releases import stored
from support.clients import action, wait_until
from support.members import Member
from support.server import Server
from support.short_games import SHORT_GAMES

NAMES = ("Ann", "Bob", "Cléo", "Dev")
PASSWORD = "an old club's password"
TOURNAMENTS = (("knockout", 2), ("swiss", 1))  # how many of two rounds are played
SPEED_OF_RUNNING = (0, 1, 2, 9, 10, 11)
WITHOUT_BOTS = {"mothlight"}
WIKI = {"text": "House rule: the loser makes the tea.", "summary": "Add a house rule"}


@click.command()
@click.argument("number", type=click.IntRange(1))
@click.option("--replace", is_flag=True, help="Write over a folder that was never released.")
def main(number, replace):
    """Use a new site as its members would, and store it as tests/releases/NUMBER."""
    folder = stored.HERE / str(number)
    if folder.exists() and not replace:
        raise click.ClickException(f"{folder} exists: take the next number")
    with tempfile.TemporaryDirectory() as scratch:
        with Server(Path(scratch)) as server:
            contents = use(server)
        folder.mkdir(exist_ok=True)
        record = folder / stored.RECORD
        stored.turnery("export", contents["exported"], "--data", server.data, "-o", record)
        stored.save(server.data, folder, contents)
    click.echo(f"Wrote {folder}")


def use(server):
    """Fills the site, and gives what it should say from now on."""
    members = [Member(server, "/register", name, PASSWORD) for name in NAMES]
    people = [server.client(api_token(member)) for member in members]
    ann, guest = people[0], server.guest("Edda")
    finished, running = {}, {}
    for index, (game, (counts, options)) in enumerate(SHORT_GAMES.items()):
        finished[game] = server.seat(people[: counts[0]], game, counts[0], options)
        finished[game].finish()
        timed = options | {200: SPEED_OF_RUNNING[index % len(SPEED_OF_RUNNING)]}
        others = people[1:3] if game in WITHOUT_BOTS else []
        running[game] = server.seat([ann, guest, *others], game, max(counts), timed)
        running[game].play(5)

    reversi = running["reversi"]
    mover, picture = reversi.turn()
    last_move = {"path": f"{reversi.api}/actions", "body": action(picture), "token": mover.token}
    last_move["answer"] = mover.ok(last_move["path"], last_move["body"])
    for speaker, text in (ann, "Good luck <3"), (guest, "Merci, à toi aussi 🎲"):
        speaker.ok(f"{reversi.api}/chat", {"text": text})
    members[0].submit(f"/tables/{reversi.id}/preferences", id=100, value=2)
    base = re.search(r'name="base" value="(\d+)"', members[1].read("/help/reversi/edit"))[1]
    members[1].submit("/help/reversi/edit", base=base, **WIKI)
    invitation = {"game": "reversi", "players": 2, "invite": [user_id(people[1])]}
    open_table = ann.ok("/api/tables", {"game": "reversi", "players": 2})["table"]
    kept_table = ann.ok("/api/tables", invitation)["table"]
    people[2].ok("/api/me/blocks", {"user": guest.user})
    tournaments = [tournament(server, people, form, rounds) for form, rounds in TOURNAMENTS]

    for table in running.values():
        wait_until(lambda table=table: waits_for_people(table.picture()))
    tables = [table.id for table in (*finished.values(), *running.values())] + [open_table]
    assert not server.sql("SELECT traceback FROM failures")
    return {
        "login": {"name": NAMES[0], "password": PASSWORD},
        "tokens": [person.token for person in (*people, guest)],
        "preference": {"page": f"/tables/{reversi.id}", "id": 100, "value": 2},
        "wiki": {"page": "/help/reversi", **WIKI},
        "ratings": [
            *map(list, server.sql("SELECT game, user_id, rating FROM standings WHERE rated > 0"))
        ],
        "last_move": last_move,
        "exported": finished["reversi"].id,
        "invitation": {"table": kept_table, "token": people[1].token},
        "tournaments": {each: stored.tournament(ann, each) for each in tournaments},
        "inboxes": [stored.inbox(person) for person in people],
        "blocks": [stored.blocked(person) for person in people],
        "tables": {table: stored.essentials(ann, table) for table in tables},
    }


def tournament(server, people, form, rounds_played):
    terms = {"name": "Winter cup ❄", "game": "reversi", "players": 2, "format": form, "rounds": 2}
    made = people[0].ok("/api/tournaments", terms | {"options": {100: 2, 200: 10}})["tournament"]
    for person in people:
        person.ok(f"/api/tournaments/{made}/join")
    people[0].ok(f"/api/tournaments/{made}/start")
    for number in range(1, rounds_played + 1):
        stored.play_round(server, people, made, number)
    return made


def user_id(person):
    return person.get("/api/me").json()["user"]


def api_token(member):
    page = member.submit("/account/tokens", label="For the ages")
    return re.search(r'id="new-token"[^>]* value="([^"]+)"', page)[1]


def waits_for_people(picture):
    assert picture["status"] == "playing", f"{picture['game']} ended too soon"
    return not any(picture["seats"][seat - 1]["bot"] for seat in picture["active"])


main()
