"""An id must keep its meaning, since results are stored under it."""

import json

from turnery.config import Stat, StatsConfig, record_stat_ids, reused_stat_ids

KNOTS = Stat("knots", 10, "Knots")
TAILS = Stat("tails", 10, "Tails")


def reports(*versions):
    """What is reported at each of several loads, with the history stored as JSON between them."""
    history, found = {}, []
    for player in versions:
        stats = StatsConfig(player=tuple(player))
        found.append(reused_stat_ids(history, stats))
        history = json.loads(json.dumps(record_stat_ids(history, stats)))
    return found


def test_a_retired_id_given_to_another_statistic_is_reported_until_mended():
    found = reports([KNOTS], [], [TAILS], [TAILS], [Stat("tails", 11, "Tails")])
    assert list(map(len, found)) == [0, 0, 1, 1, 0]
    assert all(word in found[2][0] for word in ("player.tails.id", "10", "knots"))


def test_an_id_that_changes_hands_in_one_edit_is_reported_once():
    assert list(map(len, reports([KNOTS], [TAILS], [TAILS]))) == [0, 1, 0]


def test_renaming_rewording_and_coming_back_are_fine():
    renamed, reworded = Stat("ties", 10, "Knots"), Stat("ties", 10, "Ties made")
    assert not any(reports([KNOTS], [renamed], [reworded], [], [reworded]))


def test_swapped_ids_are_reported_even_under_one_name():
    before = [Stat("a", 10, "Points"), Stat("b", 11, "Points")]
    after = [Stat("a", 11, "Points"), Stat("b", 10, "Points")]
    assert len(reports(before, after)[1]) == 2


def test_scopes_are_apart():
    history = record_stat_ids({}, StatsConfig(table=(KNOTS,)))
    assert reused_stat_ids(history, StatsConfig(player=(TAILS,))) == []
