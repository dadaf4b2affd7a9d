"""Draws the table as browsers get it, and inspects what comes out."""

import re
from collections.abc import Iterator
from itertools import cycle, zip_longest

from turnery.engine.match import Match, Step
from turnery.engine.notify import visible
from turnery.modules.module import blame
from turnery.studio.check.difference import brief
from turnery.studio.check.findings import Finding
from turnery.studio.check.marks import stray_marks, unmarked_moves
from turnery.studio.check.markup import Markup
from turnery.studio.check.play import Play, viewer_name
from turnery.studio.check.source import Source
from turnery.studio.check.wording import bare_template_words
from turnery.views.assets.files import game_assets
from turnery.views.i18n.translations import LANGUAGES
from turnery.views.render.environment import ViewError
from turnery.views.render.screen import Scene, Screen

_VIEW_ERROR = re.compile(r"(.+?\.html(?::\d+)?): (.*)", re.DOTALL)
_CONTEXT = 20

_ALLOW_FOR_ALL = (
    "Allow for every viewer and moment: `me` is None for a spectator, hidden fields are absent, "
    "and view.args is empty at the end, and in a pause but for its own values."
)


def _failure(error: ViewError, viewer: str) -> Finding:
    located = _VIEW_ERROR.fullmatch(str(error))
    where, cause = located.groups() if located else ("view.html", str(error))
    lacks_a_value = cause.startswith(("UndefinedError", "TypeError"))
    fix = _ALLOW_FOR_ALL if lacks_a_value else "Correct this line, or add what it asks for."
    return Finding("template", where, f"the page fails for {viewer}: {cause}", fix)


def _altered(source: Source, reused: Scene, afresh: Scene, viewer: int | None) -> Finding:
    ours, theirs = ("\n".join(scene.parts + scene.lines) for scene in (reused, afresh))
    pairs = enumerate(zip_longest(ours, theirs))
    start = max(0, next((at for at, (a, b) in pairs if a != b), 0) - _CONTEXT)
    return Finding(
        "reuse",
        str(source.folder / "view.html"),
        f"the page of {viewer_name(viewer)} has {brief(ours[start:])} when parts of earlier pages "
        f"are reused, and {brief(theirs[start:])} when it is drawn afresh",
        "Let the template depend only on its view and on material that never changes. If it "
        "does already, this is a fault in turnery: please report it.",
    )


class PageDetector:
    """For one played game. Languages and preference values take turns from page to page."""

    def __init__(self, source: Source, play: Play) -> None:
        self._source = source
        self._names = {seat: f"<Player {seat}>" for seat in play.viewers if seat}
        self._chance = play.case.chance("pages")
        self._languages = cycle(LANGUAGES)
        self._bare_words = list(bare_template_words(source))

    def __call__(self, source: Source, play: Play, step: Step) -> Iterator[Finding]:
        match, chance = play.load(step.version), self._chance
        viewers = [None, *chance.sample(match.active, len(match.active))[:1]]
        viewers.append(chance.randint(1, play.case.players))
        for viewer in play.viewers if step is play.steps[-1] else dict.fromkeys(viewers):
            prefs = {each.id: chance.choice(each.values).value for each in play.module.preferences}
            language = next(self._languages)
            screen = Screen(play.module, viewer, language, prefs, self._names, strict=True)
            log = visible(step.notifications, viewer)
            try:
                moments = [play.load(step.version, frame["state"]) for frame in step.frames]
                scenes = [screen.scene(paused, []) for paused in moments]
                scene = screen.scene(match, log, is_first=True)
                plain = Screen(
                    play.module, viewer, language, prefs, self._names, strict=True, reuse=False
                )
                plain_scenes = [
                    *(plain.scene(paused, []) for paused in moments),
                    plain.scene(match, log),
                ]
            except ViewError as error:
                if error.__cause__ and ".py:" in (blame(error, source.folder) or ""):
                    raise error.__cause__ from None  # the rules failed, not the template
                settings = f"language {language}" + (f", preferences {prefs}" if prefs else "")
                yield _failure(error, f"{viewer_name(viewer)} ({settings})").at(play, step.version)
                continue
            for reused, afresh in zip([*scenes, scene], plain_scenes, strict=True):
                if reused.parts + reused.lines != afresh.parts + afresh.lines:
                    yield _altered(source, reused, afresh, viewer).at(play, step.version)
            page = Markup("".join(scene.parts + scene.lines))
            for finding in self._inspect(page, match, viewer):
                yield finding.at(play, step.version)

    def _inspect(self, page: Markup, match: Match, viewer: int | None) -> Iterator[Finding]:
        source = self._source
        yield from stray_marks(source, page.marks)
        if viewer:
            yield from unmarked_moves(source, match, viewer, page.marks)
        yield from self._missing_pictures(page)
        if page.open_divs:
            why = "a <div> is never closed" if page.open_divs > 0 else "a </div> closes nothing"
            yield Finding(
                "template",
                str(source.folder / "view.html"),
                f"{why}, which breaks the page around the board",
                "Give each <div> one </div>, in the same branch or loop.",
            )
        shown = " ".join(" ".join(words.split()) for _, words in page.words)
        yield from (finding for words, finding in self._bare_words if words in shown)

    def _missing_pictures(self, page: Markup) -> Iterator[Finding]:
        source, template = self._source, str(self._source.folder / "view.html")
        sprites = {f"sprite-{name}" for name in game_assets(source.module).sprites}
        for name in sorted(page.classes - sprites):
            if name.startswith("sprite-") and not source.find(rf"\.{re.escape(name)}\b", ".css"):
                where = source.find(re.escape(name), ".html") or source.find("sprite-", ".html")
                why = f"the page uses the class {name}, but img/ has no such picture"
                fix = f"Add img/{name.removeprefix('sprite-')}.svg, or correct the name."
                yield Finding("picture", where or template, why, fix)
        for address in page.pictures:
            if not address.startswith("data:"):
                why = f"the picture {address} is not served at that address"
                where = source.find(r"<img\b", ".html") or template
                yield Finding("picture", where, why, "Put it in img/ and draw it with sprite().")
