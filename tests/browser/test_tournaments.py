"""A club's tournaments, in browsers: on SQLite in English, and with two workers in French."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from support.clients import wait_until
from support.club_pages import assert_presentable, press
from support.databases import fresh_postgres
from support.server import Server
from support.sites import GAMES
from turnery.views.i18n.translations import translator

NAMES = ("Bob", "Cleo", "Dev", "<i>Edda</i>")
STOP = {"action": "stop", "args": {}}


@pytest.fixture(params=["sqlite", "postgres"])
def club(request, tmp_path):
    with ExitStack() as stack:
        shared = {}
        if request.param == "postgres":
            redis, url = request.getfixturevalue("redis_url"), stack.enter_context(fresh_postgres())
            shared = {"database": url, "redis": redis, "workers": 2}
        server = stack.enter_context(Server(tmp_path, games=[GAMES], **shared))
        server.language = "fr" if shared else "en"
        yield server


def shown(club, cup, rounds=0):
    def look():
        state = club.anonymous().get(f"/api/tournaments/{cup}").json()
        return len(state["rounds"]) >= rounds and state

    return wait_until(look)


def play(club, people, tables):
    """Whoever moves first stops the game, and wins."""
    for table in tables:
        people[table["users"][0]].act(table["table"], STOP)


def test_a_club_runs_a_swiss_and_a_knockout(club, new_page):
    say = translator(club.language).gettext
    page = new_page(locale=club.language, timezone_id="Asia/Kolkata")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{club.url}/tournaments")
    press(page, say("Organise a tournament"), "link")
    press(page, "Tally", "link")
    page.get_by_label(say("Your name")).fill("Ann")
    page.get_by_label(say("Name of the tournament")).fill("Winter <b>Cup</b>")
    day = (datetime.now(UTC) + timedelta(days=2)).date()
    page.locator("#start").fill(f"{day}T20:30")
    page.locator("#rounds").select_option("2")
    assert_presentable(page)
    press(page, say("Create the tournament"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Winter <b>Cup</b>")
    cup = page.url.rpartition("/")[2]
    assert shown(club, cup)["starts_at"] == datetime.fromisoformat(f"{day}T15:00Z").timestamp()

    ann = shown(club, cup)["organiser"]
    [cookie] = [each for each in page.context.cookies() if each["name"] == "turnery_login"]
    people = {each.user: each for each in map(club.guest, NAMES)}
    for person in people.values():
        person.ok(f"/api/tournaments/{cup}/join")
    people[ann] = club.client(cookie["value"], ann)
    expect(page.locator(".entrants li")).to_have_count(5)
    expect(page.locator(".entrants")).to_contain_text("<i>Edda</i>")

    club.sql("UPDATE tournaments SET starts_at = starts_at - 400000")
    expect(page.locator(".pairing")).to_have_count(3)
    assert_presentable(page)
    played, stuck = shown(club, cup, 1)["rounds"][0]["tables"]
    play(club, people, [played])
    page.locator(f"a[href$='/settle/{stuck['table']}']").click()
    for select in page.locator("select[name=rank]").all():
        select.select_option("1")
    press(page, say("Settle the table"))
    expect(page.locator("#tournament-round h2")).to_have_text(say("Round {n}").format(n=2))

    tables = shown(club, cup, 2)["rounds"][1]["tables"]
    page.locator(f"a[href='/tables/{tables[0]['table']}']").first.click()
    expect(page.locator(f"a[href='/tournaments/{cup}']")).to_be_attached()
    play(club, people, tables)
    page.get_by_role("link", name=say("Back to the tournament")).click()
    expect(page.get_by_text(say("The tournament is over"))).to_be_visible()
    lines = shown(club, cup)["standings"]
    assert sum(line["points"] for line in lines) == 6
    expect(page.locator("tbody th")).to_have_text([line["name"] for line in lines])
    page.locator("tbody th a").first.click()
    expect(page.locator(".tournament-places")).to_contain_text("Winter <b>Cup</b>")

    terms = {"name": "Final Night", "game": "tally", "players": 2, "format": "knockout"}
    cup = people[ann].ok("/api/tournaments", terms)["tournament"]
    for person in people.values():
        if person.user != ann:
            person.ok(f"/api/tournaments/{cup}/join")
    page.goto(f"{club.url}/tournaments")
    assert_presentable(page)
    press(page, "Final Night", "link")
    press(page, say("Enter the tournament"))
    expect(page.get_by_text(say("You have entered"))).to_be_visible()
    press(page, say("Start now"))
    expect(page.locator(".bracket .pairing")).to_have_count(7)
    assert_presentable(page)

    # The server dies as the round ends, whether or not it has begun to pair the next.
    play(club, people, shown(club, cup, 1)["rounds"][0]["tables"])
    club.kill()
    club.start()
    for number in (2, 3):
        play(club, people, shown(club, cup, number)["rounds"][number - 1]["tables"])
    winner = shown(club, cup)["rounds"][2]["tables"][0]["users"][0]
    expect(page.locator(".tournament-podium li")).to_have_count(4, timeout=60_000)
    first = shown(club, cup)["standings"][0]
    assert (first["user"], first["rank"]) == (winner, 1)
    expect(page.locator(".is-final .is-ahead")).to_contain_text(first["name"])
    assert club.sql("SELECT count(*) FROM tables") == [(8,)]
    assert "Traceback" not in club.log()
