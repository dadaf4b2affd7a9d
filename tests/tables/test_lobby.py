"""Creating, joining and starting tables; who may see them; lists; rematches; expiry."""

from functools import partial

import pytest

from support.table_services import (
    ANN,
    BOB,
    CY,
    DEE,
    EVE,
    GOAL,
    SPEED,
    TROUBLE,
    advance,
    at_once,
    finish,
    refused,
    started,
    until,
)
from turnery.engine.errors import GameFault, Refusal
from turnery.storage.schema.accounts import users
from turnery.storage.schema.tables import tables
from turnery.tables import lobby

DAY = 86_400


def ids(listings):
    return [listing.id for listing in listings]


def seating(table):
    return {seat.number: seat.user for seat in table.seats}


def test_a_new_table_has_its_host_seated_and_its_options_filled_in(club, service):
    created = service.lobby.create(ANN, "race", 2, {"100": "3", SPEED: 10})
    table = club.worker().cache.get(created.id)
    assert (table.status, table.version, table.host) == ("open", 0, ANN)
    assert [(seat.number, seat.name) for seat in table.seats] == [(1, "Ann")]
    assert table.options == {GOAL: 3, TROUBLE: 0, SPEED: 10, 201: 0, 207: 1}
    assert table.speed.allowance == DAY


def test_bad_choices_are_refused(service):
    for game in ("chess", None, ["race"]):
        with refused("unknown_game"):
            service.lobby.create(ANN, game, 2)
    for players in (4, 0, "2", True, 2.0, None):
        with refused("bad_options"):
            service.lobby.create(ANN, "race", players)
    for options in ({GOAL: 7}, {150: 1}, {SPEED: 77}, {SPEED: 10**30}, {GOAL: True}, {"x": 1}):
        with refused("bad_options"):
            service.lobby.create(ANN, "race", 2, options)
    with refused("malformed"):
        service.lobby.create(ANN, "race", 2, [3])
    with refused("malformed"):
        service.lobby.create(ANN, "race", 2, private="yes")
    assert service.lists.my_tables(ANN) == []


def test_start_conditions_hold_at_creation_and_at_the_start(service):
    with refused("bad_options") as caught:
        service.lobby.create(ANN, "race", 2, {GOAL: 4})
    assert str(caught.value) == "Four needs three runners"
    with refused("bad_options") as caught:
        started(service, options={GOAL: 5})
    assert str(caught.value) == "This table cannot start with Goal set to Five."
    assert [table.status for table in service.lists.my_tables(ANN)] == ["open"]


def test_only_the_host_starts_and_only_a_full_table(service):
    table_id = service.lobby.create(ANN, "race", 3).id
    service.lobby.join(table_id, BOB)
    assert seating(service.lobby.join(table_id, BOB)) == {1: ANN, 2: BOB}
    with refused("not_full"):
        service.lobby.start(table_id, ANN)
    with refused("not_host"):
        service.lobby.add_bot(table_id, BOB)
    service.lobby.add_bot(table_id, ANN)
    with refused("full"):
        service.lobby.join(table_id, CY)
    with refused("malformed"):
        service.lobby.remove_bot(table_id, ANN, 2)
    service.lobby.remove_bot(table_id, ANN, 3)
    service.lobby.join(table_id, CY)
    with refused("not_host"):
        service.lobby.start(table_id, BOB)
    assert service.lobby.start(table_id, ANN).active == (1,)
    with refused("started"):
        service.lobby.join(table_id, DEE)


def test_the_last_seat_goes_to_one_user_and_the_game_starts_once(club, service):
    table_id = service.lobby.create(ANN, "race", 2).id
    workers = [service, service, club.worker(), club.worker()]
    joins = [partial(w.lobby.join, table_id, u) for w, u in zip(workers, range(2, 6), strict=True)]
    assert at_once(*joins).count("full") == 3
    assert at_once(*[partial(w.lobby.start, table_id, ANN) for w in workers]).count("started") == 3
    table = service.cache.get(table_id)
    assert (len(table.seats), table.version) == (2, 1)


def test_a_crashing_setup_leaves_the_table_open(service):
    with pytest.raises(GameFault):
        started(service, options={TROUBLE: 3})
    assert service.lists.my_tables(ANN)[0].status == "open"
    assert "no track" in service.failures.newest()[0].traceback


def test_a_leaving_host_hands_over_and_the_last_one_closes_the_table(service):
    news = []
    service.bus.subscribe("lobby", news.append)
    table_id = service.lobby.create(ANN, "race", 3).id
    service.lobby.add_bot(table_id, ANN)
    service.lobby.join(table_id, BOB)
    table = service.departures.leave(table_id, ANN)
    assert (table.host, seating(table)) == (BOB, {2: None, 3: BOB})
    table = service.departures.leave(table_id, BOB)
    assert (table.status, table.end_reason) == ("abandoned", "closed")
    assert (
        service.lists.open_tables()
        == service.lists.my_tables(BOB)
        == service.lists.finished_tables(BOB)
        == []
    )
    assert news == [{"table": table_id}] * 5


@pytest.mark.parametrize("flags", [{"private": True}, {"spectators": False}])
def test_a_closed_table_is_for_its_players_once_it_starts(service, flags):
    table_id = service.lobby.create(ANN, "race", 2, **flags).id
    assert ids(service.lists.open_tables()) == ([] if "private" in flags else [table_id])
    assert service.view(table_id, None).status == "open"
    service.lobby.join(table_id, BOB)
    service.lobby.start(table_id, ANN)
    assert service.lists.running_tables() == []
    assert ids(service.lists.running_tables(everything=True)) == [table_id]
    for _stage in ("playing", "finished"):
        for outsider in (None, CY):
            with refused("forbidden"):
                service.view(table_id, outsider)
        assert (
            service.view(table_id, BOB).id == service.view(table_id, CY, admin=True).id == table_id
        )
        finish(service, table_id)
    with refused("forbidden"):
        service.chat.say(table_id, CY, "hello")
    assert service.lists.finished_tables(ANN, viewer=CY) == service.lists.finished_tables(ANN) == []
    assert ids(service.lists.finished_tables(ANN, viewer=BOB)) == [table_id]


def test_my_tables_puts_my_turn_first_and_agrees_with_the_table(service):
    mine = started(service)
    theirs = started(service, users=(BOB, ANN))
    waiting = service.lobby.create(ANN, "race", 2).id
    assert ids(service.lists.my_tables(ANN)) == [mine, theirs, waiting]
    for change in (partial(advance, service, mine, ANN), partial(service.play.undo, mine, ANN)):
        change()
        listed = next(table for table in service.lists.my_tables(ANN) if table.id == mine)
        assert listed.active == service.cache.get(mine).match.active
    finish(service, mine)
    assert [table.is_turn_of(ANN) for table in service.lists.my_tables(ANN)] == [False, False]


def test_lists_are_filtered_and_paged_newest_first(service):
    races = [service.lobby.create(ANN, "race", 2).id for _ in range(3)]
    ballot = service.lobby.create(BOB, "ballot", 2).id
    assert ids(service.lists.open_tables(limit=2)) == [ballot, races[2]]
    assert ids(service.lists.open_tables("race", offset=1)) == [races[1], races[0]]
    assert service.lists.open_tables("race", games=["ballot"]) == []
    over = [finish(service, started(service)).id for _ in range(3)]
    assert ids(service.lists.finished_tables(BOB, limit=2, offset=1)) == [over[1], over[0]]
    assert (
        service.lists.finished_tables(BOB, game="ballot")
        == service.lists.open_tables(offset=10**30)
        == []
    )


def test_the_site_can_veto_a_game_at_every_step(club, service):
    table_id = service.lobby.create(ANN, "race", 2).id
    full = service.lobby.create(ANN, "race", 1).id
    over = finish(service, started(service)).id

    def vet(game, user):
        raise Refusal("game_removed", game)

    service = club.worker(require_playable=vet)
    assert (
        at_once(
            partial(service.lobby.create, ANN, "race", 2),
            partial(service.lobby.join, table_id, BOB),
            partial(service.lobby.start, full, ANN),
            partial(service.lobby.rematch, over, ANN),
        )
        == ["game_removed"] * 4
    )


def test_a_user_has_only_so_many_unfinished_tables(club, service, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_TABLES", 2)
    limited = club.worker(limits=True)
    first, _second = (limited.lobby.create(ANN, "race", 2) for _ in range(2))
    with refused("too_many_tables"):
        limited.lobby.create(ANN, "race", 2)
    with refused("too_many_tables"):
        limited.lobby.join(limited.lobby.create(BOB, "race", 2).id, ANN)
    limited.departures.leave(first.id, ANN)
    limited.lobby.create(ANN, "race", 2)
    service.lobby.create(ANN, "race", 2)
    assert len(service.lists.my_tables(ANN)) == 3


def test_a_rematch_rotates_the_seats_and_starts_when_all_have_asked(club, service):
    old = started(service, users=(ANN, BOB, CY), options={GOAL: 3}, spectators=False)
    with refused("not_finished"):
        service.lobby.rematch(old, ANN)
    finish(service, old)
    with refused("spectator"):
        service.lobby.rematch(old, DEE)
    other = club.worker()
    first, second = at_once(
        partial(service.lobby.rematch, old, ANN), partial(other.lobby.rematch, old, CY)
    )
    assert first.id == second.id == service.cache.get(old).rematch
    assert service.lists.open_tables() == []
    new = service.lobby.rematch(old, BOB)
    assert (new.status, seating(new)) == ("playing", {1: BOB, 2: CY, 3: ANN})
    assert (new.options[GOAL], new.spectators) == (3, False)
    assert service.lobby.rematch(old, ANN).id == new.id


def test_a_rematch_keeps_the_seats_if_the_game_says_so_and_brings_its_bots(service):
    old = service.departures.end(started(service, "ballot", users=(ANN,), bots=1)).id
    new = service.lobby.rematch(old, ANN)
    assert (new.status, seating(new)) == ("playing", {1: ANN, 2: None})


def test_forgotten_tables_expire(club, service):
    quick, patient = (service.lobby.create(ANN, "race", 2, {SPEED: speed}).id for speed in (1, 10))
    idle, daily = (started(service, options={SPEED: speed}) for speed in (1, 10))
    with club.database.write() as conn:
        conn.execute(tables.update().values(created_at=tables.c.created_at - DAY))
    club.worker_later(4 * DAY).open()
    until(
        lambda: (
            service.cache.get(quick).end_reason == service.cache.get(idle).end_reason == "expired"
        )
    )
    assert set(ids(service.lists.my_tables(ANN))) == {patient, daily}


def test_a_banned_user_cannot_sit_down_and_loses_their_seats(club, service):
    table_id = started(service, users=(ANN, EVE))
    with club.database.write() as conn:
        conn.execute(users.update().where(users.c.id == EVE).values(banned=True))
    with refused("forbidden"):
        service.lobby.create(EVE, "race", 2)
    service.open()
    until(lambda: service.cache.get(table_id).seats[1].left)


def test_a_new_name_reaches_watchers(club, service):
    table_id, names = started(service), []
    service.cache.watch(table_id, lambda table, step: names.append((table.seats[0].name, step)))
    with club.database.write() as conn:
        conn.execute(users.update().where(users.c.id == ANN).values(name="Annie"))
    service.refresh_user(ANN)
    assert until(lambda: names) == [("Annie", None)]
