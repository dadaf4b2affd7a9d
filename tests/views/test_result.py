import re

import pytest

from support.templates import NAMES, Sample
from turnery.views.render.result import render_result


def ending(sample, seat=1, language="en", names=NAMES, **settings):
    match, screen = sample.match, sample.screen(seat, language, names=names)
    return render_result(screen, match, match.result(), match.statistics(), **settings)


def rows(html):
    return [row.striptags() for row in map(type(html), re.findall(r"<tr>.*?</tr>", html, re.S))]


@pytest.fixture
def closed(tmp_path):
    sample = Sample(tmp_path)
    sample.act(2, "close")
    return sample


def test_statistics_follow_the_file_with_labels_and_dashes(closed):
    assert rows(ending(closed))[1:] == [
        "Share 0.67 -",
        "Never set - -",
        "Closed the bazaar Yes -",
        "Mood Lively",
    ]
    assert "0,67" in ending(closed, language="fr")


def test_limited_and_common_statistics_are_shown_on_request(closed):
    assert "4,242" not in ending(closed)
    shown = rows(ending(closed, limited=True, common={0: {1: 3725.0}}))
    assert "Inner workings limited 4,242" in shown
    assert shown[-1].endswith("1:02:05")


def test_ranks_show_the_tie_breaker_only_where_scores_tie(closed, tmp_path):
    assert "You win" in ending(closed, 2)
    assert "&lt;b&gt; wins" in ending(closed, 1, names={1: "Ann", 2: "<b>"})
    assert "(3 · 7)" in ending(closed)
    clear = Sample(tmp_path / "clear")
    clear.act(1, "bid", amount=10)
    clear.act(2, "close")
    assert "tie-breaker" not in ending(clear)


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize(("painted", "heading"), [(True, "Victory"), (False, "Defeat")])
def test_solo_and_co_operative_games_are_won_or_lost(tmp_path, players, painted, heading):
    sample = Sample(tmp_path, "easel", players)
    if painted:
        sample.act(1, "paint", angle=0)
        sample.act(1, "wait")
    sample.act(sample.match.active[0], "sign")
    html = ending(sample, names={seat: NAMES[seat] for seat in range(1, players + 1)})
    assert heading in html
    assert 't-rank"' not in html
