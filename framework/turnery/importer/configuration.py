"""gameinfos, stats, options and preferences: from PHP arrays or JSON to files that load."""

import json
import re
from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from turnery.config import ConfigError
from turnery.config.errors import report
from turnery.config.files import Content, read_content
from turnery.config.node import Node
from turnery.config.syntax import Numeral, parse
from turnery.importer.files import Place
from turnery.importer.php.reader import Reader
from turnery.importer.php.values import MOST_ITEMS, Array, Unknown
from turnery.importer.project import BgaProject

PHP_SUFFIX = ".inc.php"
_VARIABLES = {
    "gameinfos": "$gameinfos",
    "stats": "$stats_type",
    "gameoptions": "$game_options",
    "gamepreferences": "$game_preferences",
}
# Where an array's keys mean something, even if they happen to be 0, 1, 2; and where they never do.
_KEYED = re.compile(r"|-?\d+\.(values|startcondition)|value_labels(\.-?\d+)?")
_LISTED = re.compile(
    r"players|player_colors|-?\d+\.(displaycondition|startcondition\.-?\d+)(\.\d+\.value)?"
)
_DEEPEST = 30
_HEADER = re.compile(r"^[ *]*(\w[^\n]{0,60}?) implementation ?:", re.MULTILINE)


def load_php_file(path: Path) -> tuple[Content, list[str]]:
    """As `config.load_file`, for an .inc.php file."""
    kind, project = path.name.removesuffix(PHP_SUFFIX), BgaProject(path.resolve().parent)

    def worded(place: Place, cause: str) -> str:
        file = str(path.parent / place.file)
        return report(file, f"line {place.line}" if place.line else "(file)", cause)

    if kind not in _VARIABLES:
        cause = "unknown file name; expected gameinfos, stats or gameoptions, ending in .inc.php"
        raise ConfigError(worded(Place(path.name), cause))
    if not (file := project.codebase.file(path)):
        raise ConfigError(worded(Place(path.name), "unreadable file"))
    if file.syntax_error:
        raise ConfigError(worded(file.syntax_error, "invalid PHP"))
    data, notes = _from_php(project, path, kind), project.notes
    if data is None and not notes.lost and kind != "gameinfos" and "$game_" in file.text:
        data = {}  # it has only preferences
    if data is None:
        notes.lose(Place(path.name), f"missing: nothing here sets {_VARIABLES[kind]}")
        raise ConfigError(worded(notes.lost[0].place, notes.lost[0].text))
    if kind == "gameinfos":
        _add_title(project, data, path, "")
    try:
        content, warnings = read_content(kind, _encoded(data), str(path))
    except ConfigError as error:
        root = next((n for n in notes.lost if f" {'.'.join(error.path)} is " in n.text), None)
        raise ConfigError(worded(root.place, root.text)) if root else error from None
    return content, [
        worded(each.place, each.text) for each in notes.lost + notes.assumed
    ] + warnings


def convert_configuration(project: BgaProject, title: str) -> dict[str, dict[str, Any]]:
    """By kind, the content of each file. Whatever would keep one from loading is noted as lost."""
    files = {}
    for kind in _VARIABLES:
        path, data = _source_of(project, kind)
        if kind == "gameinfos":
            _add_title(project, data, path, title)
        _mend(project, kind, data, project.place(path))
        if data or kind != "gamepreferences":
            files[kind] = data
    return files


def _source_of(project: BgaProject, kind: str) -> tuple[Path, dict[str, Any]]:
    """As on BGA, a JSON file comes before the PHP."""
    shares_file = ["gameoptions" + PHP_SUFFIX] if kind == "gamepreferences" else []
    php = project.find(kind + PHP_SUFFIX, *shares_file)
    path = project.find(f"{kind}.jsonc", f"{kind}.json")
    if path and (data := _from_json(project, path)):
        if php and _VARIABLES[kind] in project.read(php):
            text = f"its {_VARIABLES[kind]} is not read, because {path.name} is there too"
            project.notes.assume(project.place(php), text)
        return path, data
    if php and (data := _from_php(project, php, kind)):
        if path:
            project.notes.assume(project.place(php), f"it is read because {path.name} has nothing")
        return php, data
    return php or path or project.folder / (kind + PHP_SUFFIX), {}


def _from_json(project: BgaProject, path: Path) -> dict[str, Any] | None:
    if not (text := project.read(path)).strip():
        return None
    try:
        root = Node.root(parse(text.encode(), path.name), path.name)
        return {key: child.value for key, child in root.entries().items()}
    except ConfigError as error:
        cause = str(error).removeprefix(f"{path.name}: ")
        project.notes.lose(project.place(path), f"{cause}; the file is left out")
        return None


def _from_php(project: BgaProject, path: Path, kind: str) -> dict[str, Any] | None:
    if not (file := project.codebase.file(path)):
        project.notes.lose(project.place(path), "unreadable file")
        return None
    reader = Reader(project.codebase)
    variables = reader.variables_of(file, project.game)
    project.notes.take_from(reader)
    returned = variables["return"] if path.name.startswith(kind) else None
    value = variables.get(_VARIABLES[kind], returned)
    if isinstance(value, Unknown):
        project.notes.unread(value, f"{_VARIABLES[kind]} is left out")
    if not isinstance(value, Array):
        return None
    try:
        data: dict[str, Any] = _as_json(project, value, (), count())
    except OverflowError:
        project.notes.lose(project.place(path), f"{_VARIABLES[kind]} is too large; it is left out")
        return None
    return data


def _as_json(project: BgaProject, array: Array, path: tuple[str, ...], seen: Iterator[int]) -> Any:
    entries: dict[str, Any] = {}
    for key, value in array.items():
        if next(seen) > MOST_ITEMS or len(path) > _DEEPEST:
            raise OverflowError
        here = (*path, str(key))
        if isinstance(key, Unknown):
            project.notes.unread(key, f"an entry of {'.'.join(path) or 'the file'} is left out")
        elif isinstance(value, Unknown):
            project.notes.unread(value, f"{'.'.join(here)} is left out")
        elif isinstance(value, Array):
            entries[str(key)] = _as_json(project, value, here, seen)
        elif isinstance(value, str | int | float | None):
            entries[str(key)] = value
        else:
            project.notes.lose(array.place or Place(""), f"{'.'.join(here)} is an object; left out")
    dotted = ".".join(path)
    is_list = array.is_list or (_LISTED.fullmatch(dotted) and str not in map(type, array))
    return list(entries.values()) if is_list and not _KEYED.fullmatch(dotted) else entries


def _add_title(project: BgaProject, infos: dict[str, Any], path: Path, otherwise: str) -> None:
    """Older projects keep their title on BGA's site."""
    if infos.get("game_name"):
        return
    headed = filter(None, (project.find(path.name), project.find("*.game.php")))
    found = (match[1] for each in headed if (match := _HEADER.search(project.read(each))))
    if title := next(found, project.name.capitalize() or otherwise):
        others = {key: value for key, value in infos.items() if key != "game_name"}
        infos.clear()
        infos.update({"game_name": title} | others)
        project.notes.assume(project.place(path), f'game_name is missing; "{title}" is used')


def _mend(project: BgaProject, kind: str, data: dict[str, Any], place: Place) -> None:
    """Take out the least that makes it load."""
    while True:
        try:
            read_content(kind, _encoded(data), kind)
            return
        except ConfigError as error:
            path, cause = error.path, str(error).removeprefix(f"{kind}: ")
        if not path:
            data.clear()
            project.notes.lose(place, f"{cause}; the file is left out")
        elif kind == "gameinfos" and path[0] in ("players", "game_name"):
            data[path[0]] = [2] if path[0] == "players" else "Untitled"
            project.notes.lose(place, f"{cause}; {json.dumps(data[path[0]])} stands in for it")
        elif path[-1] == "name" and len(path) > 1:
            _holder(data, path)["name"] = path[-2]
            project.notes.lose(place, f'{cause}; "{path[-2]}" stands in for it')
        else:
            holder = _holder(data, path)
            if isinstance(holder, dict) and (path[-1] not in holder or path[-1] == "id"):
                path = path[:-1]
                holder = _holder(data, path)
            gone = _encoded(holder.pop(int(path[-1]) if isinstance(holder, list) else path[-1]))
            project.notes.lose(place, f"{cause}; left out {'.'.join(path)}: {gone.decode()[:200]}")


def _holder(data: Any, path: tuple[str, ...]) -> Any:
    for key, following in pairwise(path):
        slot = int(key) if isinstance(data, list) else key
        if data[slot] == [] and not following.isdecimal():
            data[slot] = {}  # PHP's empty map
        data = data[slot]
    return data


def _encoded(data: Any) -> bytes:
    return json.dumps(data, ensure_ascii=False, default=_number).encode(errors="replace")


def _number(numeral: Numeral) -> float | str:
    number = float(numeral.text)
    return number if abs(number) < 1e300 else numeral.text


def json_text(data: Any, indent: str = "") -> str:
    """Indented, with each short list or object on one line."""
    flat, inner = _encoded(data).decode(), indent + "  "
    if not data or not isinstance(data, dict | list) or (indent and len(flat + indent) <= 84):
        return flat
    if isinstance(data, list):
        return "[\n" + ",\n".join(inner + json_text(each, inner) for each in data) + f"\n{indent}]"
    lines = (f"{inner}{json_text(key)}: {json_text(value, inner)}" for key, value in data.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
