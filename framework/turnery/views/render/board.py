"""Draws a game's template for one viewer, from nothing but that viewer's view."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from turnery.engine.match import Match
from turnery.engine.text import _
from turnery.engine.view import SharedViews
from turnery.views.i18n.translations import translator
from turnery.views.render.calls import ChangesView
from turnery.views.render.constants import ChangesMaterial
from turnery.views.render.drawn import stripped
from turnery.views.render.environment import GameTemplate, ViewError, game_template
from turnery.views.render.helpers import PlayerNames
from turnery.views.render.memory import Drawings, memory
from turnery.views.render.messages import as_text
from turnery.views.render.regions import call_macro

if TYPE_CHECKING:
    from turnery.modules import GameModule

_T = TypeVar("_T")


@dataclass(slots=True)
class Board:
    """A template's output. `scores` and `panels` are in seat order."""

    html: str
    scores: list[str]
    panels: list[str]
    view: dict[str, Any]
    defined: dict[str, Any]
    """What the template defined at its top level."""

    def script_templates(self) -> dict[str, str]:
        found = {name: value for name, value in self.defined.items() if name.startswith("jstpl_")}
        return {
            name: str(each() if callable(each) else each).strip() for name, each in found.items()
        }


class Viewer:
    """Someone at one table, with their language and preferences.

    Without `reuse`, plain Jinja draws all of every page. The page must be the same either way.
    """

    def __init__(
        self,
        module: GameModule,
        seat: int | None,
        language: str,
        prefs: Mapping[int, int],
        names: Mapping[int, str],
        *,
        reuse: bool = True,
    ) -> None:
        self.module = module
        self.seat = seat
        self.language = language
        self.translator = translator(language, module.folder)
        self.prefs = {each.id: prefs.get(each.id, each.default) for each in module.preferences}
        self.names = {number: as_text(name, self.translator) for number, name in names.items()}
        self._player_name = PlayerNames(self.names)
        self._identities = {
            seat: {"name": name, "color": self.color(seat)} for seat, name in self.names.items()
        }
        self._reuse = reuse
        self._last_page: Drawings = {}

    def color(self, seat: int) -> str:
        return f"#{self.module.info.colors[seat - 1]}"

    def view(self, match: Match, shared: SharedViews | None = None) -> dict[str, Any]:
        view = shared.of(self.seat) if shared else match.view(self.seat)
        for player in view["players"]:
            player |= self._identities[player["seat"]]
        return view

    def draw(
        self, match: Match, use: Callable[[Board], _T], shared: SharedViews | None = None
    ) -> _T:
        """What `use` makes of the board, whose macros it may call.

        Raises whatever the template does: `ViewError.of` says where.
        """
        template = game_template(self.module, self.language, self._reuse)
        environment = template.environment
        self._last_page = memory.start_page(self._last_page)
        if shared and self._reuse and not environment.may_change_views:
            environment.is_view_shared = True
            try:
                return use(self._board(template, match, shared))
            except ChangesView:
                pass
            finally:
                environment.is_view_shared = False
        try:
            return use(self._board(template, match))
        except ChangesMaterial:
            template.copy_material()
        try:
            return use(self._board(template, match))
        except ChangesMaterial as error:
            raise TypeError("a template may not change this part of the material") from error

    def _board(
        self, template: GameTemplate, match: Match, shared: SharedViews | None = None
    ) -> Board:
        view = self.view(match, shared)
        players, first = view["players"], (self.seat or 1) - 1
        html, defined = template.render(
            {
                "view": view,
                "me": players[first] if self.seat else None,
                "seating": players[first:] + players[:first],
                "is_spectator": self.seat is None,
                "moves": match.moves(self.seat) if template.reads_moves else [],
                "prefs": dict(self.prefs),
                "player_name": self._player_name,
            }
        )
        score, panel = defined.get("score"), defined.get("panel")
        scores, panels = [], []
        for each in players:
            scores.append(
                stripped(call_macro(score, each)) if callable(score) else str(each["score"])
            )
        for each in players:
            panels.append(stripped(call_macro(panel, each)) if callable(panel) else "")
        return Board(html, scores, panels, view, defined)


def _as_plain_text(board: Board) -> Board:
    scores, panels = [*map(str, board.scores)], [*map(str, board.panels)]
    return Board(str(board.html), scores, panels, board.view, board.defined)


def render_board(
    module: GameModule,
    match: Match,
    seat: int | None,
    language: str = "en",
    prefs: Mapping[int, int] | None = None,
    names: Mapping[int, str] | None = None,
    *,
    reuse: bool = True,
) -> Board:
    """The board as `seat` sees it. Raises ViewError."""
    seats = range(1, match.setup.players + 1)
    names = names or {number: _("Player {seat}", seat=number) for number in seats}
    try:
        viewer = Viewer(module, seat, language, prefs or {}, names, reuse=reuse)
        return viewer.draw(match, _as_plain_text)
    except Exception as error:
        raise ViewError.of(error, module.folder) from error
