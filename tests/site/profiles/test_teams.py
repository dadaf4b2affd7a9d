"""Team games in ratings, on the end screen and in histories, on both databases."""

import re
import shutil

import pytest
from openskill.models import BradleyTerryFull

from support import TEST_GAMES
from support.records import load, member, seat
from support.table_services import until
from support.visitors import unique
from turnery.storage.ratings import RatingStore, Standing
from turnery.tables.rating import FIRST_RATING, Entrant, rate

PAIRS = {100: 4}


@pytest.fixture
def game(site):
    name = unique("tug")
    shutil.copytree(TEST_GAMES / "api" / "tug", site.games / name)
    load(site, name)
    return name


def tug(site, game, forces, players=None, **details):
    """(the table, its players). A force of None leaves first, and the stand-in pulls 1."""
    players = players or [member(site) for _ in forces]
    table = seat(site.tables, game, [player.id for player in players], **details)
    for player, force in zip(players, forces, strict=True):
        if force is None:
            site.tables.departures.resign(table, player.id)
    for player, force in zip(players, forces, strict=True):
        if force is not None and site.tables.cache.get(table).status == "playing":
            site.tables.play.act(table, player.id, "pull", {"force": force})
    until(lambda: site.tables.cache.get(table).status == "finished")
    return table, players


def standings(site, game, players):
    return [RatingStore(site.services.database).of_user(player.id)[game] for player in players]


def changes(site, game, forces, **details):
    players = tug(site, game, forces, **details)[1]
    return [each.rating - FIRST_RATING for each in standings(site, game, players)]


def test_teams_are_rated_as_wholes(site, game):
    _table, players = tug(site, game, [9, 4, 0, 4])
    model = BradleyTerryFull()
    won, lost = model.rate([[model.rating(), model.rating()] for _ in range(2)], ranks=[1, 2])
    found = standings(site, game, players)
    expected = [won[0].mu, lost[0].mu, won[1].mu, lost[1].mu]
    assert [each.mu for each in found] == pytest.approx(expected)
    assert [each.won for each in found] == [1, 0, 1, 0]


def test_the_larger_team_is_not_the_favourite(site, game):
    three_win, two_win = changes(site, game, [9, 1, 9, 1, 9]), changes(site, game, [1, 9, 1, 9, 1])
    gain, loss = three_win[:2]
    assert gain > 0 > loss
    assert three_win == [gain, loss, gain, loss, gain]
    assert two_win == [loss, gain, loss, gain, loss]


def test_a_leaver_loses_and_their_partner_does_not_pay_for_it(site, game):
    gain, loss, *_ = changes(site, game, [9, 2, 1, 2])
    assert changes(site, game, [9, 2, None, 2]) == [gain, loss, loss, loss]
    assert changes(site, game, [2, 9, None, 9]) == [0, gain, loss, gain]
    assert changes(site, game, [None, 0, None, 0]) == [loss, gain, loss, gain]
    assert changes(site, game, [None, None, 0, None]) == [loss, loss, gain, loss]


def test_a_weak_partner_is_no_opponent_and_a_strong_one_makes_a_win_worth_less():
    def gain(partner):
        skills = zip((25, 25, partner, 25), (1, 2, 1, 2), strict=True)
        entrants = [
            Entrant(Standing(n, "g", mu=mu, sigma=5), s, s) for n, (mu, s) in enumerate(skills)
        ]
        return next(each.mu for each in rate(entrants) if each.user_id == 0) - 25

    assert gain(15) > gain(25) > gain(35) > 0


def test_the_end_screen_names_the_teams_with_their_members(site, game):
    table, (ann, bob, cy, dee) = tug(site, game, [2, 9, 3, None])
    text = ann.read(f"/tables/{table}/result")
    assert text.startswith(
        f"Herons win Rank 1 Herons Winner 10 {bob.name} 9 {dee.name} Left the game 1 "
        f"Rank 2 Otters Your team 5 {ann.name} 2 {cy.name} 3 "
        f"Statistics Herons Otters {bob.name} {dee.name} {ann.name} {cy.name} Force 9 1 2 3"
    )
    french = site.visitor().read(f"/tables/{table}/result", headers={"Accept-Language": "fr"})
    assert french.startswith("Victoire : Hérons")


def test_only_a_tie_between_teams_shows_the_tie_breaker(site, game):
    table, (ann, *_) = tug(site, game, [3, 3, 3, 3, 0, 0], options=PAIRS)
    text = ann.read(f"/tables/{table}/result")
    assert text.startswith("Team 2 wins Rank 1 Team 2 Winner (7) 6")
    assert re.findall(r"\(\d+\)", text) == ["(7)", "(3)"]
    assert "Place 2 of 3 Team score 6" in ann.read(f"/players/{ann.id}")


def test_a_history_tells_partners_from_opponents(site, game):
    _table, (ann, bob, cy, dee) = tug(site, game, [9, 4, 1, 4])
    assert f"Otters with {cy.name} · against {bob.name} , {dee.name} Won Team score 10" in (
        ann.read(f"/players/{ann.id}")
    )
    assert "Lost Team score 8" in ann.read(f"/players/{bob.id}")
