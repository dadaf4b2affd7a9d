"""What one viewer's browser is sent: the whole page once, then only what changes.

The page is a list of texts: two of facts, as JSON, then the status, the board, each player's
score and panel, and each team's score. An update patches each of them.
static/js/table/updates.js reads the updates.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from markupsafe import escape

from turnery.engine.match import Match, Step
from turnery.engine.notify import Notification, visible
from turnery.engine.step import is_own_move
from turnery.engine.text import _, format_message
from turnery.engine.view import SharedViews
from turnery.views.assets.files import game_assets
from turnery.views.render.board import Board, Viewer
from turnery.views.render.environment import ViewError
from turnery.views.render.messages import MessageWriter, as_text
from turnery.views.render.patch import make_patch
from turnery.views.render.shown_scores import ShownScore, read_score, team_score

if TYPE_CHECKING:
    from turnery.modules import GameModule

logger = logging.getLogger(__name__)

_BROKEN = _("This game's board cannot be drawn. The fault has been recorded.")


@dataclass(slots=True)
class Scene:
    """The table at one moment."""

    facts: list[str]
    parts: list[str]
    """The status, the board, a score and a panel for each seat, and a score for each team."""
    lines: list[str]
    """The log's new lines."""
    for_script: dict[str, Any]


class _Showing:
    """What all who watch one step have in common: its pauses' positions, and parts of views."""

    latest: ClassVar[_Showing | None] = None

    def __init__(self, match: Match, step: Step) -> None:
        self._step, self._version = step, match.version
        self._rules, self._setup = match.rules, match.setup
        self.views = SharedViews(match.position)

    @classmethod
    def of(cls, match: Match, step: Step) -> _Showing:
        latest = cls.latest
        if not (
            latest
            and latest._step is step
            and latest._version == match.version
            and latest.views.position is match.position
        ):
            latest = cls.latest = cls(match, step)
        return latest

    @cached_property
    def pauses(self) -> list[tuple[dict[str, Any], Match, SharedViews]]:
        pauses = []
        for frame in self._step.frames:
            paused = Match.load(self._rules, self._setup, frame["state"], self._step.version)
            pauses.append((frame, paused, SharedViews(paused.position)))
        return pauses


class Screen:
    """One per table, seat, language and preferences. All who share it get the same updates."""

    def __init__(
        self,
        module: GameModule,
        seat: int | None,
        language: str,
        prefs: Mapping[int, int],
        names: Mapping[int, str],
        *,
        strict: bool = False,
        reuse: bool = True,
        is_replay: bool = False,
    ) -> None:
        self.viewer = Viewer(module, seat, language, prefs, names, reuse=reuse)
        self.version = 0
        self.fault: ViewError | None = None
        """Why the last drawing failed. With `strict` it is raised instead."""
        self._strict = strict
        self._is_replay = is_replay
        """A replay shows what the seat saw, but asks nothing of its reader."""
        self._writer = MessageWriter(self.viewer.translator, self.viewer.names)
        assets = game_assets(module)
        self.assets = " ".join(
            [assets.stylesheet or "", assets.script or "", *assets.sounds.values()]
        )
        """Changes with the game's files, so that an open page can tell that it has old ones."""
        self._sounds = assets.sounds
        self._has_script = assets.script is not None
        self._page: list[str] = []
        self._actions: dict[str, Any] = {}
        self._unworded: dict[str, Any] = {}
        self._standing: list[dict[str, Any]] = []

    def full(self, match: Match, log: Iterable[Notification]) -> dict[str, Any]:
        """Everything that a page needs. `log` is already filtered for this seat."""
        log = list(log)
        scene = self._draw(match, log, is_first=True)
        self.version, self._page = match.version, scene.facts + scene.parts
        update = {"full": True, "page": [*map(str, self._page)], "lines": scene.lines}
        update |= scene.for_script | _own_moves(log)
        # For a page that polls, and had the version before.
        self._add_sounds(update, [each for each in log if each.get("version") == match.version])
        self._add_offers(update, match)
        self._add_standing(update, match, is_first=True)
        return update | {"actions": dict(self._actions), "assets": self.assets}

    def advance(self, match: Match, step: Step) -> dict[str, Any]:
        """What `step`, which `match` has just taken, changes on the page."""
        follows = step.version == self.version + 1 and bool(self._page)
        showing, pauses, told = _Showing.of(match, step), [], 0
        for frame, paused, views in showing.pauses if follows and step.frames else ():
            pause = self._change(paused, views, step.notifications[told : frame["after"]], follows)
            pauses.append(pause | {"seconds": frame["seconds"]})
            told = frame["after"]
        update = self._change(match, showing.views, step.notifications[told:], follows)
        if pauses:
            update["pauses"] = pauses
        if is_own_move(step.kind, step.seat, self.viewer.seat):
            update["own"] = True
        self._add_offers(update, match)
        self._add_standing(update, match)
        self.version = step.version
        return update

    def _change(
        self, match: Match, views: SharedViews, sent: list[Notification], follows: bool
    ) -> dict[str, Any]:
        news = visible(sent, self.viewer.seat)
        scene = self._draw(match, news, views=views)
        page, change = scene.facts + scene.parts, scene.for_script
        if follows:
            change["patch"] = [*map(make_patch, self._page, page)]
        else:
            change["page"] = [*map(str, page)]
        self._page = page
        if scene.lines:
            change["lines"] = scene.lines
        self._add_sounds(change, news)
        if self._has_script and news:
            change["events"] = [[each["type"], each["args"]] for each in news]
        return change

    def scene(self, match: Match, log: Iterable[Notification], is_first: bool = False) -> Scene:
        """Draw the table. This leaves no trace on what later updates are compared with."""
        scene = self._draw(match, log, is_first)
        scene.parts = [*map(str, scene.parts)]
        return scene

    def _draw(
        self,
        match: Match,
        log: Iterable[Notification],
        is_first: bool = False,
        views: SharedViews | None = None,
    ) -> Scene:
        self.fault = None
        try:
            log = list(log)
            return self.viewer.draw(
                match, lambda board: self._scene(board, match, log, is_first), views
            )
        except Exception as error:
            self.fault = ViewError.of(error, self.viewer.module.folder)
            if self._strict:
                raise self.fault from error
            logger.error("cannot draw %s: %s", self.viewer.module.name, self.fault)
        notice = escape(as_text(_BROKEN, self.viewer.translator))
        board = f'<p class="t-broken">{notice}</p>'
        facts = _facts(match, self.viewer.seat, {"players": [], "progression": 0})
        teams = len(match.teams.seats) if match.teams else 0
        return Scene(facts, ["", board, *[""] * (2 * match.setup.players + teams)], [], {})

    def _scene(self, board: Board, match: Match, log: list[Notification], is_first: bool) -> Scene:
        viewer, write = self.viewer, self._writer.html
        drawers = board.defined
        description = match.description(None if self._is_replay else viewer.seat)
        lines = [write(each["message"], drawers, each["args"]) for each in log if each["message"]]
        # A pause has no description, so it tells what has just happened.
        status = write(description, drawers) if description else lines[-1] if lines else ""
        parts = [status, board.html]
        for score, panel in zip(board.scores, board.panels, strict=True):
            parts += score, panel
        if teams := match.teams:
            scores = [ShownScore(player["score"]) for player in board.view["players"]]
            if "score" in drawers:
                scores = [*map(read_score, map(str, board.scores), (int(s.value) for s in scores))]
            parts += [escape(team_score(scores[s - 1] for s in team)) for team in teams.seats]
        for_script: dict[str, Any] = {"view": board.view} if self._has_script else {}
        if self._has_script and is_first:
            for_script |= {"templates": board.script_templates(), "prefs": viewer.prefs}
        board.defined.clear()  # macros refer back to it, and collecting such cycles is costly
        return Scene(_facts(match, viewer.seat, board.view), parts, [*map(str, lines)], for_script)

    def _add_sounds(self, update: dict[str, Any], news: list[Notification]) -> None:
        if self._sounds and (heard := self._sounds.keys() & {each["type"] for each in news}):
            update["sounds"] = sorted(heard)

    def _add_standing(self, update: dict[str, Any], match: Match, is_first: bool = False) -> None:
        """The seat's own standing answers, when they are new."""
        seat = self.viewer.seat
        if seat is None or self._is_replay or not match.rules.reactions:
            return
        answers = [] if match.finished or seat in match.left else match.standing_answers(seat)
        if is_first or answers != self._standing:
            self._standing, translator = answers, self.viewer.translator
            update["standing"] = [
                each | {"title": format_message(each["title"], translator)} for each in answers
            ]

    def _add_offers(self, update: dict[str, Any], match: Match) -> None:
        """Each legal move as a row of values, and each action's settings when they are new."""
        actions = match.actions(self.viewer.seat)
        if not actions or self._is_replay:
            return
        offers = update["offers"] = {name: [] for name in actions}
        for offer in match.offers(self.viewer.seat):
            offers[offer["action"]].append(list(offer["args"].values()))
        for name, action in actions.items():
            if self._unworded.get(name) == action:
                continue
            self._unworded[name], action = action, dict(action)
            if action["label"]:
                action["label"] = format_message(action["label"], self.viewer.translator)
            if takes_players := action.pop("players"):
                action["names"] = dict.fromkeys(takes_players, self.viewer.names)
            for param, labels in action.pop("value_labels").items():
                action.setdefault("names", {})[param] = {
                    value: format_message(label, self.viewer.translator)
                    for value, label in labels.items()
                }
            if self._actions.get(name) != action:
                self._actions[name] = update.setdefault("actions", {})[name] = action


def _own_moves(log: list[Notification]) -> dict[str, Any]:
    """The viewer's last move, how many lines had been written by then, and which were theirs."""
    version = max((each["version"] for each in log if each.get("own")), default=None)
    if version is None:
        return {}
    worded = [each for each in log if each["message"]]
    seen = sum(each["version"] <= version for each in worded)
    lines = [index for index, each in enumerate(worded) if each["own"]]
    return {"own": {"version": version, "seen": seen, "lines": lines}}


def _facts(match: Match, seat: int | None, view: dict[str, Any]) -> list[str]:
    """What changes at every move, and what seldom does. JSON, made by hand for speed."""
    left, out = [], []
    for player in view["players"]:
        if player["zombie"] and not player["eliminated"]:
            left.append(player["seat"])
        if player["eliminated"]:
            out.append(player["seat"])
    undo = match.can_undo(seat) + match.restart_goes_further(seat)  # which implies an undo
    return [
        f"[{list(match.active)},{view['progression']},{undo}]",
        f'["{match.state_name(seat)}",{left},{out}]',
    ]
