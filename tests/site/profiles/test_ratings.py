"""Ratings and leaderboards, from tables really played, on both databases."""

import re
from functools import partial

import pytest
from sqlalchemy.exc import OperationalError

from support.records import TOGETHER, link, member, play, seat
from support.table_services import at_once, until
from turnery.site.profiles import leaderboards
from turnery.storage.database import Database, DatabaseUnavailable
from turnery.storage.ratings import RatingStore
from turnery.storage.totals import TotalStore
from turnery.tables import TableService
from turnery.tables.bus import Bus
from turnery.tables.rating import FIRST_RATING


def standing(site, game, visitor):
    return RatingStore(site.services.database).of_user(visitor.user.id).get(game)


def members(site, count):
    return [member(site) for _ in range(count)]


def test_ratings_follow_the_ranks_and_a_tie_is_equal(site, game):
    players = members(site, 4)
    play(site, game, dict(zip(players, (9, 9, 4, 1), strict=True)))
    first, joint, third, last = (standing(site, game, player) for player in players)
    assert first.rating == joint.rating > FIRST_RATING > third.rating > last.rating
    assert [each.won for each in (first, joint, third, last)] == [1, 1, 0, 0]


def test_beating_a_stronger_player_earns_more(site, game):
    strong, weak, lucky, bully = members(site, 4)
    for _ in range(3):
        play(site, game, {strong: 9, weak: 1})
    play(site, game, {lucky: 9, strong: 1})
    play(site, game, {bully: 9, weak: 1})
    assert standing(site, game, lucky).rating > standing(site, game, bully).rating


@pytest.mark.parametrize("company", ["bot", "guest", "nobody", "ally", "trainer"])
def test_some_tables_count_but_are_not_rated(site, game, company):
    ann, bob = members(site, 2)
    bids, details = {
        "bot": ({ann: 9, bob: 1}, {"bots": 1}),
        "guest": ({ann: 9, bob: 1, site.guest(): 0}, {}),
        "nobody": ({ann: 9}, {}),
        "ally": ({ann: 9, bob: 1}, {"options": TOGETHER}),
        "trainer": ({ann: 9, bob: 1}, {"options": {201: 1}}),
    }[company]
    play(site, game, bids, **details)
    after = until(lambda: standing(site, game, ann))
    assert (after.played, after.rated, after.rating) == (1, 0, None)
    assert "Unrated" in ann.read(f"/players/{ann.id}")
    assert "Nobody has a rating yet" in ann.read(f"/leaderboards/{game}")


def test_resigning_is_a_rated_loss_and_abandoning_is_nothing(site, game):
    ann, bob = members(site, 2)
    table = seat(site.tables, game, [ann.id, bob.id])
    site.tables.departures.vote_abandon(table, ann.id)
    site.tables.departures.vote_abandon(table, bob.id)
    assert standing(site, game, ann) is None
    site.tables.departures.resign(seat(site.tables, game, [ann.id, bob.id]), ann.id)
    assert standing(site, game, ann).rating < FIRST_RATING < standing(site, game, bob).rating
    assert re.search("Left the game .* Abandoned", ann.read(f"/players/{ann.id}"))


def test_racing_workers_count_each_table_once_and_lose_no_update(site, game):
    ann, bob, calm_ann, calm_bob = members(site, 4)
    tables = [seat(site.tables, game, [ann.id, bob.id][:: (-1) ** n]) for n in range(4)]
    for table in tables:
        site.tables.play.act(table, ann.id, "bid", {"amount": 9})
        play(site, game, {calm_ann: 9, calm_bob: 1})

    def finish_on_a_new_worker(table):
        database = Database(site.services.database.engine.url.render_as_string(False))
        service = TableService(database, site.services.catalog, Bus(), limits=False)
        try:
            service.play.act(table, bob.id, "bid", {"amount": 1}, action_id="last")
        finally:
            service.close()
            database.close()

    at_once(*(partial(finish_on_a_new_worker, table) for table in tables * 2))
    for raced, calm in ((ann, calm_ann), (bob, calm_bob)):
        got, expected = standing(site, game, raced), standing(site, game, calm)
        assert (got.played, got.rated, got.rating) == (4, 4, expected.rating)
    assert TotalStore(site.services.database).finished_tables()[game] == 8


def test_a_last_move_that_fails_to_commit_rates_nobody(site, game):
    ann, bob = members(site, 2)
    table = seat(site.tables, game, [ann.id, bob.id])
    site.tables.play.act(table, ann.id, "bid", {"amount": 9})
    database = site.services.database
    service = TableService(database, site.services.catalog, Bus(), limits=False)
    service.writer.on_finish(lambda conn, outcome: lose_the_database())
    with pytest.raises(DatabaseUnavailable):
        service.play.act(table, bob.id, "bid", {"amount": 1})
    service.close()
    assert standing(site, game, ann) is None
    site.tables.play.act(table, bob.id, "bid", {"amount": 1})
    assert standing(site, game, ann).rated == 1


def lose_the_database():
    raise OperationalError("COMMIT", None, OSError("connection lost"))


def test_equal_ratings_share_a_place_across_pages(site, game, monkeypatch):
    monkeypatch.setattr(leaderboards, "PAGE_SIZE", 2)
    players = members(site, 4)
    play(site, game, dict(zip(players, (9, 5, 5, 1), strict=True)))
    first = players[0].get(f"/leaderboards/{game}")
    second = players[0].get(link(first, "next"))
    rows = re.findall(r'class="place[^>]*>(\d+).*?<bdi>(\w+)', first.text + second.text, re.S)
    assert rows == list(zip("1224", (player.name for player in players), strict=True))
    assert link(second, "next") is None
    assert "Your place 4" in players[3].read(f"/leaderboards/{game}")
    for page in (0, 3, 10**30):
        assert players[0].get(f"/leaderboards/{game}?page={page}").status_code == 404


def test_deleted_and_banned_players_give_up_their_places_and_harm_nobody(site, game):
    gone, banned, ann = members(site, 3)
    play(site, game, {gone: 9, banned: 5, ann: 1})
    before = standing(site, game, ann)
    site.services.accounts.delete(gone.user)
    site.services.accounts.set_banned(banned.user, True)
    assert standing(site, game, ann) == before
    board = ann.read(f"/leaderboards/{game}")
    assert "Your place 1" in board
    assert banned.name not in board
    profile = ann.get(f"/players/{ann.id}").text
    assert "Former player" in profile
    assert gone.name not in profile
    for other in (gone, banned):
        assert f'/players/{other.id}"' not in profile
        assert ann.get(f"/players/{other.id}").status_code == 404
        assert ann.get(f"/players/{other.id}/{game}").status_code == 404
    assert "Banned" in member(site, role="admin").read(f"/players/{banned.id}")
