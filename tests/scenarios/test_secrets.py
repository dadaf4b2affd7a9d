"""S1 to S4, S24: what a viewer may not know never reaches them."""

import json
import re
from contextlib import closing

from support.clients import action, refusal
from turnery.storage.database import Database
from turnery.storage.moves import read_moves, step_columns

CARD = re.compile(r"(?<![A-Za-z0-9])[2-9TJQKA][CDHS](?![A-Za-z0-9])")
CSRF_TOKEN = re.compile(r"[\w-]{40,}\.[\w-]+\.[\w-]+")


def stored_step(site, table, number):
    with closing(Database(site.database)) as database, database.read() as conn:
        return read_moves(conn, table.id, number, number)[0].step


class Recorder:
    """Takes in all that one viewer can be sent about a table, through every door."""

    def __init__(self, client, table):
        self.client, self.table = client, table
        self.sockets = [client.socket().watch(table.id, html=html) for html in (False, True)]
        self.look()

    def look(self):
        version = self.client.picture(self.table.id)["version"]
        assert self.client.get(f"/tables/{self.table.id}").ok
        for path in ("log", "poll", f"history/{version}"):
            self.client.get(f"{self.table.api}/{path}")
        self.client.get(f"/tables/{self.table.id}/replay/{version}?step=1")

    def everything(self):
        self.look()
        self.sockets.append(self.client.socket().watch(self.table.id, since=0))
        for socket in self.sockets:
            socket.events("update")
        texts = [*self.client.received, *(text for s in self.sockets for text in s.raw)]
        return CSRF_TOKEN.sub("", "\n".join(texts).replace(self.client.token or "\0", ""))


def own(table, seat):
    return table.players[seat - 1].picture(table.id)["view"]["players"][seat - 1]


def cards_in(value):
    return set(CARD.findall(value if isinstance(value, str) else json.dumps(value)))


def test_s1_whole_payload_privacy(each_site):
    table = each_site.table("hearts", players=4, start=False)
    seat, spectator = Recorder(table.players[0], table), Recorder(each_site.anonymous(), table)
    table.players[0].ok(f"{table.api}/start")
    dealt = cards_in(own(table, 1)["hand"])
    for _ in range(4 + 4):
        table.play()
        table.players[0].post(f"{table.api}/undo")
        seat.look()
        spectator.look()

    [trick] = table.picture()["view"]["past_tricks"]
    played, received = set(trick["cards"]), set(own(table, 1)["received"])
    assert (len(dealt), len(played), len(received)) == (13, 4, 3)
    assert cards_in(seat.everything()) == dealt | received | played
    assert cards_in(spectator.everything()) == played
    assert dealt <= cards_in("".join(seat.sockets[1].raw)), "the check can see cards in a page"


def test_s2_the_log_has_viewers_too(each_site):
    table = each_site.table("hearts", players=4)
    table.play(4)
    passed = set(own(table, 1)["passed"])

    def cards_in_the_pass(viewer):
        [line] = [
            line
            for line in viewer.picture(table.id)["log"]
            if line["type"] == "pass" and line["args"]["player"] == {"$player": 1}
        ]
        assert not cards_in(viewer.picture(table.id)["log"]) & (passed - cards_in(line))
        return cards_in(line)

    giver, receiver, third, _fourth = table.players
    assert len(passed) == 3
    assert cards_in_the_pass(giver) == cards_in_the_pass(receiver) == passed
    assert cards_in_the_pass(third) == cards_in_the_pass(each_site.anonymous()) == set()


def test_s3_a_seat_cannot_be_claimed(each_site):
    table = each_site.table("katulhu")
    ann, bob = table.players
    anns_move = action(ann.picture(table.id))
    claim = {"seat": 1, "user": ann.user, "player": 1, "name": "Ann"}
    impostor = each_site.guest("Ann")
    assert refusal(impostor.post(f"{table.api}/actions", anns_move | claim)) == "spectator"
    assert refusal(impostor.socket().act(table.id, anns_move | claim)) == "spectator"
    assert bob.socket().act(table.id, anns_move | claim) == {"version": 2}
    assert table.picture()["active"] == [1], "it was Bob's own move"

    for client, seat in ((bob, 2), (impostor, None)):
        honest = client.picture(table.id)["view"]
        assert honest != ann.picture(table.id)["view"]
        assert client.get(table.api, params=claim).json()["view"] == honest
        assert refusal(client.get(f"{table.api}/history/2?seat=1")) == "forbidden"
        socket = client.socket().watch(table.id, **claim)
        update = socket.update(2)
        assert (update["seat"], update["view"], update["moves"]) == (seat, honest, [])
        assert refusal(socket.call("presence", {"table": table.id, **claim})) == "malformed"
        assert all(1 not in now["online"] for now in socket.events("presence"))
        socket.call("chat", {"table": table.id, "text": "I am seat 1", **claim})
        assert socket.wait("chat", lambda chat: chat["lines"])["lines"][0]["seat"] == seat


def test_s4_chance_stays_on_the_server(each_site):
    tables = [each_site.table("lucky_numbers") for _ in range(2)]
    recorder = Recorder(tables[0].players[0], tables[0])
    tables[0].play(6)
    sent = recorder.everything()

    def stored(query):
        return [json.loads(each_site.sql(query, table=table.id)[0][0]) for table in tables]

    seeds = [setup["seed"] for setup in stored("SELECT setup FROM tables WHERE id = :table")]
    assert seeds[0] != seeds[1]
    assert len(seeds[0]) >= 32, "128 random bits: the id and the time say nothing about them"
    assert seeds[0] not in sent
    assert not re.search(r'"(seed|random|counter)"', sent)
    assert tables[0].picture()["view"]["pile"]["cards"] is None
    state = stored_step(each_site, tables[0], 1).state
    pile = re.search(r'"pile": \[([\d, ]+)\]', json.dumps(state))[1].split(", ")
    assert ",".join(pile[10:18]) not in sent.replace(" ", "")


def test_s24_face_down_means_absent(each_site):
    """The same position with the hidden cards in another order must be sent as the same bytes."""
    table = each_site.table("katulhu")
    table.players[0].act(table.id)
    spectator = each_site.anonymous()

    def sent():
        version = spectator.picture(table.id)["version"]
        updates = [spectator.socket().watch(table.id, html=html) for html in (False, True)]
        shown = [socket.update(version) | {"clocks": None} for socket in updates]
        return [*shown, spectator.get(f"/tables/{table.id}/replay/{version}").json()]

    before, owners_view = sent(), table.picture()["view"]
    step = stored_step(each_site, table, 2)
    state = step.state
    state["game"]["deck"].reverse()
    state["players"][0]["lineup"] = state["players"][0]["lineup"][::-1]
    rewrite = "UPDATE moves SET state = :state WHERE table_id = :table AND number = 2"
    each_site.sql(rewrite, state=step_columns(step, None)[0]["state"], table=table.id)
    each_site.let_time_pass(table, 0)
    assert table.picture()["view"] != owners_view
    assert sent() == before
    assert "sprite-" in str(before[1]), "the board was drawn"
