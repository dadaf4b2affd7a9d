from dataclasses import replace

import pytest

from support.matches import reloaded, scripted, start
from turnery import Game, Player
from turnery.engine.errors import GameFault

KEYS = {
    "table": {"turns": (10, "int"), "rained": (11, "bool")},
    "player": {"turns": (10, "int"), "pace": (20, "float")},
}


class Counting(Game[Player]):
    pass


def counting(script):
    return start(scripted(lambda game, me: script(game.stats, me), Counting), stat_keys=KEYS)


def test_values_are_stored_by_id_and_scope():
    def count(stats, me):
        stats.init("table", "rained")
        stats.init("player", "turns", value=5)
        stats.inc("turns")
        stats.inc("turns", me, 2)
        stats.set("pace", stats.get("turns", me) / 2, me)

    match = counting(count)
    match.act(1, "go", {})
    assert reloaded(match).statistics() == {0: {11: False, 10: 1}, 1: {10: 7, 20: 3.5}, 2: {10: 5}}


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (lambda stats, me: stats.inc("tunrs"), "no table statistic 'tunrs'"),
        (lambda stats, me: stats.get("rained", me), "no player statistic 'rained'"),
        (lambda stats, me: stats.set("turns", 1.5), "'turns' has the type int"),
        (lambda stats, me: stats.set("turns", True), "'turns' has the type int"),
        (lambda stats, me: stats.set("rained", 1), "'rained' has the type bool"),
        (lambda stats, me: stats.inc("rained"), "'rained' is a bool"),
        (lambda stats, me: stats.inc("pace", me, float("inf")), "'pace' has the type float"),
    ],
)
def test_mistakes_name_the_statistic(script, words):
    with pytest.raises(GameFault, match=words):
        counting(script).act(1, "go", {})


@pytest.mark.parametrize("edited", [{}, {"rounds": (10, "int")}, {"turns": (10, "bool")}])
def test_editing_the_file_does_not_break_a_running_table(edited):
    match = counting(lambda stats, me: stats.inc("turns"))
    match.act(1, "go", {})
    match = reloaded(match, replace(match.rules, stat_keys={"table": edited}))
    match.act(2, "go", {})
    assert match.statistics()[0] == {10: 2}
