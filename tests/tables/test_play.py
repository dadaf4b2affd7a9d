"""The move path: durability, retries, races, undo and crashing games."""

import importlib
from functools import partial

import pytest
import sqlalchemy as sa

from support.table_services import (
    ANN,
    BOB,
    CY,
    DEE,
    FAR,
    GOAL,
    TROUBLE,
    advance,
    at_once,
    finish,
    refused,
    scores,
    started,
)
from turnery.engine.errors import GameFault
from turnery.storage.schema.tables import moves, seats


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(importlib.import_module("turnery.tables.watchdog"), "CPU_SECONDS", 0.3)


def test_a_game_is_played_and_its_outcome_stored(club, service):
    table_id = started(service)
    finish(service, table_id)

    other = club.worker()
    table = other.cache.get(table_id)
    assert (table.status, table.version, table.active) == ("finished", 6, ())
    assert [(line["score"], line["rank"]) for line in table.result] == [(6, 1), (4, 2)]
    own, common = other.archive.statistics(table)
    assert own == {0: {10: 5}, 1: {11: 3}, 2: {11: 2}}
    assert (common[1][2], common[2][2]) == (3, 2)
    assert common[0][1] >= 0
    with club.database.read() as conn:
        stored = conn.execute(sa.select(seats.c["user_id", "rank", "won"]).order_by("seat")).all()
    assert stored == [(ANN, 1, True), (BOB, 2, False)]


def test_an_accepted_move_is_one_insert(service):
    table_id = started(service)
    statements = []
    sa.event.listen(
        service.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2])
    )
    advance(service, table_id, ANN, action_id="a")
    assert [statement.split()[:3] for statement in statements] == [["INSERT", "INTO", "moves"]]


def test_nobody_sees_a_move_before_it_is_committed(club, service):
    table_id = started(service)
    during, heard = [], []

    def look(*_call):
        during.append(scores(service.cache.cached(table_id)))

    def count_rows(table, step):
        with club.database.read() as conn:
            heard.append((step.version, conn.scalar(sa.select(sa.func.max(moves.c.number)))))

    service.cache.watch(table_id, count_rows)
    sa.event.listen(service.database.engine, "after_cursor_execute", look)
    advance(service, table_id, ANN)
    assert during == [[0, 0]]
    assert heard == [(2, 2)]


@pytest.mark.parametrize(
    ("code", "user", "request_"),
    [
        ("not_your_turn", BOB, ("advance", {"by": 1})),
        ("spectator", CY, ("advance", {"by": 1})),
        ("spectator", None, ("advance", {"by": 1})),
        ("illegal", ANN, ("advance", {"by": 3})),
        ("unknown_action", ANN, ("fly", {})),
        ("malformed", ANN, (["advance"], {})),
        ("malformed", ANN, ("advance", [1])),
        ("malformed", ANN, ("advance", {"by": 1}, 5)),
        ("malformed", ANN, ("advance", {"by": 1}, "nul\0")),
        ("malformed", ANN, ("advance", {"by": 1}, "x" * 201)),
        ("malformed", ANN, ("advance", {"by": 1}, "a", 1)),
        ("stale", ANN, ("advance", {"by": 1}, "a", "0")),
    ],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_refused_move_changes_nothing(service, code, user, request_):
    table_id = started(service)
    with refused(code):
        service.play.act(table_id, user, *request_)
    assert service.cache.get(table_id).version == 1


def test_moves_need_a_running_table(service):
    for nonsense in ("nowhere", "\0", "", None, ["x"]):
        with refused("not_found"):
            advance(service, nonsense, ANN)
    with refused("not_started"):
        advance(service, service.lobby.create(ANN, "race", 2).id, ANN)
    with refused("finished"):
        advance(service, finish(service, started(service)).id, BOB)


def test_an_id_gets_its_first_answer_for_ever(club, service):
    table_id = started(service)
    assert advance(service, table_id, ANN, action_id="x") == 2
    assert advance(service, table_id, ANN, action_id="x") == 2
    assert advance(service, table_id, BOB, action_id="x") == 3, "each seat has ids of its own"
    assert advance(service, table_id, ANN, action_id="x") == 2, "although it would be legal again"
    assert scores(service.cache.get(table_id)) == [1, 1]
    finish(service, table_id)
    assert advance(club.worker(), table_id, ANN, action_id="x") == 2


def test_the_same_id_at_two_workers_acts_once(club, service):
    table_id = started(service, users=(ANN,), options=FAR)
    workers = [service, club.worker(), club.worker()]
    for number in range(2, 7):
        calls = [partial(advance, w, table_id, ANN, action_id=str(number)) for w in workers]
        assert at_once(*calls) == [number] * 3
    assert scores(service.cache.get(table_id)) == [5]


def test_simultaneous_moves_at_several_workers_all_count(club, service):
    users = (ANN, BOB, CY, DEE)
    table_id = started(service, "ballot", users)
    workers = [service, service, club.worker(), club.worker()]
    for _round in range(3):
        table = service.cache.get(table_id)
        calls = [
            partial(
                worker.play.act, table_id, user, "vote", {"points": user}, None, table.prompt(user)
            )
            for worker, user in zip(workers, users, strict=True)
        ]
        assert sorted(at_once(*calls)) == [table.version + n for n in (1, 2, 3, 4)]
    assert [line["score"] for line in service.cache.get(table_id).result] == [3, 6, 9, 12]


def test_a_worker_that_is_behind_judges_by_the_true_position(club, service):
    table_id = service.lobby.create(ANN, "race", 2).id
    behind = club.worker()
    behind.cache.get(table_id)
    service.lobby.join(table_id, BOB)
    old_prompt = service.lobby.start(table_id, ANN).prompt(1)
    advance(service, table_id, ANN)
    assert advance(behind, table_id, BOB) == 3
    advance(service, table_id, ANN)
    with refused("not_your_turn"):
        advance(behind, table_id, ANN)
    advance(service, table_id, BOB)
    with refused("stale"):
        advance(behind, table_id, ANN, prompt=old_prompt)


def test_undo_is_a_new_version_and_happens_once(club, service):
    table_id = started(service, users=(ANN,))
    advance(service, table_id, ANN)
    advance(service, table_id, ANN, 2)
    other = club.worker()
    assert other.play.undo(table_id, ANN, "u", version=3) == 4
    assert service.play.undo(table_id, ANN, "u", version=3) == 4
    with refused("stale"):
        service.play.undo(table_id, ANN, version=3)
    assert scores(service.cache.get(table_id)) == [1]


def test_only_your_own_last_move_can_be_undone(service):
    table_id = started(service)
    advance(service, table_id, ANN)
    with refused("no_undo"):
        service.play.undo(table_id, BOB)
    advance(service, table_id, BOB)
    with refused("no_undo"):
        service.play.undo(table_id, ANN)


def test_a_crash_is_recorded_once_and_the_table_plays_on(service):
    table_id = started(service)
    for _again in range(2):
        with pytest.raises(GameFault):
            service.play.act(table_id, ANN, "crash", {})
    [failure] = service.failures.newest()
    assert (failure.table, failure.version, failure.seat) == (table_id, 1, 1)
    assert (failure.game, failure.action) == ("race", "crash")
    assert "fell over" in failure.traceback
    advance(service, table_id, ANN)
    assert scores(service.cache.get(table_id)) == [1, 0]


def test_an_endless_action_fails_alone(service, impatient):
    table_id = started(service, options={GOAL: 3})
    with pytest.raises(GameFault, match="more than"):
        service.play.act(table_id, ANN, "spin", {})
    with pytest.raises(GameFault, match="a moment ago"):
        service.play.act(table_id, ANN, "spin", {})
    assert "act_spin" in service.failures.newest()[-1].traceback
    advance(service, table_id, ANN)
    assert scores(service.cache.get(table_id)) == [1, 0]


def test_an_endless_view_fails(service, impatient):
    table = service.cache.get(started(service, options={TROUBLE: 4}))
    with pytest.raises(GameFault, match="more than"):
        table.view(1)


def test_the_finish_hook_runs_once_in_the_last_moves_transaction(club, service):
    other, seen = club.worker(), []

    def hook(conn, outcome):
        inside = conn.scalar(sa.select(sa.func.count()).select_from(moves))
        seen.append((inside, club.worker().cache.get(outcome.table_id).status, outcome))

    service.writer.on_finish(hook)
    other.writer.on_finish(hook)
    table_id = started(service, users=(ANN,), options={GOAL: 3})
    advance(service, table_id, ANN, 2)
    other.cache.get(table_id)
    answers = at_once(
        *[partial(advance, w, table_id, ANN, action_id="z") for w in (service, other)]
    )
    [(rows_inside, status_outside, outcome)] = seen
    assert (answers, rows_inside, status_outside) == ([3, 3], 3, "playing")
    assert (outcome.game, outcome.seats[0].user, outcome.statistics[1]) == ("race", ANN, {11: 2})


def test_a_faulty_finish_hook_loses_only_its_own_writes(club, service):
    def hook(conn, outcome):
        conn.execute(seats.delete())
        raise ValueError("no rating")

    service.writer.on_finish(hook)
    table = club.worker().cache.get(finish(service, started(service)).id)
    assert (table.status, len(table.seats)) == ("finished", 2)
