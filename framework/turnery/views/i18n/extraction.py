"""Finds the text to translate in Python, templates and configuration files."""

import ast
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, nodes

from turnery.config import ConfigError, GameConfig, StatsConfig, common_stats, load_game_config
from turnery.paths import TEMPLATES
from turnery.views.i18n.translations import (
    MARKERS,
    SITE_FOLDER,
    TranslationError,
    in_context,
    split_context,
)

Text = tuple[str, ...]
"""A text, or a singular and its plural, as `in_context` gives it."""
Texts = dict[Text, list[str]]
"""Each text with the files that use it, in a stable order."""

_MARKERS = MARKERS | {"gettext": MARKERS["_"]}
_NOT_SOURCE = {"tests", "build", "dist", "node_modules", "__pycache__"}
_JINJA = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def game_texts(folder: Path) -> Texts:
    """Everything in a game that people read. Raises TranslationError for a broken file."""
    try:
        config = load_game_config(folder)
    except ConfigError as error:
        raise TranslationError(str(error)) from None
    return _gather([*_in_config(config), *_in_folder(folder, folder)])


def site_texts() -> Texts:
    """Everything that the framework and its pages say."""
    return _gather(
        [
            *_in_folder(SITE_FOLDER, SITE_FOLDER, skip=TEMPLATES),
            *_in_folder(TEMPLATES, TEMPLATES.parent),
            *(("stats/common.json", (text,)) for text in _in_stats(common_stats())),
        ]
    )


def _gather(found: Iterable[tuple[str, Text]]) -> Texts:
    texts: Texts = {}
    for file, text in found:
        has_words = any(map(str.isalpha, split_context(text)[1][0]))
        if has_words and file not in texts.setdefault(text, []):
            texts[text].append(file)
    # gettext keys an entry by its singular, so a text that also has a plural is listed once.
    for text in [text for text in texts if len(text) == 2]:
        texts[text] += [file for file in texts.pop(text[:1], []) if file not in texts[text]]
    return texts


def _in_config(config: GameConfig) -> Iterator[tuple[str, Text]]:
    options, preferences = [], []
    for option in config.options:
        options += [option.name, option.description, option.notdisplayedmessage]
        for value in option.values:
            options += [value.name, value.description, value.tmdisplay]
            options += [test.message for test in option.startcondition.get(value.value, ())]
    for preference in config.preferences:
        preferences += [preference.name, preference.description]
        for choice in preference.values:
            preferences += [choice.name, choice.description]
    by_file = {
        "gameinfos.json": [config.info.name, config.info.tie_breaker_description],
        "gameoptions.json": options,
        "gamepreferences.json": preferences,
        "stats.json": list(_in_stats(config.stats)),
    }
    return ((file, (text,)) for file, texts in by_file.items() for text in texts)


def _in_stats(stats: StatsConfig) -> Iterator[str]:
    for stat in stats.table + stats.player:
        yield stat.name
        yield from stat.labels.values()


def _in_folder(folder: Path, base: Path, skip: Path | None = None) -> Iterator[tuple[str, Text]]:
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(
            name for name in folders if here / name != skip and _is_own(here / name)
        )
        for path in (here / name for name in sorted(files)):
            if path.suffix in (".py", ".html") and not path.name.startswith((".", "test_")):
                file = path.relative_to(base).as_posix()
                yield from ((file, text) for text in _in_file(path))


def _is_own(folder: Path) -> bool:
    """False for tests, tools' folders, virtual environments and other games."""
    if folder.name.startswith(".") or folder.name in _NOT_SOURCE:
        return False
    return not (folder / "pyvenv.cfg").exists() and not any(folder.glob("gameinfos.json*"))


def _in_file(path: Path) -> list[Text]:
    try:
        source = path.read_text(encoding="utf-8-sig")
        return list(_in_python(source) if path.suffix == ".py" else _in_template(source))
    except SyntaxError as error:
        raise TranslationError(f"{path}:{error.lineno}: {error.msg}") from None
    except TemplateSyntaxError as error:
        raise TranslationError(f"{path}:{error.lineno}: {error.message}") from None
    except (OSError, ValueError) as error:
        raise TranslationError(f"{path}: cannot be read: {error}") from None


# Both languages are read from their syntax trees. Babel's own Python scanner loses a marker
# nested in another call, and joins the two sides of `"a" if x else "b"` into one text.


def _in_python(source: str) -> Iterator[Text]:
    def literals(node: ast.expr) -> list[object]:
        if isinstance(node, ast.IfExp):
            return literals(node.body) + literals(node.orelse)
        return [node.value if isinstance(node, ast.Constant) else None]

    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        yield from _marked(name, [literals(argument) for argument in call.args])


def _in_template(source: str) -> Iterator[Text]:
    def literals(node: nodes.Node | None) -> list[object]:
        if isinstance(node, nodes.CondExpr):
            return literals(node.expr1) + literals(node.expr2)
        return [node.value if isinstance(node, nodes.Const) else None]

    for call in _JINJA.parse(source).find_all(nodes.Call):
        name = getattr(call.node, "name", None) or getattr(call.node, "attr", "")
        yield from _marked(name, [literals(argument) for argument in call.args])


def _marked(function: str, arguments: list[list[object]]) -> Iterator[Text]:
    """The texts of one call, given the values that each of its arguments can have."""
    contexts, count = _MARKERS.get(function, (0, 0))
    if len(arguments) < contexts + count:
        return
    # Arguments with several values go in step, and one with a single value goes with them all.
    given = arguments[: contexts + count]
    longest = max(map(len, given), default=0)
    given = [each * longest if len(each) == 1 else each for each in given]
    for values in zip(*given, strict=False):
        texts = tuple(value for value in values if isinstance(value, str))
        if len(texts) == len(values):
            yield in_context(texts[0] if contexts else None, texts[contexts:])
