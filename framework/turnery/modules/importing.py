"""Imports a game's Python files, wherever its folder is."""

import builtins
import importlib
import itertools
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_numbers = itertools.count(1)
_installed_names: dict[str, str | None] = {}
"""For each package that `fresh_package` made, the installed package that it stands for."""


def import_game_file(folder: Path, package: str, name: str = "game") -> ModuleType:
    """Import `name`.py from `package`, whose files are in `folder`."""
    if not (folder / f"{name}.py").is_file():
        raise FileNotFoundError(f"{name}.py is missing")
    return importlib.import_module(f"{package}.{name}")


def fresh_package(folder: Path, installed: str | None = None) -> str:
    """Make `folder` a package that shares no module with an earlier one, and give its name."""
    parent = (installed or "").rpartition(".")[0]
    package = f"{parent}.turnery_game_{next(_numbers)}".lstrip(".")
    if parent:
        importlib.import_module(parent)
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    for path in [path for path in list(sys.path_importer_cache) if path.startswith(str(folder))]:
        del sys.path_importer_cache[path]  # it remembers which files there were
    _installed_names[package] = installed
    spec, first = ModuleSpec(package, None, is_package=True), folder / "__init__.py"
    if installed and first.is_file():
        loader = _Loader(package, str(first), package)
        spec = spec_from_file_location(package, first, loader=loader) or spec
    spec.submodule_search_locations = [str(folder)]
    module = sys.modules[package] = module_from_spec(spec)
    if isinstance(spec.loader, _Loader):
        spec.loader.exec_module(module)
    return package


class _Loader(SourceFileLoader):
    """Loads a file of a fresh package."""

    def __init__(self, name: str, path: str, package: str) -> None:
        super().__init__(name, path)
        self._package = package

    def get_code(self, fullname: str) -> CodeType:
        """Cached bytecode is dated to the second, so it would miss the second of two edits."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        if _installed_names[self._package]:
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        super().exec_module(module)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """`from kites.cards import DECK` must not pair these files with the installed ones."""
        installed = _installed_names[self._package] or ""
        is_own = not level and f"{name}.".startswith(f"{installed}.")
        if is_own and (fromlist or "." not in installed):
            name = self._package + name.removeprefix(installed)
        return builtins.__import__(name, globals, locals, fromlist, level)


class _Finder:
    """Gives `_Loader` the files of fresh packages, at any depth."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        package = name
        while package and package not in _installed_names:
            package = package.rpartition(".")[0]
        spec = PathFinder.find_spec(name, path) if package else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, package)
        return spec
