"""Rows that are compressed against the one before, on both databases."""

import json
import random
import zlib

import pytest
import sqlalchemy as sa

from support.databases import database, database_url
from support.table_services import ANN, FAR, advance, club, scores, service, started
from turnery.engine.step import Step
from turnery.storage.errors import Conflict, DatabaseError
from turnery.storage.moves import insert_moves, read_moves, step_columns
from turnery.storage.packing import CHAIN
from turnery.storage.schema.tables import moves

__all__ = ["club", "database", "database_url", "service"]

BLANK = {"table_id": "t", "at": 0, "uptime": 0, "automatic_next": False, "turn": {}}
AWKWARD = ["a\nb", "é🎲", "\ud800", "\0", "'; --%s\\", 2**70, -0.5, None]


def steps(count, seed=0):
    chance = random.Random(seed)
    deck = [chance.randrange(10**6) for _ in range(200)]
    for version in range(1, count + 1):
        deck = [*deck[1:], chance.choice(AWKWARD)]
        state, said = {"deck": deck}, [{"text": chance.choice(AWKWARD)}]
        frames = [{"state": state, "seconds": 1, "after": 0}] * chance.randrange(3)
        yield Step(version, "act", 1, "draw", {"n": version}, said, frames, state, {1: None})


def store(database, step, before):
    columns, tail = step_columns(step, before)
    with database.write() as conn:
        insert_moves(conn, [BLANK | columns])
    return tail


def store_as_release_1(database, step):
    row = {
        "number": step.version,
        "kind": step.kind,
        "seat": step.seat,
        "details": json.dumps([step.action, step.args, step.frames, step.extra_time]),
        "notifications": json.dumps(step.notifications),
        "state": zlib.compress(json.dumps(step.state).encode(), 1),
    }
    with database.write() as conn:
        conn.execute(moves.insert(), BLANK | row)


def read(database, first, last, known=None):
    with database.read() as conn:
        return read_moves(conn, "t", first, last, known)


def test_any_range_reads_back_however_its_rows_were_written(database):
    chance, written, tails = random.Random(1), list(steps(2 * CHAIN + 9)), [None]
    for step in written:
        if step.version < 6 or step.version == CHAIN + 4:
            store_as_release_1(database, step)
            tails.append(read(database, step.version, step.version)[0].tail)
        else:
            tails.append(
                store(database, step, chance.choice([tails[-1]] * 6 + tails[-3:] + [None]))
            )
    for first in range(1, len(written) + 2):
        last = first + chance.randrange(12)
        found = read(database, first, last, chance.choice([None, tails[first - 1], tails[7]]))
        assert [move.step for move in found] == written[first - 1 : last]
        assert [move.notifications for move in found] == [m.step.notifications for m in found]


def test_a_state_keeps_its_order_its_depth_and_its_odd_values(database):
    nested = AWKWARD
    for _ in range(200):
        nested = {"z": [nested], "a": 1.0}
    tail = None
    for version, state in enumerate([{"z": 1.0, "a": 2}, nested, nested], 1):
        tail = store(database, Step(version, "act", 1, "draw", {}, [], [], state), tail)
        assert json.dumps(read(database, version, version)[0].step.state) == json.dumps(state)


def test_a_turn_keeps_its_usual_keys_and_any_others(database):
    usual = {"active": [2], "left": [1.5, 0], "thought": [0, 3], "decisions": [4, 5]}
    turns = [usual, usual | {"stopped": 7.0}, {"active": []}]
    with database.write() as conn:
        for step, turn in zip(steps(3), turns, strict=True):
            insert_moves(conn, [BLANK | step_columns(step, None)[0] | {"turn": turn}])
    assert [move.row.turn for move in read(database, 1, 3)] == turns


def test_a_row_stores_little_more_than_the_change():
    first, second = steps(2)
    whole, tail = step_columns(first, None)
    assert len(step_columns(second, tail)[0]["state"]) < len(whole["state"]) / 6


def test_a_row_is_refused_unless_the_one_it_builds_on_is_stored(database):
    ours, theirs = list(steps(3)), list(steps(3, seed=1))
    first = store(database, ours[0], None)
    lost = step_columns(ours[1], first)[1]
    for before in (lost, None):
        with pytest.raises(Conflict):
            store(database, ours[2], before)
    second = store(database, theirs[1], first)
    with pytest.raises(Conflict):
        store(database, ours[2], lost)
    store(database, theirs[2], second)
    assert read(database, 3, 3, lost)[0].step == theirs[2]


def test_damage_is_named_and_ends_with_its_chain(database):
    tail, written = None, list(steps(CHAIN + 2))
    for step in written:
        tail = store(database, step, tail)
    with database.write() as conn:
        conn.execute(moves.delete().where(moves.c.number == 2))
    with pytest.raises(DatabaseError, match="table t are damaged"):
        read(database, 3, 3)
    assert read(database, CHAIN + 2, CHAIN + 2)[0].step == written[-1]


def test_workers_that_take_turns_and_restart_keep_one_chain(club, service):
    table_id = started(service, users=(ANN,), options=FAR)
    chance, workers = random.Random(2), [service, club.worker()]
    for number in range(CHAIN + 8):
        if number % 15 == 14:
            workers[0] = club.worker()
        advance(chance.choice(workers), table_id, ANN)
    assert scores(club.worker().cache.get(table_id)) == [CHAIN + 8]
    with club.database.read() as conn:
        rows = conn.execute(sa.select(moves.c.number, moves.c.state).order_by(moves.c.number))
        assert [number for number, packed in rows if not packed[1] & 0x20] == [1, CHAIN + 1]


def test_a_worker_goes_on_from_what_is_stored_if_the_database_lost_its_last_move(club, service):
    table_id = started(service, users=(ANN,), options=FAR)
    advance(service, table_id, ANN)
    lost = advance(service, table_id, ANN, 2)
    with club.database.write() as conn:
        conn.execute(moves.delete().where(moves.c.number == lost))
    assert advance(service, table_id, ANN) == lost
    assert scores(club.worker().cache.get(table_id)) == [2]
