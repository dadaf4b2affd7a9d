"""Draws a game's template for one viewer, from nothing but that viewer's view."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from turnery.engine.match import Match
from turnery.engine.text import _
from turnery.views.i18n.translations import translator
from turnery.views.render.environment import ViewError, game_template
from turnery.views.render.helpers import PlayerNames
from turnery.views.render.messages import Drawers, as_text

if TYPE_CHECKING:
    from turnery.modules import GameModule


@dataclass(slots=True)
class Board:
    """A template's output. `scores` and `panels` are in seat order."""

    html: str
    scores: list[str]
    panels: list[str]
    view: dict[str, Any]
    defined: dict[str, Any]
    """What the template defined at its top level."""

    @property
    def drawers(self) -> Drawers:
        return {name[4:]: macro for name, macro in self.defined.items() if name[:4] == "log_"}

    def script_templates(self) -> dict[str, str]:
        found = {name: value for name, value in self.defined.items() if name.startswith("jstpl_")}
        return {
            name: str(each() if callable(each) else each).strip() for name, each in found.items()
        }


class Viewer:
    """Someone at one table, with their language and preferences."""

    def __init__(
        self,
        module: GameModule,
        seat: int | None,
        language: str,
        prefs: Mapping[int, int],
        names: Mapping[int, str],
    ) -> None:
        self.module = module
        self.seat = seat
        self.language = language
        self.translator = translator(language, module.folder)
        self.prefs = {each.id: prefs.get(each.id, each.default) for each in module.preferences}
        self.names = {number: as_text(name, self.translator) for number, name in names.items()}
        self._player_name = PlayerNames(self.names)

    def color(self, seat: int) -> str:
        return f"#{self.module.info.colors[seat - 1]}"

    def view(self, match: Match) -> dict[str, Any]:
        view = match.view(self.seat)
        for player in view["players"]:
            player["name"] = self.names[player["seat"]]
            player["color"] = self.color(player["seat"])
        return view

    def draw(self, match: Match) -> Board:
        """Raises whatever the template does: `ViewError.of` says where."""
        template, view = game_template(self.module, self.language), self.view(match)
        players, first = view["players"], (self.seat or 1) - 1
        html, defined = template.render(
            {
                "view": view,
                "me": players[first] if self.seat else None,
                "seating": players[first:] + players[:first],
                "is_spectator": self.seat is None,
                "moves": match.moves(self.seat) if template.reads_moves else [],
                "prefs": self.prefs,
                "player_name": self._player_name,
            }
        )
        score, panel = defined.get("score"), defined.get("panel")
        scores = [score(each) if callable(score) else str(each["score"]) for each in players]
        panels = [str.strip(panel(each)) if callable(panel) else "" for each in players]
        return Board(html, list(map(str.strip, scores)), panels, view, defined)


def render_board(
    module: GameModule,
    match: Match,
    seat: int | None,
    language: str = "en",
    prefs: Mapping[int, int] | None = None,
    names: Mapping[int, str] | None = None,
) -> Board:
    """The board as `seat` sees it. Raises ViewError."""
    seats = range(1, match.setup.players + 1)
    names = names or {number: _("Player {seat}", seat=number) for number in seats}
    try:
        return Viewer(module, seat, language, prefs or {}, names).draw(match)
    except Exception as error:
        raise ViewError.of(error, module.folder) from error
