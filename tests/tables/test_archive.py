"""The log, earlier positions and chat: each viewer gets only their own part."""

from support.table_services import ANN, BOB, CY, DEE, FAR, advance, refused, started
from turnery.tables.bus import table_topic


def test_the_log_is_filtered_for_each_viewer(service):
    table_id = started(service)
    advance(service, table_id, ANN)
    table = service.cache.get(table_id)

    def log(seat):
        return [
            (e["version"], e["type"], e["args"].get("number"))
            for e in service.archive.log(table, seat)
        ]

    assert log(2) == [(1, "whisper", 2), (2, "advanced", None)]
    assert log(None) == [(2, "advanced", None)]


def test_the_log_is_paged_and_stops_at_the_snapshot(service):
    table_id = started(service, users=(ANN,), options=FAR)
    for _move in range(7):
        advance(service, table_id, ANN)
    table = service.cache.get(table_id)
    advance(service, table_id, ANN)

    def versions(**page):
        return [entry["version"] for entry in service.archive.log(table, None, limit=3, **page)]

    assert versions() == versions(before=10**30) == [6, 7, 8]
    assert versions(before=6) == [3, 4, 5]
    assert versions(before=-(10**30)) == []


def test_history_gives_stored_positions_without_running_the_rules(club, service):
    table_id = started(service)
    advance(service, table_id, ANN, 2)
    advance(service, table_id, BOB)
    club.edit_game("race/game.py", "player.score += by", "player.score -= by")
    later = club.worker()
    table = later.cache.get(table_id)
    match, step = later.archive.history(table, 2)
    assert (step.seat, step.action, step.args) == (1, "advance", {"by": 2})
    assert [player["score"] for player in match.view(None)["players"]] == [2, 0]
    for version in (0, 4, "2"):
        with refused("not_found"):
            later.archive.history(table, version)


def test_players_and_spectators_chat_apart(service):
    table, published = service.cache.get(started(service)), []
    service.bus.subscribe(table_topic(table.id, "chat"), published.append)
    first = service.chat.say(table.id, ANN, "good luck")
    service.chat.say(table.id, CY, "<b>Ann</b> holds an ace")
    service.chat.say(table.id, BOB, " you\n too\0\ud800")

    def read(user, **more):
        return [(line.name, line.text) for line in service.chat.lines(table, user, **more)]

    assert read(BOB) == [("Ann", "good luck"), ("Bob", "you too")]
    assert read(BOB, after=first.id) == read(BOB, limit=1) == [("Bob", "you too")]
    assert read(DEE) == read(None) == [("Cy", "<b>Ann</b> holds an ace")]
    assert [line["channel"] for line in published] == ["players", "spectators", "players"]


def test_a_chat_line_is_checked_and_said_once(service):
    table, published = service.cache.get(started(service)), []
    service.bus.subscribe(table_topic(table.id, "chat"), published.append)
    for text in ("", " \n", "x" * 501, None, 5):
        with refused("malformed"):
            service.chat.say(table.id, ANN, text)
    assert service.chat.say(table.id, ANN, "hi", "1") == service.chat.say(table.id, ANN, "hi", "1")
    service.chat.say(table.id, BOB, "hi", "1")
    assert len(service.chat.lines(table, ANN)) == len(published) == 2
