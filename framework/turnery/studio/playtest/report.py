"""Answers a designer's questions from the games' outcomes, as JSON."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from turnery.config.options import Option
from turnery.engine.actions import actions_of
from turnery.modules import GameModule
from turnery.studio.playtest import intervals
from turnery.studio.playtest.games import Outcome

Report = dict[str, Any]
Measure = Callable[[Outcome, int], float | None]
"""A number about one seat of one game, if it has one."""


def report_of(
    module: GameModule, outcomes: Sequence[Outcome], kinds: Sequence[str], varied: Option | None
) -> Report:
    played = [outcome for outcome in outcomes if not outcome.failure]
    plan = outcomes[0].plan
    report: Report = {
        "game": module.info.name,
        "players": len(plan.kinds),
        "think": plan.think,
        "games": len(played),
        "bots": {kind: _bot(played, kind) for kind in dict.fromkeys(kinds)},
        "failures": [{"seed": o.plan.seed, "error": o.failure} for o in outcomes if o.failure],
    }
    if played:
        report |= {
            "seats": _seats(played),
            "length": intervals.spread([[outcome.moves] for outcome in played]),
            "scores": intervals.spread([outcome.scores for outcome in played]),
            "statistics": _statistics(module, played),
            "winners": _winners(module, played),
            "actions": _actions(module, played),
            "option": varied and _option(module, played, varied),
        }
    return report


def _bot(played: Sequence[Outcome], kind: str) -> dict[str, Any]:
    seats = [(o, [n for n, its in enumerate(o.plan.kinds) if its == kind]) for o in played]
    seats = [(outcome, own) for outcome, own in seats if own]
    wins = sum(outcome.shares[n] for outcome, own in seats for n in own)
    return {
        "wins": wins,
        "games": len(seats),
        "share": intervals.share(wins, len(seats)),
        "score": intervals.mean([fmean(outcome.scores[n] for n in own) for outcome, own in seats]),
    }


def _seats(played: Sequence[Outcome]) -> list[dict[str, Any]]:
    """A seat is judged against an even share of the games that somebody won."""
    players = len(played[0].shares)
    won = [outcome for outcome in played if any(outcome.shares)]
    rows = [(f"Seat {n + 1}", [outcome.shares[n] for outcome in won]) for n in range(players)]
    if {outcome.first for outcome in won} - {None, 1}:
        rows.append(("Moving first", [o.shares[o.first - 1] for o in won if o.first]))
    comparisons = 1 if len(rows) == 2 else len(rows)
    return [
        {"name": name, "share": (share := intervals.share(sum(shares), len(shares), comparisons))}
        | {"even": 1 / players, "is_uneven": intervals.excludes(share, 1 / players)}
        for name, shares in (rows if players > 1 else [])
    ]


def _statistics(module: GameModule, played: Sequence[Outcome]) -> list[dict[str, Any]]:
    rows = []
    for scope, stats in module.stats.scopes().items():
        for stat in stats:
            values = [_values(outcome, scope, stat.id) for outcome in played]
            if any(values):
                named = {"key": stat.key, "name": stat.name, "scope": scope}
                rows.append(named | intervals.spread(values))
    return rows


def _values(outcome: Outcome, scope: str, stat_id: int) -> list[float]:
    rows = [row for seat, row in outcome.statistics.items() if (scope == "player") == bool(seat)]
    return [float(row[stat_id]) for row in rows if stat_id in row]


def _action_names(module: GameModule) -> list[str]:
    return list({name: 0 for state in module.rules.states.values() for name in actions_of(state)})


def _winners(module: GameModule, played: Sequence[Outcome]) -> list[dict[str, Any]]:
    """Winners beside the losers of the same game, the clearest difference first."""

    def of_stat(stat_id: int) -> Measure:
        return lambda outcome, n: outcome.statistics[n + 1].get(stat_id)

    def of_action(name: str) -> Measure:
        return lambda outcome, n: outcome.chosen[n][name]

    measures = {stat.name: of_stat(stat.id) for stat in module.stats.player if not stat.labels}
    measures |= {f"The action {name}": of_action(name) for name in _action_names(module)}
    rows = []
    for name, measure in measures.items():
        pairs = [pair for outcome in played if (pair := _winner_and_loser(outcome, measure))]
        if any(winner != loser for winner, loser in pairs):
            gap = intervals.mean([winner - loser for winner, loser in pairs], len(measures))
            winners, losers = map(fmean, zip(*pairs, strict=True))
            row = {"name": name, "winners": winners, "losers": losers, "difference": gap}
            rows.append(row | {"is_clear": intervals.excludes(gap, 0)})
    return sorted(rows, key=lambda row: -_clearness(row["difference"]))


def _winner_and_loser(outcome: Outcome, measure: Measure) -> tuple[float, float] | None:
    sides: tuple[list[float], list[float]] = [], []
    for n, share in enumerate(outcome.shares):
        if (value := measure(outcome, n)) is not None:
            sides[not share].append(value)
    return (fmean(sides[0]), fmean(sides[1])) if all(sides) else None


def _clearness(gap: intervals.Estimate) -> float:
    return 0.0 if gap["low"] is None else abs(gap["mean"]) / (gap["high"] - gap["low"] or 1e-9)


def _actions(module: GameModule, played: Sequence[Outcome]) -> list[dict[str, Any]]:
    offered = sum((outcome.offered for outcome in played), Counter[str]())
    chosen = sum((seat for outcome in played for seat in outcome.chosen), Counter[str]())
    return [
        {"name": name, "offered": offered[name], "chosen": chosen[name]}
        for name in _action_names(module)
    ]


def _option(module: GameModule, played: Sequence[Outcome], option: Option) -> dict[str, Any]:
    """Each value beside the first."""

    def of_stat(scope: str, stat_id: int) -> Callable[[Outcome], list[float]]:
        return lambda outcome: _values(outcome, scope, stat_id)

    measures: dict[str, Callable[[Outcome], Sequence[float]]] = {
        "Moves in a game": lambda outcome: [outcome.moves],
        "Score": lambda outcome: outcome.scores,
        "Seat 1's share of wins": lambda outcome: outcome.shares[:1],
    }
    for scope, stats in module.stats.scopes().items():
        measures |= {f"{s.name} ({scope})": of_stat(scope, s.id) for s in stats if not s.labels}
    groups = {
        value.name: games
        for value in option.values
        if (games := [o for o in played if o.plan.options.get(option.id) == value.value])
    }
    rows = []
    for name, measure in measures.items():
        samples = [[fmean(v) for o in games if (v := measure(o))] for games in groups.values()]
        if all(samples):
            comparisons = len(measures) * (len(samples) - 1)
            gaps = [intervals.difference(each, samples[0], comparisons) for each in samples[1:]]
            is_clear = any(intervals.excludes(gap, 0) for gap in gaps)
            rows.append(
                {"name": name, "means": [*map(intervals.mean, samples)], "is_clear": is_clear}
            )
    values = [{"name": name, "games": len(games)} for name, games in groups.items()]
    return {"id": option.id, "name": option.name, "values": values, "measures": rows}
