"""A profile's history, averages and charts, on both databases."""

import re
from itertools import pairwise

import pytest

from support.records import link, member, play, update_module
from support.table_services import until
from support.visitors import PASSWORD, unique
from turnery.site.profiles import players
from turnery.site.profiles.charts import bar_spans, rating_chart
from turnery.storage.ratings import RatingPoint
from turnery.storage.schema.tables import seats


def replays(response):
    return re.findall(r'href="/tables/([^/]+)/replay"', response.text)


def test_averages_are_the_players_everybodys_and_the_winners(site, game):
    ann, bob = member(site), member(site)
    for bids in ((8, 0), (0, 4), (7, 5), (3, 9)):
        play(site, game, dict(zip((ann, bob), bids, strict=True)))
    page = site.visitor().read(f"/players/{ann.id}/{game}")

    def bars(*values):
        return "{} {} All players {} Winners {}".format(ann.name, *values)

    assert f"Score {bars(4.5, 4.5, 7)}" in page
    assert f"Bid boldly {bars('50%', '38%', '75%')}" in page
    assert f"Change {bars('−2', '−2', '−4.5')}" in page
    assert (
        f"Bid Passed {bars('25%', '25%', '0%')} Other values {bars('75%', '75%', '100%')} "
        f"Average of the other values {bars(6, 6, 7)}"
    ) in page
    play(site, game, {bob: 4})
    assert f"Pot {ann.name} 9 All tables 8" in ann.read(f"/players/{ann.id}/{game}")


def test_bots_are_left_out_of_the_averages(site, game):
    ann = member(site)
    table = play(site, game, {ann: 3}, bots=3)
    until(lambda: site.tables.cache.get(table).status == "finished")
    assert f"Change {ann.name} −0.5 All players −0.5" in ann.read(f"/players/{ann.id}/{game}")


def test_limited_statistics_are_for_admins_and_this_games_developers(site, game):
    ann, developer, invitee, rival = (member(site) for _ in range(4))
    roles = site.services.game_access.store
    roles.set_role(developer.id, game, "developer")
    roles.set_role(invitee.id, game, "invitee")
    roles.set_role(rival.id, "auction", "developer")
    play(site, game, {ann: 3})
    for path in (f"/players/{ann.id}/{game}", f"/leaderboards/{game}"):
        for visitor in (developer, member(site, role="admin")):
            assert re.search("Hidden luck .* 7,703", visitor.read(path))
        for visitor in (ann, invitee, rival, site.visitor()):
            assert not re.search("Hidden luck|7,703", visitor.get(path).text)


def test_values_stay_with_their_id_when_a_statistic_is_renamed(site, game):
    ann = member(site)
    play(site, game, {ann: 1})
    update_module(site, game, "game.py", '"change"', '"balance"')
    update_module(site, game, "stats.json", '"change"', '"balance"')
    update_module(site, game, "stats.json", '"Change"', '"Balance"')
    play(site, game, {ann: 2})
    assert f"Balance {ann.name} 1 All" in ann.read(f"/players/{ann.id}/{game}")


def test_a_guest_who_registers_keeps_their_record(site, game):
    guest = site.guest()
    table = play(site, game, {guest: 1})
    guest.do("/register", name=unique("Gail"), password=PASSWORD)
    assert replays(guest.get(f"/players/{guest.user.id}")) == [table]
    assert "1 game · 1 win" in guest.read(f"/players/{guest.user.id}")


@pytest.mark.parametrize("same_instant", [False, True])
def test_history_pages_both_ways_without_gap_or_repeat(site, game, monkeypatch, same_instant):
    monkeypatch.setattr(players, "PAGE_SIZE", 2)
    ann = member(site)
    tables = [play(site, game, {ann: 1}) for _ in range(5)]
    if same_instant:
        with site.services.database.write() as conn:
            conn.execute(seats.update().where(seats.c.user_id == ann.id).values(ended_at=1e9))
    pages = [ann.get(f"/players/{ann.id}")]
    while older := link(pages[-1], "next"):
        pages.append(ann.get(older))
    listed = [table for page in pages for table in replays(page)]
    assert sorted(listed) == sorted(tables) if same_instant else listed == tables[::-1]
    for newer, page in pairwise(pages):
        assert replays(ann.get(link(page, "prev"))) == replays(newer)
    assert link(ann.get(link(pages[1], "prev")), "prev") is None
    assert ann.get(f"/tables/{tables[0]}/replay").status_code == 200


@pytest.mark.parametrize("closed", [{"private": True}, {"spectators": False}])
def test_a_closed_table_is_listed_only_for_its_players(site, game, closed):
    ann, bob = member(site), member(site, "Secretive")
    public = play(site, game, {ann: 1})
    hidden = play(site, game, {ann: 9, bob: 1}, **closed)
    assert replays(bob.get(f"/players/{ann.id}")) == [hidden, public]
    for outsider in (member(site), site.visitor()):
        assert replays(outsider.get(f"/players/{ann.id}")) == [public]
        assert replays(outsider.get(f"/players/{ann.id}?before={hidden}")) == []
        for path in (f"/players/{ann.id}", f"/players/{ann.id}/{game}"):
            assert hidden not in outsider.get(path).text
            assert bob.name not in outsider.get(path).text


def test_an_alpha_game_is_hidden_and_a_removed_one_keeps_its_history(site, game):
    ann, bob, outsider = member(site), member(site), site.visitor()
    table = play(site, game, {ann: 9, bob: 1})
    site.services.game_access.set_status(game, "alpha")
    for path in (f"/players/{ann.id}", "/leaderboards"):
        assert not re.search(rf"{game}\b|{table}", outsider.get(path).text)
    for path in (f"/players/{ann.id}/{game}", f"/leaderboards/{game}"):
        assert outsider.get(path).status_code == 404
    site.services.game_access.set_status(game, "removed")
    assert replays(outsider.get(f"/players/{ann.id}")) == [table]
    del site.services.catalog.games[game]
    assert game in outsider.read(f"/players/{ann.id}")


def test_the_rating_chart_has_a_bounded_number_of_points(site, game, monkeypatch):
    monkeypatch.setattr(players, "CHART_POINTS", 3)
    ann, bob = member(site), member(site)
    for _ in range(7):
        play(site, game, {ann: 9, bob: 1})
    page = ann.get(f"/players/{ann.id}/{game}").text
    assert re.findall(r'<th scope="row">(\d+)', page) == ["7", "4", "1"]


@pytest.mark.parametrize("path", ["0", "999999", str(10**30), "1/nothing", "x"])
def test_an_unknown_profile_is_not_found(site, path):
    assert site.visitor().get(f"/players/{path}").status_code == 404


@pytest.mark.parametrize("ratings", [[1000], [1069, 980, 1650], [400, -30]])
def test_a_rating_chart_stays_in_its_frame(ratings):
    chart = rating_chart([RatingPoint(n, 0, rating) for n, rating in enumerate(ratings, 1)])
    assert (chart.dots[0].x, chart.dots[-1].x) == (0, 100)
    assert all(0 <= dot.y <= 100 for dot in chart.dots)
    assert 2 <= len(chart.grid) <= 7


def test_bars_grow_from_zero_in_either_direction():
    assert bar_spans([3, -1, 0]) == [(25, 75), (0, 25), (25, 0)]
    assert bar_spans([0.25], reach=1) == [(0, 25)]
    assert bar_spans([0, 0]) == [(0, 0), (0, 0)]
