"""A table's steps, and the place among them that the studio shows."""

import json
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from turnery.config import MODE, TABLE_SETTINGS, ConfigError, resolve_options
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Setup, Step
from turnery.engine.notify import Notification, visible
from turnery.engine.states import GameEnd
from turnery.modules import GameModule
from turnery.modules.records import Crash, Record
from turnery.modules.replaying import redo, retry
from turnery.modules.time_limit import Overdue, time_limit
from turnery.studio.dev.debugging import run_debug_action
from turnery.studio.dev.errors import StudioError

MOST_MOVES = 5000
"""In one go, so that a game without an end gives the studio back."""
_TRIES = 50  # an action may raise UserError, which a random move cannot foresee
_LOG_LENGTH = 200
_TRAINING = 1


class SetupCrash(GameFault):
    """A table could not be set up. `record` replays the attempt."""

    record: Record


def _first_that_starts(module: GameModule) -> tuple[int | None, dict[int, int]]:
    """The defaults or, if a start condition forbids them, the nearest setup that it allows."""
    changes = [{each.id: value.value} for each in module.options for value in each.values]
    for mode, change in product(({}, {MODE: _TRAINING}), ({}, *changes)):
        for players in (*module.info.suggest_player_number, *module.info.players):
            if resolve_options(module.options, players, mode | change).can_start:
                return players, mode | change
    return None, {}


@dataclass
class Timeline:
    """A move made before the last step replaces all that came after it."""

    module: GameModule
    setup: Setup
    steps: list[Step]
    version: int
    is_recorded: bool = False
    crashes: list[Crash] = field(default_factory=list)
    """They go into the record, whose replay then fails until they are fixed."""

    @classmethod
    def start(
        cls, module: GameModule, players: int | None, options: Mapping[int, int], seed: str
    ) -> "Timeline":
        if players is None and not options:
            players, options = _first_that_starts(module)
        if players is None:
            players = (module.info.suggest_player_number or module.info.players)[0]
        try:
            setup = module.new_setup(players, options, seed)
        except (ValueError, ConfigError) as error:
            raise StudioError(str(error)) from None
        if reason := resolve_options(module.options, players, options).message:
            raise StudioError(reason)
        return cls._dealt(module, setup)

    @classmethod
    def _dealt(cls, module: GameModule, setup: Setup) -> "Timeline":
        try:
            with time_limit():
                return cls(module, setup, [Match.start(module.rules, setup)[1]], 1)
        except (GameFault, Overdue) as error:
            crash = SetupCrash(str(error))
            crash.record = Record(
                module.name, setup, [], None, [Crash(0, "start", args=setup.to_json())]
            )
            raise crash from error.__cause__ or error

    @classmethod
    def open(cls, module: GameModule, record: Record, version: int | None = None) -> "Timeline":
        """The recorded table at `version`, or at its end."""
        if record.game != module.name:
            raise StudioError(f"that is a record of {record.game}, and this is {module.name}")
        if record.setup.players not in module.info.players:
            raise StudioError(f"{module.name} is not for {record.setup.players!r} players")
        if not record.steps:
            return cls._dealt(module, replace(record.setup, stat_keys=module.rules.stat_keys))
        steps, crashes = list(record.steps), list(record.crashes)
        timeline = cls(module, record.setup, steps, len(steps), True, crashes)
        timeline._inspect_steps()
        timeline.go(timeline.version if version is None else version)
        return timeline.under(module)

    def _inspect_steps(self) -> None:
        """The page reads these parts of every step, whichever one it shows."""
        for step in self.steps:
            try:
                visible(step.notifications, None)
                describe(step)
                states = [step.state["state"], *dict(step.state.get("private", ())).values()]
                is_sound = all(isinstance(name, str) for name in [*states, step.action or ""])
            except (AttributeError, KeyError, TypeError, ValueError):
                is_sound = False
            if not is_sound:
                raise StudioError(f"step {step.version} of that record is damaged")

    def under(self, module: GameModule) -> "Timeline":
        """The same steps with other files. An option that is new or changed takes its default."""
        stored = self.setup.options
        valid = {(option.id, each.value) for option in module.options for each in option.values}
        kept = {key: value for key, value in stored.items() if (key, value) in valid}
        fresh = module.new_setup(self.setup.players, kept, self.setup.seed)
        settings = {key: value for key, value in stored.items() if key in TABLE_SETTINGS}
        return replace(self, module=module, setup=replace(fresh, options=fresh.options | settings))

    def match(self, version: int | None = None) -> Match:
        """A match of its own at the step shown, or at `version`."""
        version = version or self.version
        return Match.load(self.module.rules, self.setup, self.steps[version - 1].state, version)

    def fits_the_rules(self) -> bool:
        """Whether today's classes can hold the position shown."""
        try:
            with time_limit():
                turn = self.match().position.turn
        except GameFault:
            return False
        known = {*self.module.rules.states, GameEnd.__name__}
        return known.issuperset([turn.state, *turn.private.values()])

    def log(self, seat: int | None) -> list[Notification]:
        sent = [each for step in self.steps[: self.version] for each in step.notifications]
        return visible(sent[-_LOG_LENGTH:], seat)

    def record(self) -> Record:
        """The steps up to the one shown."""
        match = self.match()
        result = match.result() if match.finished else None
        crashes = [crash for crash in self.crashes if crash.version <= self.version]
        return Record(self.module.name, self.setup, self.steps[: self.version], result, crashes)

    def retry_crashes(self) -> None:
        """Raises GameFault if what crashed at the step shown still does."""
        for crash in self.crashes:
            if (crash.version or 1) == self.version:
                retry(self.module, self.match(), crash, self._stored)

    def undo_veto(self) -> str | None:
        """Why the move shown cannot be taken back, though its action allows undo."""
        step = self.steps[self.version - 1]
        if step.kind != "act" or self.version == 1:
            return None
        with suppress(Refusal, GameFault):  # the rules may have changed since
            if not self.match().can_undo(step.seat):
                match = self.match(self.version - 1)
                redo(match, step, self._stored)
                return match.undo_veto
        return None

    @contextmanager
    def _trying(
        self, kind: str, seat: int, action: str | None = None, args: Any = None
    ) -> Iterator[None]:
        """Limits the time of a call into the game, and remembers it if it crashes."""
        try:
            with time_limit():
                yield
        except (Refusal, StudioError):
            raise
        except (Exception, Overdue):
            if (crash := Crash(self.version, kind, seat, action, args or {})) not in self.crashes:
                self.crashes.append(crash)
            raise

    def go(self, version: int) -> None:
        if not 1 <= version <= len(self.steps):
            raise StudioError(f"there is no step {version}: the last is {len(self.steps)}")
        self.version = version

    def _take(self, step: Step) -> None:
        # A stand-in that now moves has replaced its crash; later crashes were in another game.
        mended = Crash(self.version, step.kind, step.seat) if step.kind == "stand_in" else None
        self.crashes = [c for c in self.crashes if c.version <= self.version and c != mended]
        self.steps[self.version :] = [step]
        self.version = step.version

    def _stored(self, version: int) -> dict[str, Any]:
        return self.steps[version - 1].state

    def act(self, seat: int, action: str, args: Any, prompt: str | None) -> None:
        with self._trying("act", seat, action, args):
            self._take(self.match().act(seat, action, args, prompt))
        self._let_stand_ins_move()

    def undo(self, seat: int) -> None:
        with self._trying("undo", seat):
            self._take(self.match().undo(seat, self._stored))

    def restart(self, seat: int) -> None:
        with self._trying("restart", seat):
            self._take(self.match().restart(seat, self._stored))

    def set_standing(self, seat: int, state: str, answer: str) -> None:
        with self._trying("standing", seat, state, {"answer": answer}):
            self._take(self.match().set_standing(seat, state, answer))
        self._let_stand_ins_move()

    def leave(self, seat: int) -> None:
        with self._trying("leave", seat):
            self._take(self.match().leave(seat))
        self._let_stand_ins_move()

    def debug(self, name: str, texts: Mapping[str, str]) -> None:
        with time_limit():
            self._take(run_debug_action(self.match(), name, texts))

    def _let_stand_ins_move(self) -> None:
        match = self.match()
        for _ in range(MOST_MOVES):
            if (seat := match.due_stand_in) is None:
                return
            with self._trying("stand_in", seat):
                self._take(match.stand_in(seat))
        raise StudioError(f"The stand-ins have not finished after {MOST_MOVES:,} moves.")

    def play(self, moves: int | None, chance: random.Random, *, by_bot: bool) -> None:
        """Make so many moves, or play to the end."""
        match = self.match()
        if match.finished:
            raise StudioError("The game is over. Step back, or start a new one.")
        for _ in range(min(moves or MOST_MOVES, MOST_MOVES)):
            before = chance.getstate()
            try:
                self._take(self._some_move(match, chance, by_bot))
            except BaseException:
                chance.setstate(before)  # once it is mended, the same move is tried again
                raise
            if match.finished:
                return
        if moves is None:
            raise StudioError(f"The game has not ended after {MOST_MOVES:,} more moves.")

    def _some_move(self, match: Match, chance: random.Random, by_bot: bool) -> Step:
        if (seat := match.due_stand_in) is not None:
            with self._trying("stand_in", seat):
                return match.stand_in(seat)
        seat = chance.choice(match.active)
        for _ in range(1 if by_bot else _TRIES):
            with self._trying("bot" if by_bot else "view", seat):
                if by_bot:
                    bots = self.module.bots
                    chosen = bots.answer("own", bots.ask("own", match, seat), chance)
                    action, args = chosen["action"], chosen["args"]
                else:
                    action, args = match.random_move(seat, chance)
            try:
                with self._trying("act", seat, action, args):
                    return match.act(seat, action, args)
            except Refusal as refusal:
                reason = f"Player {seat} tried {_call(action, args)}, which is refused: {refusal}"
        raise StudioError(reason)

    def replayed(self) -> tuple["Timeline", Exception | None]:
        """The same seed and moves under today's rules, as far as they go, and what stopped them."""
        again, obstacle = self._dealt(self.module, self.setup), None
        match = again.match()
        for step in self.steps[1:]:
            try:
                with time_limit():
                    again._take(again._redo(match, step))
            except (Refusal, GameFault, StudioError) as error:
                obstacle = error
                break
        again.crashes = [crash for crash in self.crashes if crash.version <= len(again.steps)]
        again.version = min(self.version, len(again.steps))
        return again, obstacle

    def _redo(self, match: Match, step: Step) -> Step:
        if step.kind != "debug":
            return redo(match, step, self._stored, self.crashes)
        if step.action:
            return run_debug_action(match, step.action, step.args)
        raise StudioError("its position was set by hand")


def describe(step: Step) -> str:
    """A step in a few words."""
    player, call = f"Player {step.seat}", _call(step.action or "", step.args)
    return {
        "start": "The set-up",
        "act": f"{player}: {call}",
        "stand_in": f"{player}'s stand-in: {call}",
        "leave": f"{player} leaves",
        "undo": f"{player} takes back a move",
        "restart": f"{player} restarts their turn",
        "standing": f"{player} answers {step.action}: {step.args.get('answer')}",
        "end": "The table is ended early",
        "debug": f"Debug: {step.action}" if step.action else "A position set by hand",
    }[step.kind]


def _call(action: str, args: Mapping[str, Any]) -> str:
    given = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in args.items())
    return f"{action}({', '.join(given)})"
