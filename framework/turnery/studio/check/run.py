"""The order in which the detectors run, and how much of each game they look at."""

from collections.abc import Callable, Iterable, Iterator

from turnery.engine.match import Step
from turnery.modules import GameModule, ModuleError, load_module
from turnery.modules.time_limit import SECONDS, Overdue, time_limit
from turnery.studio.check import declarations, flow, marks, repeatable, stylesheet, wording
from turnery.studio.check.cases import Case
from turnery.studio.check.findings import Finding
from turnery.studio.check.leaks import LeakDetector
from turnery.studio.check.pages import PageDetector
from turnery.studio.check.play import Endless, Play
from turnery.studio.check.source import Source
from turnery.studio.check.unfinished import marked_places, rules_are_unfinished

StepDetector = Callable[[Source, Play, Step], Iterator[Finding]]

_OF_FILES = (
    declarations.config_warnings,
    declarations.undeclared_statistics,
    declarations.undeclared_settings,
    declarations.unread_settings,
    repeatable.outside_chance,
    marks.unsent_actions,
    marks.misnamed_marks,
    wording.bare_python_text,
    wording.bare_helper_text,
    stylesheet.asset_problems,
    stylesheet.damaged_sheets,
    stylesheet.style_traps,
)
_OF_ALL_SETUPS = (
    flow.unreached_states,
    declarations.unset_statistics,
)
_OF_FINISHED_GAMES = (
    declarations.unlabelled_statistics,
    declarations.unexplained_tie_breaker,
    wording.faulty_messages,
)
_MOST_FAILED_GAMES = 3


def load_game(name_or_path: str) -> GameModule:
    """As `load_module`, but a game that never finishes importing is an error too."""
    try:
        with time_limit(SECONDS * 4):
            return load_module(name_or_path)
    except Overdue:
        raise ModuleError(f"{name_or_path}: importing game.py does not end") from None


def check_game(
    module: GameModule, cases: Iterable[Case], *, all_setups: bool = True
) -> list[Finding]:
    """Every distinct finding. Without `all_setups`, nothing is reported as never used."""
    distinct: dict[tuple[str, ...], Finding] = {}
    for finding in _findings(Source(module), cases, all_setups):
        distinct.setdefault(finding.identity, finding)
    return [finding for finding in distinct.values() if not finding.is_waived]


def _findings(source: Source, cases: Iterable[Case], all_setups: bool) -> Iterator[Finding]:
    for read in _OF_FILES:
        yield from read(source)
    yield from marked_places(source)
    if rules_are_unfinished(source):
        return
    finished: list[Play] = []
    failures, repeats = 0, True
    for case in cases:
        play = Play(source.module, case).run()
        found = list(_in_one_game(source, play))
        yield from found
        repeats &= not any(finding.kind == "chance" for finding in found)
        finished += [] if play.failure else [play]
        # These take long, and further games would only find them again.
        if any(each.play and isinstance(each.play.failure, Endless | Overdue) for each in found):
            return
        failures += bool(play.failure)
        if failures == _MOST_FAILED_GAMES:
            break
    if not finished and not failures:
        where = str(source.folder / "gameoptions.json")
        yield Finding("mismatch", where, "no table can start", "Loosen a startcondition.")
    if finished and repeats:
        yield from repeatable.plays_the_same_elsewhere(source, finished)
    covered = all_setups and finished and not failures
    for detect in _OF_FINISHED_GAMES + (_OF_ALL_SETUPS if covered else ()):
        yield from detect(source, finished)


def _in_one_game(source: Source, play: Play) -> Iterator[Finding]:
    yield from flow.failure_of(source, play)
    if not play.steps or isinstance(play.failure, Overdue):
        return
    yield from _sampled(source, play, PageDetector(source, play), 24, "drawing the page")
    yield from _sampled(source, play, wording.unfilled_status, 12, "writing the status bar")
    if not play.failure:
        yield from _sampled(source, play, flow.stand_in_moves, 12, "a stand-in's move")
        yield from _sampled(source, play, flow.bot_moves, 4, "the bot's move")
        deserted = flow.left_by_all(play)
        yield from flow.stand_in_findings(source, play, deserted)
        if not deserted.failure:
            yield from _broken_pages(source, deserted)

    # Each of the rest relies on what comes before it: a game that varies by itself seems to leak.
    unsteady = list(repeatable.plays_the_same_again(source, play))
    yield from _sampled(source, play, repeatable.undo_restores, 16, "undoing a move")
    yield from _sampled(source, play, repeatable.restart_restores, 16, "restarting a turn")
    unsteady = unsteady or list(_sampled(source, play, repeatable.survives_saving, 24, "loading"))
    yield from unsteady or _sampled(source, play, LeakDetector(source, play), 30, "playing")


def _broken_pages(source: Source, deserted: Play) -> Iterator[Finding]:
    for found in _sampled(source, deserted, PageDetector(source, deserted), 10, "drawing the page"):
        if found.kind != "marks":  # a stand-in needs none
            yield found


def _sampled(
    source: Source, play: Play, detect: StepDetector, size: int, doing: str
) -> Iterator[Finding]:
    # Backwards, so that whatever a game keeps outside its state is out of step, as after a restart.
    for step in reversed(play.sample(size, doing)):
        try:
            with time_limit(SECONDS * 4):
                found = list(detect(source, play, step))
        except (Exception, Overdue) as error:
            yield flow.explain(source, play, error, doing, step.version)
            return
        yield from found
