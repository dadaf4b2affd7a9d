"""The log, earlier positions and chat: each viewer gets only their own part."""

from support.halls import ANN, BOB, CY, DEE, FAR, advance, refused, started


def test_the_log_is_filtered_for_each_viewer(hall):
    table_id = started(hall)
    advance(hall, table_id, ANN)
    table = hall.get(table_id)

    def log(seat):
        return [(e["version"], e["type"], e["args"].get("number")) for e in hall.log(table, seat)]

    assert log(2) == [(1, "whisper", 2), (2, "advanced", None)]
    assert log(None) == [(2, "advanced", None)]


def test_the_log_is_paged_and_stops_at_the_snapshot(hall):
    table_id = started(hall, users=(ANN,), options=FAR)
    for _move in range(7):
        advance(hall, table_id, ANN)
    table = hall.get(table_id)
    advance(hall, table_id, ANN)

    def versions(**page):
        return [entry["version"] for entry in hall.log(table, None, limit=3, **page)]

    assert versions() == versions(before=10**30) == [6, 7, 8]
    assert versions(before=6) == [3, 4, 5]
    assert versions(before=-(10**30)) == []


def test_history_gives_stored_positions_without_running_the_rules(club, hall):
    table_id = started(hall)
    advance(hall, table_id, ANN, 2)
    advance(hall, table_id, BOB)
    club.edit_game("race/game.py", "player.score += by", "player.score -= by")
    later = club.worker()
    table = later.get(table_id)
    match, step = later.history(table, 2)
    assert (step.seat, step.action, step.args) == (1, "advance", {"by": 2})
    assert [player["score"] for player in match.view(None)["players"]] == [2, 0]
    for version in (0, 4, "2"):
        with refused("not_found"):
            later.history(table, version)


def test_players_and_spectators_chat_apart(hall):
    table, published = hall.get(started(hall)), []
    hall.bus.subscribe("chat", published.append)
    first = hall.say(table.id, ANN, "good luck")
    hall.say(table.id, CY, "<b>Ann</b> holds an ace")
    hall.say(table.id, BOB, " you\n too\0\ud800")

    def read(user, **more):
        return [(line.name, line.text) for line in hall.chat(table, user, **more)]

    assert read(BOB) == [("Ann", "good luck"), ("Bob", "you too")]
    assert read(BOB, after=first.id) == read(BOB, limit=1) == [("Bob", "you too")]
    assert read(DEE) == read(None) == [("Cy", "<b>Ann</b> holds an ace")]
    assert [line["channel"] for line in published] == ["players", "spectators", "players"]


def test_a_chat_line_is_checked_and_said_once(hall):
    table, published = hall.get(started(hall)), []
    hall.bus.subscribe("chat", published.append)
    for text in ("", " \n", "x" * 501, None, 5):
        with refused("malformed"):
            hall.say(table.id, ANN, text)
    assert hall.say(table.id, ANN, "hi", "1") == hall.say(table.id, ANN, "hi", "1")
    hall.say(table.id, BOB, "hi", "1")
    assert len(hall.chat(table, ANN)) == len(published) == 2
