"""Imports a game's Python files, wherever its folder is."""

import importlib
import itertools
import sys
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

_copies = itertools.count(1)


class _SourceOnlyLoader(SourceFileLoader):
    """Cached bytecode is dated to the second, so it would miss an edit made right after another."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def import_game_file(folder: Path, package: str | None, name: str = "game") -> ModuleType:
    """Import `name`.py from `package`, or afresh from `folder` as a package of its own."""
    if not (folder / f"{name}.py").is_file():
        raise FileNotFoundError(f"{name}.py is missing")
    if package is None:
        package = f"turnery_game_{next(_copies)}"
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = module_from_spec(spec)
        sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_SourceOnlyLoader, [".py"]))
    return importlib.import_module(f"{package}.{name}")
