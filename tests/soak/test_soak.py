"""The soak's short form, and proof that its verdict can fail."""

from copy import deepcopy

import pytest

from soak.fleet import VANISHING
from soak.run import soak
from soak.verdict import problems, summary
from support.short_games import SHORT_GAMES


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return soak("sqlite", tmp_path_factory.mktemp("soak"), kills=2, tables=len(SHORT_GAMES))


def test_one_process_on_sqlite(evidence):
    assert problems(evidence) == []
    assert {row["game"] for row in evidence.rows["tables"]} == set(SHORT_GAMES)
    assert summary(evidence).keys() >= {"full disk", "kill: whole server", "kill: main process"}


def test_several_processes_on_postgresql_and_redis(tmp_path, redis_url):
    evidence = soak("postgres", tmp_path, kills=3, tables=2, hangs=[VANISHING])
    assert problems(evidence) == []
    assert summary(evidence).keys() >= {"database cut", "Redis cut", "kill: worker", VANISHING}
    assert evidence.recoveries


def a_move(evidence):
    return next(row for row in evidence.rows["moves"] if row["action_id"])


def a_memory(evidence, having):
    memories = (memory for players in evidence.players.values() for memory, _truth in players)
    return next(memory for memory in memories if getattr(memory, having))


def a_finished_table(evidence):
    return next(row for row in evidence.rows["tables"] if row["status"] == "finished")


DAMAGE = {
    "acknowledged but missing": lambda e: e.rows["moves"].remove(a_move(e)),
    "doubled": lambda e: e.rows["moves"].append(a_move(e) | {"number": 9999}),
    "did not finish": lambda e: a_finished_table(e).update(status="playing"),
    "stood still": lambda e: e.recoveries.append(("database hangs", "table x", 31)),
    "is stuck": lambda e: setattr(a_memory(e, "version"), "version", 0),
    "wrong view": lambda e: a_memory(e, "views").views.update({1: "never stored"}),
    "wrong page": lambda e: a_memory(e, "version").pages.update({1: "never drawn"}),
    "another log": lambda e: a_memory(e, "log").log.pop(),
    "statistics differ": lambda e: e.rows["statistics"].clear(),
    "finished tables not recorded once": lambda e: e.rows["game_totals"][0].update(finished=999),
    "rating changes not recorded once": lambda e: e.rows["rating_changes"].pop(),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_the_verdict_notices(evidence, complaint):
    damaged = deepcopy(evidence)
    DAMAGE[complaint](damaged)
    assert any(complaint in problem for problem in problems(damaged))
