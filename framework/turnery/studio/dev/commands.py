"""What the page may ask of the workbench. Each command is a function of it and a JSON object."""

import json
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from turnery.engine.errors import Refusal
from turnery.engine.text import format_message
from turnery.modules.records import Record, RecordError
from turnery.studio.dev.errors import StudioError
from turnery.studio.dev.positions import SavedPositions
from turnery.studio.dev.timeline import Timeline
from turnery.studio.dev.workbench import Workbench
from turnery.views.i18n.translations import LANGUAGES, translator

T = TypeVar("T")
Body = dict[str, Any]

THEMES = ("system", "light", "dark")


def _field(body: Body, name: str, kind: type[T]) -> T:
    value = body.get(name)
    if not isinstance(value, kind):
        raise StudioError(f"{name} must be of the type {kind.__name__}")
    return value


def _number(body: Body, name: str) -> int:
    """Forms send their numbers as text."""
    try:
        return int(str(body.get(name)))
    except ValueError:
        raise StudioError(f"{name} must be a whole number") from None


def _choices(body: Body) -> dict[int, int]:
    """The fields that are named by the id of an option or preference."""
    return {int(key): _number(body, key) for key in body if key.isdecimal()}


def _act(bench: Workbench, body: Body) -> None:
    action = _field(body, "action", str)
    bench.table.act(_number(body, "seat"), action, body.get("args"), body.get("prompt"))


def _undo(bench: Workbench, body: Body) -> None:
    bench.table.undo(_number(body, "seat"))


def _restart(bench: Workbench, body: Body) -> None:
    bench.table.restart(_number(body, "seat"))


def _standing(bench: Workbench, body: Body) -> None:
    state, answer = _field(body, "state", str), _field(body, "answer", str)
    bench.table.set_standing(_number(body, "seat"), state, answer)


def _leave(bench: Workbench, body: Body) -> None:
    bench.table.leave(_number(body, "seat"))


def _go(bench: Workbench, body: Body) -> None:
    bench.table.go(_number(body, "version"))
    bench.mend()
    bench.table.retry_crashes()


def _step(bench: Workbench, body: Body) -> None:
    wanted = bench.table.version + _number(body, "by")
    _go(bench, {"version": max(1, min(len(bench.table.steps), wanted))})


def _play(bench: Workbench, body: Body) -> None:
    moves = _number(body, "moves") if "moves" in body else None
    bench.table.play(moves, bench.chance, by_bot=body.get("by") == "bot")


def _debug(bench: Workbench, body: Body) -> None:
    bench.table.debug(_field(body, "$action", str), body)


def _replay(bench: Workbench, _body: Body) -> None:
    bench.replay()


def _start(bench: Workbench, body: Body) -> None:
    players, options = _number(body, "players"), _choices(body)
    seed = _field(body, "seed", str).strip() or str(secrets.randbelow(1_000_000))
    bench.open(lambda module: Timeline.start(module, players, options, seed))
    if any(bench.table.setup.options[key] != value for key, value in options.items()):
        bench.notice = "An option that the lobby would hide at this table has its default."


def _save(bench: Workbench, body: Body) -> None:
    name = _field(body, "name", str)
    SavedPositions(bench.folder).write(name, bench.record())
    bench.notice = f"Saved as tests/records/{name}.json, which the game's tests replay."
    if bench.record().crashes:
        bench.notice += " They fail for as long as what crashed here does."


def _open(bench: Workbench, body: Body) -> None:
    if "name" in body:
        record = SavedPositions(bench.folder).read(_field(body, "name", str))
    else:
        try:
            record = Record.from_json(json.loads(_field(body, "text", str)))
        except (ValueError, RecursionError):
            raise StudioError("that file is not a table record: it is not JSON") from None
        except RecordError as error:
            raise StudioError(str(error)) from None
    bench.open(lambda module: Timeline.open(module, record))


def _display(bench: Workbench, body: Body) -> None:
    language, theme = _field(body, "language", str), _field(body, "theme", str)
    if language not in LANGUAGES or theme not in THEMES:
        raise StudioError("there is no such language or theme")
    bench.language, bench.theme, bench.prefs = language, theme, _choices(body)


COMMANDS: dict[str, tuple[Callable[[Workbench, Body], None], str]] = {
    "act": (_act, "The move failed, so it was not made"),
    "undo": (_undo, "The move could not be taken back"),
    "restart": (_restart, "The turn could not be restarted"),
    "standing": (_standing, "The reaction failed"),
    "leave": (_leave, "The stand-in's move failed"),
    "go": (_go, "The game fails at this step"),
    "step": (_step, "The game fails at this step"),
    "play": (_play, "The next move failed, so play stopped here"),
    "debug": (_debug, "The debug action failed"),
    "replay": (_replay, "The moves cannot all be played again"),
    "start": (_start, "The game cannot be set up"),
    "save": (_save, "The position cannot be saved"),
    "open": (_open, "The recorded table fails"),
    "display": (_display, "The display cannot be changed"),
}
"""Each with the title of the problem that the page shows if the game's code fails."""


def carry_out(bench: Workbench, name: str, body: Body) -> Body:
    """Answers as the site's sockets do: with the table's version, or with an error."""
    command, failure = COMMANDS[name]
    try:
        with bench.changing(failure):
            command(bench, body)
    except Refusal as refusal:
        reason = format_message(refusal.message, translator(bench.language, bench.folder))
        return {"error": {"code": refusal.code, "message": reason}}
    except StudioError as error:
        return {"error": {"code": "studio", "message": str(error)}}
    if bench.problem:
        return {"error": {"code": "fault", "message": str(bench.problem)}}
    return {"version": bench.timeline.version if bench.timeline else 0}
