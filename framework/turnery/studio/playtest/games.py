"""Plays the games, on all cores."""

import multiprocessing
import os
import random
import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from turnery.engine.errors import Refusal
from turnery.engine.match import Match
from turnery.modules import GameModule, load_module
from turnery.modules.module import blame
from turnery.modules.time_limit import SECONDS, Overdue, time_limit

MOST_MOVES = 20_000
_TRIES = 30
_AUDIT_SECONDS = 60


@dataclass(frozen=True)
class Plan:
    """One game to play. `kinds` has each seat's kind of bot."""

    game: str
    kinds: tuple[str, ...]
    options: dict[int, int]
    seed: int
    think: float


@dataclass
class Outcome:
    """How it went. Lists have an entry for each seat."""

    plan: Plan
    failure: str | None = None
    first: int | None = None
    """The seat that made the first move, unless several could."""
    moves: int = 0
    scores: list[int] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)
    """Of the win: 1 for a sole winner, a half each for two."""
    statistics: dict[int, dict[int, Any]] = field(default_factory=dict)
    chosen: list[Counter[str]] = field(default_factory=list)
    offered: Counter[str] = field(default_factory=Counter)


def seated(kinds: Sequence[str], players: int, game: int) -> tuple[str, ...]:
    """The bots take each seat in turn."""
    return tuple(kinds[(seat - game) % len(kinds)] for seat in range(players))


_load = cache(load_module)


def play(plan: Plan) -> Outcome:
    module, outcome = _load(plan.game), Outcome(plan, chosen=[Counter() for _ in plan.kinds])
    try:
        _play(module, plan, outcome)
    except (Exception, Overdue) as error:
        where = blame(error, module.folder)
        cause = "a move does not end" if isinstance(error, Overdue) else str(error) or repr(error)
        outcome.failure = f"{where}: {cause}" if where else cause
    return outcome


def _play(module: GameModule, plan: Plan, outcome: Outcome) -> None:
    chance, setup = (
        random.Random(plan.seed),
        module.new_setup(len(plan.kinds), plan.options, plan.seed),
    )
    with time_limit(_AUDIT_SECONDS):
        match, step = Match.start(module.rules, setup)
        if any(map(module.bots.looks_ahead, plan.kinds)):
            module.bots.audit(setup.players, setup.options)
    states = [step.state]
    outcome.first = match.active[0] if len(match.active) == 1 else None
    while not match.finished:
        if outcome.moves == MOST_MOVES:
            raise RuntimeError(f"the game has not ended after {MOST_MOVES:,} moves")
        seat = chance.choice(match.active)
        outcome.offered.update({offer["action"] for offer in match.offers(seat)})
        with time_limit(SECONDS + 2 * plan.think):
            action = _move(module, plan, match, seat, states, chance)
        outcome.chosen[seat - 1][action] += 1
        outcome.moves += 1
        states.append(match.state)
    result = match.result()
    winners = sum(entry["won"] for entry in result)
    outcome.scores = [entry["score"] for entry in result]
    outcome.shares = [entry["won"] / (winners or 1) for entry in result]
    outcome.statistics = match.statistics()


def _move(
    module: GameModule,
    plan: Plan,
    match: Match,
    seat: int,
    states: list[Any],
    chance: random.Random,
) -> str:
    """As on a site, a move that the rules refuse after all is replaced by a random one."""
    kind, bots = plan.kinds[seat - 1], module.bots
    for _ in range(_TRIES):
        if kind == "random":
            action, args = match.random_move(seat, chance)
        else:
            question = bots.ask(kind, match, seat, lambda version: states[version - 1])
            move = bots.answer(kind, question, chance, plan.think)
            action, args = move["action"], move["args"]
        try:
            match.act(seat, action, args)
        except Refusal as error:
            kind, refusal = "random", error
        else:
            return action
    raise RuntimeError(f"seat {seat}'s moves are all refused: {refusal}")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_all(plans: Sequence[Plan], jobs: int) -> Iterator[Outcome]:
    """In the order of `plans`."""
    if min(jobs, len(plans)) == 1:
        yield from map(play, plans)
        return
    pool = ProcessPoolExecutor(
        min(jobs, len(plans)),
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield from pool.map(play, plans)
    finally:
        pool.shutdown(cancel_futures=True)
