"""Keeps a helper that is newer than a game from changing that game's templates."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes


@lru_cache(maxsize=16)
def parsed(source: str) -> nodes.Template:
    """A template's syntax tree, which its readers share and must not change."""
    return Environment().parse(source)


def called_helpers(helpers: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Those that one of the folder's templates calls without defining them.

    A template's own name hides a helper, but `dice is defined` would still notice one.
    """
    called: set[str] = set()
    for path in folder.rglob("*.html"):
        # A file that cannot be read is reported when the template is drawn.
        with suppress(OSError, UnicodeDecodeError, TemplateSyntaxError):
            source = path.read_text("utf-8-sig")
            if any(name in source for name in helpers):
                called |= _foreign_calls(parsed(source))
    return {name: helper for name, helper in helpers.items() if name in called}


def _foreign_calls(tree: nodes.Template) -> set[str]:
    callees = (call.node for call in tree.find_all(nodes.Call))
    own = {macro.name for macro in tree.find_all(nodes.Macro)}
    for statement in tree.find_all(nodes.FromImport):
        own |= {name if isinstance(name, str) else name[1] for name in statement.names}
    return {callee.name for callee in callees if isinstance(callee, nodes.Name)} - own
