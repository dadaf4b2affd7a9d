"""Draws the studio's page, and the seats in it."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnery.engine.match import Match
from turnery.engine.text import format_message
from turnery.modules.time_limit import time_limit
from turnery.paths import TEMPLATES
from turnery.studio.check.marks import drawn_marks, stray_marks
from turnery.studio.dev.diagram import lay_out
from turnery.studio.dev.machine import observed_edges
from turnery.studio.dev.positions import SavedPositions
from turnery.studio.dev.problems import Problem, from_text
from turnery.studio.dev.timeline import describe
from turnery.studio.dev.trees import Branch, branches_of, full_state, stacks_of
from turnery.studio.dev.workbench import FAULTS, Workbench
from turnery.views.assets.files import game_assets
from turnery.views.i18n.translations import (
    LANGUAGES,
    TranslationError,
    catalogue_path,
    read_catalogue,
)
from turnery.views.render.environment import ViewError
from turnery.views.render.page import STYLESHEETS, render_table, root_classes
from turnery.views.render.result import render_result
from turnery.views.render.screen import Screen

SPECTATOR = 0
"""The spectator's number in addresses and on the page."""


@dataclass
class Seat:
    """One viewer's part of the page."""

    number: int
    color: str | None
    is_active: bool
    has_left: bool
    update: dict[str, Any] | None = None
    """None if the view cannot be drawn."""
    classes: str = ""
    team: str = ""
    view: list[Branch] = field(default_factory=list)
    moves: list[Branch] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"Player {self.number}" if self.number else "Spectator"


def asset_url(name: str) -> str:
    return f"/assets/{name}"


class Pages:
    """It keeps nothing between calls, so any number of tabs may be open."""

    def __init__(self, bench: Workbench, static: str) -> None:
        self._bench = bench
        self._templates = Environment(
            loader=FileSystemLoader(TEMPLATES / "studio"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(bench=bench, static=static, LANGUAGES=LANGUAGES, zip=zip)

    def _render(self, name: str, **variables: Any) -> str:
        return self._templates.get_template(name).render(variables)

    def shell(self) -> str:
        """The page, which its script then fills from snapshots."""
        return self._render("shell.html")

    def snapshot(self, known_revision: int, user_agent: str) -> dict[str, Any]:
        """The page's content and each seat's update, for a page that has `known_revision`."""
        bench = self._bench
        problems = [problem for problem in (bench.load_problem, bench.problem) if problem]
        as_move = bench.stepped and known_revision == bench.revision - 1
        table: dict[str, Any] = {"match": None, "seats": [], "undo_veto": None}
        if bench.timeline:
            title = "This position does not fit the rules: replay its moves, or start a new game"
            with self._reporting(title, problems):
                table = self._table(as_move, user_agent, problems)
        texts = [*self._warnings(), *self._stray_marks(table["seats"])]
        warnings = [from_text("Warning", text, bench.folder) for text in dict.fromkeys(texts)]
        for found in bench.trial_problems if not bench.load_problem else ():
            if not any(found.repeats(shown) for shown in (*problems, *warnings)):
                problems.append(found)
        assets = bench.game and game_assets(bench.game.module)
        html = self._render(
            "studio.html",
            problems=problems,
            warnings=warnings,
            positions=SavedPositions(bench.folder),
            describe=describe,
            **table,
        )
        return {
            "run": bench.first_revision,
            "revision": bench.revision,
            "loads": bench.loads,
            "key": table.get("frame_key"),
            "html": html,
            "notice": bench.notice,
            "theme": bench.theme,
            "stylesheet": assets and assets.stylesheet and asset_url(assets.stylesheet),
            "seats": {s.number: {"update": s.update, "classes": s.classes} for s in table["seats"]},
        }

    def _warnings(self) -> Iterator[str]:
        """What the site would pass over, or leave out."""
        bench = self._bench
        if bench.game:
            yield from bench.game.module.warnings
            yield from game_assets(bench.game.module).problems
        try:
            read_catalogue(catalogue_path(bench.folder, bench.language), bench.language)
        except TranslationError as error:
            yield str(error)

    def _stray_marks(self, seats: list[Seat]) -> Iterator[str]:
        if game := self._bench.game:
            html = "".join(part for seat in seats for part in (seat.update or {}).get("page", ()))
            for each in (*game.misnamed_marks, *stray_marks(game.source, drawn_marks(html))):
                if not each.is_waived:
                    yield f"{each.where}: {each.why}. {each.fix}"

    @contextmanager
    def _reporting(self, title: str, problems: list[Problem]) -> Iterator[None]:
        try:
            with time_limit():
                yield
        except FAULTS as error:
            problem = self._bench.explain(title, error)
            if str(problem) not in map(str, problems):  # most faults show in every seat
                problems.append(problem)

    def _table(self, as_move: bool, user_agent: str, problems: list[Problem]) -> dict[str, Any]:
        bench, timeline = self._bench, self._bench.table
        match = before = timeline.match()
        with suppress(Exception):  # an earlier position may not fit, and is only for comparing
            before = timeline.match(max(1, timeline.version - 1))
        colors = timeline.module.info.colors
        seats = [
            Seat(number, f"#{colors[number - 1]}", number in match.active, number in match.left)
            for number in range(1, match.setup.players + 1)
        ]
        if teams := match.teams:
            for seat in seats:
                seat.team = format_message(teams.names[teams.number_of(seat.number) - 1])
        seats.append(Seat(SPECTATOR, None, False, False))
        for seat in seats:
            with self._reporting(f"The page of {seat.name} cannot be drawn", problems):
                self._fill(seat, match, before, as_move, user_agent)
        written = bench.game.edges if bench.game else []
        edges = [*written, *observed_edges(written, timeline.steps)]
        stacks = stacks_of(match)
        return {
            "stacks": stacks,
            "waiting": Counter(name for each in stacks.values() for name, _fields in each[1:]),
            "match": match,
            "seats": seats,
            "undo_veto": timeline.undo_veto(),
            "frame_key": self._frame_key(),
            "state": full_state(match, before),
            "diagram": lay_out(timeline.module.rules.states, edges),
        }

    def _fill(self, seat: Seat, match: Match, before: Match, as_move: bool, agent: str) -> None:
        timeline, number = self._bench.table, seat.number or None
        screen = self._screen(seat.number, strict=True)
        seat.classes = root_classes(screen, agent)
        view = earlier = screen.viewer.view(match)
        with suppress(Exception):
            earlier = screen.viewer.view(before)
        seat.view = branches_of(view, earlier)
        offers = match.offers(number)
        seat.moves = branches_of(offers, offers)
        update = None
        if as_move and before is not match:
            with suppress(ViewError):  # then the seat has no drawing that a move could follow
                screen.full(before, [])
            if screen.version:
                update = screen.advance(match, timeline.steps[timeline.version - 1])
        seat.update = (update or screen.full(match, timeline.log(number))) | {
            "version": match.version,
            "prompt": match.prompt(number),
            "status": "finished" if match.finished else "playing",
        }

    def _screen(self, number: int, strict: bool = False) -> Screen:
        bench = self._bench
        names = {seat: f"Player {seat}" for seat in range(1, bench.table.setup.players + 1)}
        module = bench.table.module
        return Screen(module, number or None, bench.language, bench.prefs, names, strict=strict)

    def _frame_key(self) -> str:
        """Changes with whatever a seat's frame takes in only as it loads."""
        bench, module = self._bench, self._bench.table.module
        fixed: list[object] = [bench.language, bench.table.setup.players, module.info.colors]
        if script := game_assets(module).script:  # it may hold on to anything that it has seen
            fixed += [script, bench.prefs, bench.table.setup.to_json()]
        return hashlib.sha256(repr(fixed).encode()).hexdigest()[:12]

    def frame(self, number: int) -> str:
        """One seat's page. It is the site's own markup, and the studio's script drives it."""
        screen = self._screen(number)
        with time_limit():
            table = render_table(screen, self._bench.table.match(), [], asset_url)
        stylesheet = game_assets(screen.viewer.module).stylesheet
        return self._render(
            "seat.html",
            number=number,
            table=table,
            stylesheets=STYLESHEETS,
            game_stylesheet=stylesheet and asset_url(stylesheet),
        )

    def result(self, number: int) -> str:
        match = self._bench.table.match()
        with time_limit():
            screen = self._screen(number)
            return render_result(screen, match, match.result(), match.statistics(), limited=True)
