"""Loads, draws and plays a game on copies of positions. Nothing is stored."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, TypeVar

from turnery.config import ConfigError, resolve_options
from turnery.engine.errors import Refusal
from turnery.engine.match import Match, Setup, Step
from turnery.engine.notify import visible
from turnery.modules import GameModule
from turnery.trial.faults import Fault, Stage
from turnery.trial.files import file_faults
from turnery.views.i18n.translations import LANGUAGES
from turnery.views.render.result import render_result
from turnery.views.render.screen import Screen

T = TypeVar("T")
Change = Callable[[Match], Step]

NEW_TABLE_MOVES = 1500
_MOVES_PER_ACTION = 5
_TRIES = 30  # an action may raise UserError, which a random move cannot foresee


class Trial:
    """Each method gives the faults that it found. `time_limit` guards each call into the game."""

    def __init__(
        self, module: GameModule, time_limit: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self._module = module
        self._time_limit = time_limit
        self._chance = random.Random(0)
        self._faults: list[Fault] = []

    def files(self) -> list[Fault]:
        return list(file_faults(self._module))

    def running_table(self, setup: Setup, step: Step, *, load_only: bool = False) -> list[Fault]:
        """Load the table's last step, draw it for every viewer, and try moves of each action."""
        self._begin()
        rules = self._module.rules
        match = self._try("load", partial(Match.load, rules, setup, step.state, step.version))
        if match is None:
            return self._faults
        if dropped := self._try("load", match.dropped_fields):
            self._faults.append(Fault.dropping(dropped, rules.game.version))
        if not load_only and self._draw_every_way(match, step):
            for change in self._try("move", partial(self._some_moves, match)) or ():
                if taken := self._try("move", partial(_after, match, change)):
                    self._draw(*taken)
        return self._faults

    def new_table(self, setup: Setup, moves: int = NEW_TABLE_MOVES) -> list[Fault]:
        """Start a table and play at random. It is drawn whenever something new happens."""
        self._begin()
        taken = self._try("start", partial(Match.start, self._module.rules, setup))
        if taken is None or not self._draw_every_way(*taken):
            return self._faults
        match, drawn = taken[0], set[object]()
        failed_actions: set[str] = set()
        for _ in range(moves):
            if match.finished or not (taken := self._random_step(match, failed_actions)):
                break
            match, step = taken
            news = (step.action, match.state_name(), *{each["type"] for each in step.notifications})
            if frozenset(news) not in drawn:
                drawn.add(frozenset(news))
                self._draw(match, step)
        return self._faults

    def new_setups(self) -> Iterator[Setup]:
        """A table for each number of players, with the default options."""
        for players in self._module.info.players:
            yield from self._setup(players, {})

    def other_setups(self) -> Iterator[Setup]:
        """A table for each value of an option that is not its default."""
        for option in self._module.options:
            for value in {each.value for each in option.values} - {option.default}:
                setups = (self._setup(n, {option.id: value}) for n in self._module.info.players)
                fitting = (s for each in setups for s in each if s.options.get(option.id) == value)
                if setup := next(fitting, None):
                    yield setup

    def _setup(self, players: int, options: Mapping[int, int]) -> Iterator[Setup]:
        """Nothing, if the lobby would not start such a table."""
        with suppress(ConfigError):
            if not resolve_options(self._module.options, players, options).message:
                yield self._module.new_setup(players, options, seed="trial")

    def _begin(self) -> None:
        self._faults = []
        self._chance.seed(0)  # two versions of a game meet the same moves

    def _try(self, stage: Stage, work: Callable[[], T]) -> T | None:
        try:
            with self._time_limit():
                return work()
        except (Exception, SystemExit) as error:
            if (fault := Fault.of(stage, error, self._module.folder)) not in self._faults:
                self._faults.append(fault)
            return None

    def _draw_every_way(self, match: Match, step: Step) -> bool:
        """Also in each language, and with each value of each preference."""
        if not self._draw(match, step):
            return False
        ways: list[tuple[str, dict[int, int]]] = [(code, {}) for code in LANGUAGES if code != "en"]
        for each in self._module.preferences:
            ways += [("en", {each.id: v.value}) for v in each.values if v.value != each.default]
        return all(self._try("render", partial(self._page, match, step, 1, *way)) for way in ways)

    def _draw(self, match: Match, step: Step) -> bool:
        viewers = (None, *range(1, match.setup.players + 1))
        return all(self._try("render", partial(self._page, match, step, v)) for v in viewers)

    def _page(
        self,
        match: Match,
        step: Step,
        seat: int | None,
        language: str = "en",
        prefs: Mapping[int, int] | None = None,
    ) -> bool:
        names = {number: f"Player {number}" for number in range(1, match.setup.players + 1)}
        screen = Screen(self._module, seat, language, prefs or {}, names, strict=True)
        for frame in step.frames:
            screen.scene(Match.load(match.rules, match.setup, frame["state"], step.version), [])
        screen.full(match, visible(step.notifications, seat))
        if match.finished:
            render_result(screen, match, match.result(), match.statistics(), limited=True)
        return True

    def _some_moves(self, match: Match) -> list[Change]:
        """For each active seat: its stand-in's move, and a few moves of each action on offer."""
        changes: list[Change] = []
        for seat in match.active:
            moves = match.moves(seat)
            if not moves and seat not in match.left:
                raise LookupError(f"seat {seat} must act, but has no legal move")
            changes.append(partial(Match.stand_in, seat=seat))
            for action in dict.fromkeys(move["action"] for move in moves):
                offered = [move["args"] for move in moves if move["action"] == action]
                for args in self._chance.sample(offered, min(len(offered), _MOVES_PER_ACTION)):
                    changes.append(partial(Match.act, seat=seat, action=action, args=args))
        return changes

    def _random_step(self, match: Match, failed_actions: set[str]) -> tuple[Match, Step] | None:
        """Play goes on past an action that crashes, so that one fault does not hide the next."""

        def choose() -> tuple[int, str, dict[str, Any]]:
            seat = self._chance.choice(match.active)
            return seat, *match.random_move(seat, self._chance)

        for _ in range(_TRIES):
            if not (chosen := self._try("move", choose)):
                return None
            seat, action, args = chosen
            if action in failed_actions:
                continue
            change = partial(Match.act, seat=seat, action=action, args=args)
            if taken := self._try("move", partial(_after, match, change)):
                return taken
            if taken is None:
                failed_actions.add(action)
        return None


def _after(match: Match, change: Change) -> tuple[Match, Step] | tuple[()]:
    """The match after a change to a copy of it, or nothing if the game turns the move down."""
    after = match.fork()
    try:
        return after, change(after)
    except Refusal:
        return ()
