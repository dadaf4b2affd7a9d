"""Ranks at the end of a game."""

from typing import Any

from turnery.engine.game import Game
from turnery.engine.player import Player
from turnery.engine.setup import Rules
from turnery.engine.teams import Teams


def _standing(player: Player) -> tuple[bool, bool, int, int, int]:
    stayed, lasted = not player.zombie, not player.eliminated
    return stayed, lasted, player.eliminated, player.score, player.score_aux


def _team_standing(team: list[Player]) -> tuple[bool, bool, int, int, int]:
    """A stand-in's points count, so that a leaver does their partners no harm."""
    lasted = not all(player.eliminated for player in team)
    return (
        not all(player.zombie for player in team),
        lasted,
        0 if lasted else max(player.eliminated for player in team),
        sum(player.score for player in team),
        sum(player.score_aux for player in team),
    )


def _team_ranks(game: Game[Any], teams: Teams, rules: Rules) -> list[int]:
    standings = [_team_standing([game.players[s - 1] for s in team]) for team in teams.seats]
    worst = 2 if rules.losers_not_ranked else len(standings)
    ranks = [min(worst, 1 + sum(other > own for other in standings)) for own in standings]
    return [worst + 1 if p.zombie else ranks[teams.number_of(p.seat) - 1] for p in game.players]


def _ranks(game: Game[Any], rules: Rules) -> list[int]:
    players = game.players
    together = rules.is_coop or not rules.coop_options.isdisjoint(game.options.items())
    if together or len(players) == 1 or game.victory is not None:
        won = any(player.score > 0 for player in players) if game.victory is None else game.victory
        rank = 1 if won else 2
        left_rank = 2 if all(player.zombie for player in players) else rank + 1
        return [left_rank if player.zombie else rank for player in players]
    if teams := game._turn.teams:
        return _team_ranks(game, teams, rules)
    standings = [_standing(player) for player in players]
    ranks = [1 + sum(other > own for other in standings) for own in standings]
    if rules.losers_not_ranked:
        return [min(rank, 3 if p.zombie else 2) for p, rank in zip(players, ranks, strict=True)]
    return ranks


def result_of(game: Game[Any], rules: Rules) -> list[dict[str, Any]]:
    """Each seat's score and rank. Rank 1 is a win, so a lost solo or co-operative game has none."""
    teams = game._turn.teams
    return [
        {"seat": p.seat, "score": p.score, "score_aux": p.score_aux, "rank": rank, "won": rank == 1}
        | ({"team": teams.number_of(p.seat)} if teams else {})
        for p, rank in zip(game.players, _ranks(game, rules), strict=True)
    ]
