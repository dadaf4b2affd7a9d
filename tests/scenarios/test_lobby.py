"""S21, S22: the lobby agrees with the tables."""

import re

from support.databases import REDIS
from support.server import Server

# The shortest way to a forced pass: after these, Black has no move.
TO_A_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]


def lobby_line(client, table_id):
    found = re.search(rf'(?s)<li [^>]*id="table-{table_id}".*?</li>', client.get("/").text)
    return found[0] if found else ""


def test_s21_one_answer_to_whose_turn_it_is(each_site):
    table = each_site.table("reversi")

    def whose_turn():
        lines = [lobby_line(player, table.id) for player in table.players]
        listed = [seat for seat, line in enumerate(lines, 1) if "Your turn" in line]
        assert listed == table.picture()["active"]
        return listed

    table.play()
    assert whose_turn() == [2]
    table.players[0].ok(f"{table.api}/undo")
    assert whose_turn() == [1]
    for index, square in enumerate(TO_A_PASS):
        table.players[index % 2].act(table.id, {"action": "play", "args": {"square": square}})
    assert table.picture()["log"][-1]["type"] == "passed"
    assert whose_turn() == [2]
    table.finish()
    assert whose_turn() == []


def test_s22_a_table_outlives_its_host_or_closes(each_site):
    table = each_site.table("nine_up", start=False)
    host, heir = table.players
    lobby = each_site.anonymous().socket()
    lobby.call("lobby")
    host.ok(f"{table.api}/leave")
    lobby.wait("lobby")
    assert heir.picture(table.id)["host"] == 2
    assert "Ann" not in lobby_line(heir, table.id)
    heir.ok(f"{table.api}/leave")
    lobby.wait("lobby")
    assert heir.picture(table.id)["status"] == "abandoned"
    assert lobby_line(each_site.anonymous(), table.id) == ""


def test_s22_a_forgotten_table_expires(cluster, tmp_path):
    east, _west = cluster
    host = east.guest()
    table = host.ok("/api/tables", {"game": "nine_up", "players": 3})["table"]
    assert lobby_line(host, table)
    east.sql("UPDATE tables SET created_at = created_at - 864000 WHERE id = :id", id=table)
    lobby, waiting = east.anonymous().socket(), host.socket().watch(table)
    lobby.call("lobby")
    with Server(tmp_path, database=east.database, redis=REDIS):  # a process tidies as it starts
        assert waiting.wait("table", lambda now: now["status"] != "open")["end_reason"] == "expired"
    lobby.wait("lobby")
    assert lobby_line(host, table) == ""
