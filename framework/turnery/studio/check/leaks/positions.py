"""Leaks from a position at rest: views, the status bar, moves, reasons and the page."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from turnery.engine.match import Match
from turnery.engine.position import Saved
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks.changes import Change, rewritten
from turnery.studio.check.leaks.locating import in_position
from turnery.studio.check.leaks.observing import Observation, observe_position, values_in
from turnery.studio.check.leaks.search import Verdict, compare, search
from turnery.studio.check.leaks.world import World, described
from turnery.studio.check.play import viewer_name
from turnery.views.render.board import render_board
from turnery.views.render.environment import ViewError

_RESEED = Change("another seed")
_SHOW_LESS = (
    "Work it out from what this viewer may see. If it is meant to show, wrap it in reveal(...) or "
    "private(..., player); if the field is no secret, mark it Public."
)
_FIXES = {
    "moves": "Offer moves that name a hidden thing by its place, and that do not depend on it. If "
    "that is meant to show, mark the test that decides it: `if reveal(...):`.",
    "page": "Let the template read only its view: keep nothing of a table in the material.",
}


def position_leaks(
    world: World, state: Saved, version: int, viewer: int | None, with_page: bool
) -> Iterator[Finding]:
    play = world.play

    def observe(changes: list[Change]) -> Observation:
        setup = replace(play.setup, seed="another") if _RESEED in changes else play.setup
        match = Match.load(world.rules, setup, rewritten(state, changes), version)
        observation = observe_position(match, viewer)
        if with_page:
            with suppress(ViewError):  # another detector reports it
                board = render_board(play.module, match, viewer)
                page = "\n".join([board.html, *board.scores, *board.panels])
                observation.rest["page"] = page.split()
        return observation

    def trial(changes: list[Change]) -> Verdict:
        return compare(real, observe(changes))

    real = observe([])
    cards, lone = world.state_changes(state, viewer, set(values_in(real.entitled)))
    for changes in (cards, [*lone, _RESEED]):
        found = search(changes, world.tolerant(trial))
        if found and observe([]) == real:  # or it varies by itself, which is another fault
            difference = found[1]
            what = f"what {viewer_name(viewer)} gets" + ("" if state["state"] else " in a pause")
            yield Finding(
                "leak",
                in_position(world.source, play.load(version, state), viewer, difference),
                f"{described(found[0])} changes {what}: {difference}",
                _FIXES.get(difference.path[0], _SHOW_LESS),
                play,
                version,
            )
