"""Every page says what happened: scores, draws, ratings and the ways out of a game."""

import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.records import TOGETHER, load, member, play, seat, update_module
from support.table_services import at_once, refused, until
from turnery.storage.ratings import RatingStore, Standing
from turnery.storage.schema.ratings import standings, variant_totals
from turnery.storage.schema.tables import tables
from turnery.tables.rating import FIRST_RATING, Entrant, rate
from turnery.views.render.shown_scores import read_score


def members(site, count):
    return [member(site) for _ in range(count)]


def standing(site, game, visitor):
    return RatingStore(site.services.database).of_user(visitor.id).get(game)


def log(site, table_id):
    table = site.tables.cache.get(table_id)
    return [line["message"]["$text"] for line in site.tables.archive.log(table, None)]


def ways_out(visitor, table):
    page = visitor.get(f"/tables/{table}/departure").text
    return {way: html.unescape(text) for way, text in re.findall(r'id="about-(\w+)">([^<]*)', page)}


def count_down(site, game):
    """Make the game one of penalty points, which it stores below zero."""
    update_module(site, game, "game.py", "player.score = amount", "player.score = -amount")
    macro = "{% macro score(player) %}<b>{{ -player.score }}</b> points{% endmacro %}<p>"
    update_module(site, game, "view.html", "<p>", macro)


def in_teams(site, game):
    teams = "self.set_teams(self.players[::2], self.players[1::2])\n        return Bid"
    update_module(site, game, "game.py", "return Bid", teams)


def out_at_zero(site, game):
    out = "if not amount:\n            self.game.eliminate(player)\n        player.score = amount"
    update_module(site, game, "game.py", "player.score = amount", out)


@pytest.mark.parametrize(
    ("drawn", "stored", "shown"),
    [
        ("18", -18, (18, None)),
        ("<i>−3</i> points", 3, (-3, None)),
        ("1,250", 1250, (1250, None)),
        ("7.5", 15, (7.5, None)),
        ("12 of 40", -12, (12, None)),
        ("3:42", -222, (-222, "3:42")),
        ("★★", 2, (2, "★★")),
        ("<img alt='crown'>", 1, (1, None)),
    ],
)
def test_a_score_is_read_from_what_the_game_draws(drawn, stored, shown):
    assert read_score(drawn, stored) == shown


def test_scores_are_the_games_and_each_variant_has_its_own_average(site, game):
    ann, bob = members(site, 2)
    count_down(site, game)
    for bids, options in (((8, 1), None), ((4, 3), None), ((1, 1), TOGETHER)):
        play(site, game, dict(zip((ann, bob), bids, strict=True)), options=options)
    assert re.findall(r"Score (\S+)", ann.read(f"/players/{ann.id}")) == ["1", "4", "8"]
    record = f"/players/{ann.id}/{game}"
    assert (
        f"Score Sides: Rivals {ann.name} 6 All players 4 Winners 2 "
        f"Sides: Together {ann.name} 1 All players 1"
    ) in ann.read(record)
    rivals = re.search(r'value="([^"]+)">Sides: Rivals', ann.get(record).text)[1]
    assert f"Bid boldly {ann.name} 33%" in ann.read(record)
    assert f"Bid boldly {ann.name} 50%" in ann.read(f"{record}?variant={rivals}")
    assert "Score All players 4" in ann.read(f"/leaderboards/{game}?variant={rivals}")
    assert ann.read(f"{record}?variant=x") == ann.read(record)


def test_a_teams_score_adds_up_what_its_players_are_shown(site, game):
    players = members(site, 4)
    count_down(site, game)
    in_teams(site, game)
    table = play(site, game, dict(zip(players, (1, 2, 3, 5), strict=True)))
    assert "Team score 4" in players[0].read(f"/players/{players[0].id}")
    assert "Your team 4" in players[0].read(f"/tables/{table}/result")
    assert "Your team Score: 4" in players[0].read(f"/tables/{table}")


def test_a_solo_result_shows_its_target(site, game):
    ann = member(site)
    update_module(site, game, "view.html", "<p>", "{{ score_to_beat(7) }}<p>")
    assert "Score to beat 7" in ann.read(f"/tables/{play(site, game, {ann: 3})}/result")


@pytest.mark.parametrize("teams", [False, True])
def test_a_draw_is_no_win(site, game, teams):
    players = ann, *_others = members(site, 4)
    if teams:
        in_teams(site, game)
    table = play(site, game, dict(zip(players, (2, 3, 4, 3) if teams else [3] * 4, strict=True)))
    assert "1 game · 0 wins · 1 draw" in ann.read(f"/players/{ann.id}")
    assert "Wins 0% Draws 100%" in ann.read(f"/players/{ann.id}/{game}")
    assert "A draw" in ann.read(f"/players/{ann.id}")
    assert re.match("A draw(?!.*Winner)", ann.read(f"/tables/{table}/result"))
    play(site, game, dict.fromkeys(players, 3), options=TOGETHER)
    assert "2 games · 1 win · 1 draw" in ann.read(f"/players/{ann.id}")


def test_an_earlier_releases_tables_are_added_once(site, game):
    ann, bob = members(site, 2)
    count_down(site, game)
    ended = [play(site, game, {ann: bid, bob: 2}) for bid in (2, 8)]
    paths = f"/players/{ann.id}", f"/players/{ann.id}/{game}"
    expected = [*map(ann.read, paths)]
    with site.services.database.write() as conn:
        conn.execute(tables.update().filter_by(game=game).values(shown_scores=None))
        conn.execute(variant_totals.delete().filter_by(game=game))
        won = standings.c.won + standings.c.drawn
        conn.execute(standings.update().filter_by(game=game).values(won=won, drawn=0))
    at_once(*[lambda: site.tables.backfill.fill(ended)] * 3)
    assert [*map(ann.read, paths)] == expected
    assert (standing(site, game, bob).won, standing(site, game, bob).drawn) == (1, 1)
    assert not site.tables.backfill.fill_some(game)


def test_losing_among_unranked_losers_lowers_the_rating(site, game):
    infos = site.games / game / "gameinfos.json"
    changes = {"losers_not_ranked": True, "players": [5]}
    infos.write_text(json.dumps(json.loads(infos.read_text()) | changes))
    load(site, game)
    players, ratings = members(site, 5), [FIRST_RATING]
    for _game in range(3):
        play(site, game, dict(zip(players, (9, 4, 3, 2, 1), strict=True)))
        ratings.append(standing(site, game, players[1]).rating)
    assert ratings == sorted(set(ratings), reverse=True)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data(), st.integers(2, 6), st.booleans(), st.booleans())
def test_a_loss_never_raises_a_rating_and_a_win_never_lowers_it(data, count, teams, unranked):
    skills = st.lists(st.floats(0, 50), min_size=count, max_size=count)
    now = [Standing(user, "g", mu=mu) for user, mu in enumerate(data.draw(skills))]
    sides = [user // 2 if teams and count > 2 else user for user in range(count)]
    for _table in range(4):
        scores = {side: data.draw(st.integers(0, 3)) for side in sorted(set(sides))}
        ranks = [1 + sum(other > scores[side] for other in scores.values()) for side in sides]
        ranks = [min(rank, 2) for rank in ranks] if unranked else ranks
        after = rate([*map(Entrant, now, sides, ranks)], unranked)
        for old, new, rank in zip(now, after, ranks, strict=True):
            change = new.rating - (FIRST_RATING if old.rating is None else old.rating)
            if max(ranks) > 1:
                assert not (rank == 1 and change < 0)
                assert not (rank == max(ranks) and change > 0)
        now = after


def test_resigning_against_bots_is_the_loss_that_the_dialog_says(site, game):
    ann = member(site)
    table = seat(site.tables, game, [ann.id], bots=3)
    assert ways_out(ann, table) == {
        "abandon": "The game ends now, without a result.",
        "resign": "The game ends now. You lose, and the bots rank by their scores.",
    }
    ended = site.tables.departures.resign(table, ann.id)
    assert (ended.status, ended.result[0]["rank"]) == ("finished", 4)
    assert log(site, table) == ["{player} resigns"]
    assert site.tables.export(table)["steps"][-2]["action"] == "resigned"


@pytest.mark.parametrize("way", ["vote_abandon", "leave", "resign"])
def test_whoever_is_left_with_stand_ins_wins_by_any_way_out(site, game, way):
    ann, bob = members(site, 2)
    table = seat(site.tables, game, [ann.id, bob.id])
    site.tables.departures.leave(table, bob.id)
    assert ways_out(ann, table) == {"abandon": "No opponent is left, so you win now."}
    assert ways_out(bob, table) == {}
    getattr(site.tables.departures, way)(table, ann.id)
    assert standing(site, game, bob).rating < FIRST_RATING < standing(site, game, ann).rating


@pytest.mark.parametrize("teams", [False, True])
def test_a_leavers_loss_outlasts_the_others_abandoning(site, game, teams):
    leaver, *others = players = members(site, 4)
    if teams:
        in_teams(site, game)
    table = seat(site.tables, game, [each.id for each in players])
    site.tables.departures.leave(table, leaver.id)
    assert "Those who have left it still lose." in ways_out(others[0], table)["abandon"]
    for other in others:
        site.tables.departures.vote_abandon(table, other.id)
    assert standing(site, game, leaver).rating < FIRST_RATING
    assert "Abandoned after leaving it Rating −" in leaver.read(f"/players/{leaver.id}")
    assert [standing(site, game, other) for other in others] == [None] * 3


def test_a_cooperative_game_promises_nobody_a_win_or_a_loss(site, game):
    ann, bob = members(site, 2)
    table = seat(site.tables, game, [ann.id, bob.id], options=TOGETHER)
    assert "plays on with the others" in ways_out(bob, table)["resign"]
    site.tables.departures.resign(table, bob.id)
    assert ways_out(ann, table) == {"abandon": "The game ends now, without a result."}


def test_an_eliminated_player_has_a_settled_place_and_no_say(site, game):
    first_out, second_out, ann, bob = players = members(site, 4)
    out_at_zero(site, game)
    table, departures = seat(site.tables, game, [p.id for p in players]), site.tables.departures
    for player in (first_out, second_out):
        site.tables.play.act(table, player.id, "bid", {"amount": 0})
    assert ways_out(second_out, table) == {"leave": "You are out, so leaving changes nothing."}
    with refused("eliminated"):
        departures.vote_abandon(table, first_out.id)
    with refused("eliminated"):
        departures.replace_late(table, first_out.id, 3)
    departures.leave(table, second_out.id)
    assert log(site, table)[-1] == "{player} leaves"
    assert ways_out(bob, table)["resign"] == "The game ends now, and you lose."
    for player, amount in ((ann, 5), (bob, 4)):
        site.tables.play.act(table, player.id, "bid", {"amount": amount})
    assert [entry["rank"] for entry in site.tables.cache.get(table).result] == [4, 3, 1, 2]
    assert "Place 3 of 4" in ann.read(f"/players/{second_out.id}")
    assert "Left the game" not in ann.read(f"/tables/{table}/result")


def test_abandoning_needs_no_vote_of_the_eliminated(site, game):
    out, ann, bob = players = members(site, 3)
    out_at_zero(site, game)
    table = seat(site.tables, game, [each.id for each in players])
    site.tables.play.act(table, out.id, "bid", {"amount": 0})
    site.tables.departures.vote_abandon(table, ann.id)
    assert site.tables.departures.vote_abandon(table, bob.id).end_reason == "agreed"


def test_a_late_player_is_not_said_to_have_left(site, game, monkeypatch):
    ann, bob = members(site, 2)
    table = seat(site.tables, game, [ann.id, bob.id])
    uptime = site.tables.uptime
    monkeypatch.setattr(uptime, "now", lambda now=uptime.now: now() + 1000)
    site.tables.departures.replace_late(table, ann.id, 2)
    monkeypatch.undo()
    assert log(site, table) == ["{player} ran out of time, and a stand-in plays on"]
    site.tables.play.act(table, ann.id, "bid", {"amount": 1})
    until(lambda: site.tables.cache.get(table).result)
    for path in (f"/tables/{table}/result", f"/players/{bob.id}"):
        assert re.findall("Out of time|Left the game", ann.read(path)) == ["Out of time"]


def test_a_banned_player_is_told_until_the_ban_is_lifted(site, game):
    ann, bob = members(site, 2)
    table, user = seat(site.tables, game, [ann.id, bob.id]), bob.user
    member(site, role="admin").do(f"/admin/users/{bob.id}/ban")
    assert "has banned your account" in bob.read(f"/tables/{table}")
    assert log(site, table) == ["{player} is no longer on this site, and a stand-in plays on"]
    site.services.accounts.set_banned(user, False)
    assert "banned" not in bob.read("/")
    assert bob.get("/account").status_code == 302
