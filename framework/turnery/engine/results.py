"""Ranks at the end of a game."""

from typing import Any

from turnery.engine.game import Game
from turnery.engine.player import Player
from turnery.engine.setup import Rules


def _standing(player: Player) -> tuple[bool, bool, int, int, int]:
    stayed, lasted = not player.zombie, not player.eliminated
    return stayed, lasted, player.eliminated, player.score, player.score_aux


def _ranks(game: Game[Any], rules: Rules) -> list[int]:
    players = game.players
    together = rules.is_coop or not rules.coop_options.isdisjoint(game.options.items())
    if together or len(players) == 1 or game.victory is not None:
        won = any(player.score > 0 for player in players) if game.victory is None else game.victory
        rank = 1 if won else 2
        left_rank = 2 if all(player.zombie for player in players) else rank + 1
        return [left_rank if player.zombie else rank for player in players]
    standings = [_standing(player) for player in players]
    ranks = [1 + sum(other > own for other in standings) for own in standings]
    if rules.losers_not_ranked:
        return [min(rank, 3 if p.zombie else 2) for p, rank in zip(players, ranks, strict=True)]
    return ranks


def result_of(game: Game[Any], rules: Rules) -> list[dict[str, Any]]:
    """Each seat's score and rank. Rank 1 is a win, so a lost solo or co-operative game has none."""
    return [
        {"seat": p.seat, "score": p.score, "score_aux": p.score_aux, "rank": rank, "won": rank == 1}
        for p, rank in zip(game.players, _ranks(game, rules), strict=True)
    ]
