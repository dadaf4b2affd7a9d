"""Ranks at the end of a game."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnery.engine.game import Game
from turnery.engine.player import Player
from turnery.engine.setup import Rules
from turnery.engine.teams import Teams


def has_forfeited(game: Game[Any], player: Player) -> bool:
    """Whether the player has left. One who was eliminated first has their place already."""
    return player.zombie and not (player.eliminated and player.seat in game._turn.left_when_out)


def _standing(player: Player, gone: set[int]) -> tuple[bool, bool, int, int, int]:
    stayed, lasted = player.seat not in gone, not player.eliminated
    return stayed, lasted, player.eliminated, player.score, player.score_aux


def _team_standing(team: list[Player], gone: set[int]) -> tuple[bool, bool, int, int, int]:
    """A stand-in's points count, so that a leaver does their partners no harm."""
    lasted = not all(player.eliminated for player in team)
    return (
        not all(player.seat in gone for player in team),
        any(not player.eliminated and player.seat not in gone for player in team),
        0 if lasted else max(player.eliminated for player in team),
        sum(player.score for player in team),
        sum(player.score_aux for player in team),
    )


def _team_ranks(game: Game[Any], teams: Teams, rules: Rules, gone: set[int]) -> list[int]:
    standings = [_team_standing([game.players[s - 1] for s in team], gone) for team in teams.seats]
    worst = 2 if rules.losers_not_ranked else len(standings)
    ranks = [min(worst, 1 + sum(other > own for other in standings)) for own in standings]
    seats = [player.seat for player in game.players]
    return [worst + 1 if seat in gone else ranks[teams.number_of(seat) - 1] for seat in seats]


def _ranks(game: Game[Any], rules: Rules) -> list[int]:
    players = game.players
    gone = {player.seat for player in players if has_forfeited(game, player)}
    together = rules.plays_together(game.options)
    if together or len(players) == 1 or game.victory is not None:
        won = any(player.score > 0 for player in players) if game.victory is None else game.victory
        rank = 1 if won else 2
        left_rank = 2 if len(gone) == len(players) else rank + 1
        return [left_rank if player.seat in gone else rank for player in players]
    if teams := game._turn.teams:
        return _team_ranks(game, teams, rules, gone)
    standings = [_standing(player, gone) for player in players]
    ranks = [1 + sum(other > own for other in standings) for own in standings]
    if rules.losers_not_ranked:
        return [min(rank, 3 if seat in gone else 2) for seat, rank in enumerate(ranks, 1)]
    return ranks


def is_draw(result: Sequence[Mapping[str, Any]], is_coop: bool) -> bool:
    """Whether there were several sides, and all of them came first."""
    sides = {entry.get("team") or entry["seat"] for entry in result}
    first = {entry.get("team") or entry["seat"] for entry in result if entry["won"]}
    return not is_coop and len(sides) > 1 and first == sides


def result_of(game: Game[Any], rules: Rules) -> list[dict[str, Any]]:
    """Each seat's score and rank. Rank 1 is a win, so a lost solo or co-operative game has none."""
    teams = game._turn.teams
    return [
        {"seat": p.seat, "score": p.score, "score_aux": p.score_aux, "rank": rank, "won": rank == 1}
        | ({"team": teams.number_of(p.seat)} if teams else {})
        for p, rank in zip(game.players, _ranks(game, rules), strict=True)
    ]
