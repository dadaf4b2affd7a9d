"""How good a world is for each seat, from 0 to 1."""

import math

from turnery.bots.hooks import Hooks
from turnery.bots.worlds import World
from turnery.engine.setup import Rules

_SHARE_OF_RANK = 0.5


class Valuer:
    """`spread` is a usual lead at the end of this game."""

    def __init__(self, rules: Rules, hooks: Hooks, spread: float) -> None:
        self._rules = rules
        self._evaluate = hooks.evaluate
        self._spread = spread

    def points(self, world: World) -> list[float]:
        game = world.game
        if self._evaluate:
            return [self._evaluate(game, player) for player in game.players]
        return [player.score for player in game.players]

    def leads(self, world: World, points: list[float]) -> list[float]:
        """Each seat's side's points, less the mean of the other sides'."""
        options, teams = world.game.options, world.position.turn.teams
        if self._rules.is_coop or not self._rules.coop_options.isdisjoint(options.items()):
            return [sum(points)] * len(points)
        sides = teams.seats if teams else [(seat,) for seat in range(1, len(points) + 1)]
        totals = [sum(points[seat - 1] for seat in side) for side in sides]
        leads = [0.0] * len(points)
        for side, total in zip(sides, totals, strict=True):
            for seat in side:
                leads[seat - 1] = total - (sum(totals) - total) / max(1, len(sides) - 1)
        return leads

    def rewards(self, world: World, before: list[float]) -> list[float]:
        """The place, and the lead gained since `before`, which tells even in a won game."""
        gains = [now - then for now, then in zip(self.points(world), before, strict=True)]
        leads = [0.5 + math.tanh(lead / self._spread / 2) / 2 for lead in self.leads(world, gains)]
        if world.finished:
            ranks = world.ranks
            places = [_place(rank, ranks) for rank in ranks]
        else:
            places = [
                0.0 if player.eliminated else lead
                for player, lead in zip(world.game.players, leads, strict=True)
            ]
        return [
            _SHARE_OF_RANK * place + (1 - _SHARE_OF_RANK) * lead
            for place, lead in zip(places, leads, strict=True)
        ]


def _place(rank: int, ranks: list[int]) -> float:
    """The share of the others that were beaten. If all rank alike, whether they won."""
    if len(set(ranks)) == 1:
        return 0.0 if rank > 1 else 0.6
    beaten = sum(other > rank for other in ranks)
    return beaten / (beaten + sum(other < rank for other in ranks))
