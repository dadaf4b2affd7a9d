"""A game's files, and ways to point at a line in them."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from turnery.modules import GameModule

_NOT_THE_GAME = {"tests", "build", "dist", "node_modules", "__pycache__"}


class Source:
    """The text of a game's own files: not its tests, nor tools that lie in its folder."""

    def __init__(self, module: GameModule) -> None:
        self.module = module
        self.folder = module.folder
        self.files = {
            path: path.read_text(encoding="utf-8-sig", errors="replace")
            for path in _own_files(self.folder)
        }

    def texts(self, *suffixes: str) -> dict[Path, str]:
        return {path: text for path, text in self.files.items() if path.suffix in suffixes}

    @cached_property
    def python(self) -> dict[Path, list[ast.AST]]:
        """The syntax nodes of each file that the game imports."""
        return {
            path: list(ast.walk(ast.parse(text)))
            for path, text in self.texts(".py").items()
            if self._imported(path)
        }

    @cached_property
    def constants(self) -> dict[str, int]:
        """The whole numbers that the game's modules define at their top level."""
        return {
            name: value
            for path in self.python
            for name, value in vars(self._imported(path)).items()
            if type(value) is int
        }

    def _imported(self, path: Path) -> ModuleType | None:
        parts = path.relative_to(self.folder).with_suffix("").parts
        name = ".".join([self.module.code.__package__ or "", *parts]).removesuffix(".__init__")
        return sys.modules.get(name)

    def calls(self) -> Iterator[tuple[str, str, ast.Call]]:
        """Each call in the Python files: where it is, its dotted name, and its node."""
        for path, nodes in self.python.items():
            for node in nodes:
                if isinstance(node, ast.Call):
                    yield f"{path}:{node.lineno}", ast.unparse(node.func), node

    def find(self, pattern: str, *suffixes: str) -> str | None:
        """`FILE:LINE` of the first match in files with these endings."""
        for path, text in self.files.items():
            if path.name.endswith(suffixes) and (match := re.search(pattern, text)):
                return f"{path}:{text.count(chr(10), 0, match.start()) + 1}"
        return None

    def find_string(self, value: object, *suffixes: str) -> str | None:
        """The first place where `value` stands in quotes."""
        return self.find(f"[\"']{re.escape(str(value))}[\"']", *suffixes)

    def definition(self, thing: Any) -> str:
        """Where the game defines a class, method or property; game.py, if it does not."""
        rules = str(self.folder / "game.py")
        if isinstance(thing, type):
            return self.find(rf"\bclass {thing.__name__}\b", ".py") or rules
        code = getattr(getattr(thing, "fget", thing), "__code__", None)
        if code and Path(code.co_filename).is_relative_to(self.folder):
            return f"{code.co_filename}:{code.co_firstlineno}"
        return rules

    def state(self, name: str, method: str | None = None) -> str:
        """Where a state, or a method of it, is defined."""
        state = self.module.rules.states.get(name)
        where = self.definition(getattr(state, method, None) if method else state)
        return self.definition(state) if where.endswith(".py") else where

    def place_named(self, message: str, state: str) -> str:
        """The engine's own errors have no line in the game, but they name a state or a field."""
        for word in re.split(r"[\s:,]+", message):
            owner, _, member = word.partition(".")
            if owner in self.module.rules.states:
                return self.state(owner, member or None)
            if member.isidentifier() and (where := self.find(rf"\b{member}\s*[:=]", ".py")):
                return where
        return self.state(state)


def _own_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "test_")) or path.name in _NOT_THE_GAME:
            continue
        if path.is_dir():
            is_foreign = (path / "pyvenv.cfg").exists() or (path / "game.py").exists()
            if not is_foreign and not path.is_symlink():
                yield from _own_files(path)
        elif path.suffix in (".py", ".html", ".css", ".js", ".jsonc") or (
            path.suffix == ".json" and path.name.startswith(("game", "stats"))
        ):
            yield path
