"""Whether the seed and the stored state decide everything: chance, saving and undo."""

import ast
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match, Step
from turnery.studio.check.difference import first_difference
from turnery.studio.check.findings import Finding
from turnery.studio.check.play import Play, viewer_name
from turnery.studio.check.replaying import first_departure
from turnery.studio.check.source import Source

_OUTSIDE_CHANCE = (
    *("random.", "secrets.", "uuid.uuid1", "uuid.uuid4", "os.urandom", "numpy.random."),
    *("time.time", "time.monotonic", "time.perf_counter"),
    *("datetime.datetime.now", "datetime.datetime.today", "datetime.date.today"),
)
_USE_RANDOM = "Take all chance from self.random."
_USE_FIELDS = (
    "Keep all that changes in declared fields: not in a global, a class attribute or a cache."
)
_GAMES_ELSEWHERE = 4
_SECONDS_ELSEWHERE = 300


def outside_chance(source: Source) -> Iterator[Finding]:
    """Calls to Python's own chance or clock. A bot may use them: its moves are recorded."""
    for path, nodes in source.python.items():
        imported = dict(_imported_names(nodes)) if path.name != "bot.py" else {}
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            first, dot, rest = ast.unparse(call.func).partition(".")
            name = imported.get(first, "") + dot + rest
            if name.startswith(_OUTSIDE_CHANCE) and not _is_parameter(first, call, nodes):
                why = f"{name}() does not follow the table's seed, so a game cannot be replayed"
                yield Finding("chance", f"{path}:{call.lineno}", why, _USE_RANDOM)


def _imported_names(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((each.asname or each.name, package + each.name) for each in node.names)


def _is_parameter(name: str, call: ast.Call, nodes: list[ast.AST]) -> bool:
    return any(
        node.lineno <= call.lineno <= (node.end_lineno or 0)
        and name in [each.arg for each in node.args.args + node.args.kwonlyargs]
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    )


def where_of(source: Source, play: Play, step: Step) -> str:
    """The method that a step began in."""
    if not step.action:
        return source.definition(play.module.rules.game.setup_new_game)
    state = play.load(step.version - 1).state_name(step.seat)
    return source.state(state, f"act_{step.action}")


def _departure(source: Source, play: Play, found: tuple[int, str], when: str, fix: str) -> Finding:
    step = play.steps[found[0] - 1]
    why = f"with the same seed and moves {when}, {play.attempt(step)} {found[1]}"
    return Finding("chance", where_of(source, play, step), why, fix, play, step.version)


def plays_the_same_again(source: Source, play: Play) -> Iterator[Finding]:
    if found := first_departure(play.module, play.setup, play.steps):
        fix = f"{_USE_RANDOM} Keep nothing in a global or a class attribute: tables share those."
        yield _departure(source, play, found, "a second time", fix)


def plays_the_same_elsewhere(source: Source, plays: list[Play]) -> Iterator[Finding]:
    """Each process orders a set of strings in its own way, so only another process can tell."""
    plays = plays[:_GAMES_ELSEWHERE]
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    game = [source.module.name, str(source.folder), str(source.module.code.__package__)]
    done = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.replay_process", *game],
        input=json.dumps([play.record().to_json() for play in plays]),
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONIOENCODING": "utf-8:replace"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS_ELSEWHERE,
        check=False,
    )
    if done.returncode:
        why = "the game fails in a fresh process: " + done.stderr.strip().rpartition("\n")[2]
        fix = "Have game.py import all that it needs."
        yield Finding("crash", str(source.folder / "game.py"), why, fix)
        return
    for play, found in zip(plays, json.loads(done.stdout), strict=True):
        if found:
            fix = "Sort a set before you loop over it or draw from it, and do not use hash()."
            yield _departure(source, play, found, "in another process", fix)


def _pictures(play: Play, match: Match) -> dict[str, Any]:
    return {
        viewer_name(seat): {"view": match.view(seat), "moves": match.offers(seat)}
        for seat in play.viewers
    }


def survives_saving(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    """A move must do the same after a restart, and looking at a table must not change it."""
    attempt = play.attempt(step)
    stored = json.loads(json.dumps(play.state_at(attempt.version)))
    problem, fix = None, _USE_FIELDS
    where = where_of(source, play, step)
    try:
        live, again = play.redo(attempt, stored)
    except (Refusal, GameFault) as error:
        problem = f"once the table is saved and loaded, {attempt} fails: {error}"
    else:
        loaded = play.load(step.version, json.loads(json.dumps(again.state)))
        shown = _pictures(play, loaded)
        if changed := first_difference(again.state, loaded.position.save()):
            problem = f"merely looking at the table after {attempt} changes {changed}"
            fix = "Properties, get_args and possible_moves must change nothing and draw no chance."
            where = source.state(loaded.state_name())
        elif changed := first_difference(step.to_json(), again.to_json()):
            problem = f"saving and loading the table before {attempt} changes {changed}"
        elif changed := first_difference(_pictures(play, live), shown):
            problem = f"saving and loading the table after {attempt} changes {changed}"
    if problem:
        yield Finding("saving", where, problem, fix, play, step.version)


def undo_restores(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    if "undo" in step.state:
        match = play.load(step.version - 1)
        before = _pictures(play, match)
        match.act(step.seat, step.action, step.args)
        match.undo(step.seat, play.state_at)
        if changed := first_difference(before, _pictures(play, match)):
            why = f"making and undoing {play.attempt(step)} changes {changed}"
            where = where_of(source, play, step)
            yield Finding("undo", where, why, _USE_FIELDS, play, step.version)


def restart_restores(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    """A restart may take back only moves that could each be undone."""
    if "began" not in step.state or not (match := play.load(step.version)).can_restart(step.seat):
        return
    began, where = step.state["began"], where_of(source, play, step)
    match.restart(step.seat, play.state_at)
    final = [each for each in play.steps[began : step.version] if "undo" not in each.state]
    if final:
        why = f"restarting the turn takes back {play.attempt(final[0])}, which is final"
        fix = "Call self.game.undo_savepoint() in that action."
        yield Finding("undo", where, why, fix, play, step.version)
    elif changed := first_difference(_pictures(play, play.load(began)), _pictures(play, match)):
        why = f"restarting the turn after {play.attempt(step)} changes {changed}"
        yield Finding("undo", where, why, _USE_FIELDS, play, step.version)
