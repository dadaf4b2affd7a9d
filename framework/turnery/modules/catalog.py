"""Finds games: in the `turnery_games` namespace, by entry point, and in given folders."""

import importlib.util
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from turnery.modules.module import GameModule, ModuleError

NAMESPACE = "turnery_games"
ENTRY_POINTS = "turnery.games"
GAME_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Source:
    name: str
    folder: Path | None
    package: str | None = None

    def load(self, fresh: bool = False) -> GameModule:
        if not GAME_NAME.fullmatch(self.name):
            raise ModuleError(
                f"{self.name!r} cannot name a game: use up to 40 lower-case letters, digits and "
                "underscores, starting with a letter"
            )
        if self.folder is None:
            raise ModuleError(f"the entry point {self.name} names {self.package}, not a package")
        return GameModule(self.name, self.folder, None if fresh else self.package)


def _is_game(folder: Path) -> bool:
    return (folder / "game.py").is_file()


def games_in(folder: Path) -> list[Path]:
    """The folder itself, if it is a game; else the games and `turnery new` projects inside it."""
    folder = folder.resolve()
    if _is_game(folder):
        return [folder]
    inside = (child if _is_game(child) else child / child.name for child in folder.glob("*/"))
    return sorted(filter(_is_game, inside))


def _package_folders(package: str) -> list[Path]:
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return []
    return [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]


def _installed() -> Iterator[_Source]:
    for root in _package_folders(NAMESPACE):
        for folder in games_in(root):
            yield _Source(folder.name, folder, f"{NAMESPACE}.{folder.name}")
    for entry in entry_points(group=ENTRY_POINTS):
        folder_found = next(filter(_is_game, _package_folders(entry.module)), None)
        yield _Source(entry.name, folder_found and folder_found.resolve(), entry.module)


def load_module(name_or_path: str | Path) -> GameModule:
    """The game in that folder, read afresh, or else the installed game of that name."""
    return _find(name_or_path).load()


def game_folder(name_or_path: str | Path) -> Path:
    """Where `load_module` would look, whether or not the game there loads."""
    source = _find(name_or_path)
    return source.folder or source.load().folder


def _find(name_or_path: str | Path) -> _Source:
    path = Path(name_or_path)
    folders = games_in(path) if path.is_dir() else []
    if len(folders) == 1:
        return _Source(folders[0].name, folders[0])
    for source in _installed():
        if source.name == name_or_path:
            return source
    if folders:
        names = ", ".join(folder.name for folder in folders)
        raise ModuleError(f"{path} holds several games ({names}): name one")
    names = ", ".join(sorted({source.name for source in _installed()})) or "none"
    raise ModuleError(
        f"{name_or_path} is neither a folder with a game.py nor an installed game ({names})"
    )


class Catalog:
    """All the games of a site. One that fails to load is listed in `errors` and left out."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self.games: dict[str, GameModule] = {}
        self.errors: dict[str, str] = {}
        self.folders = tuple(map(Path, folders))
        given: list[_Source] = []
        for root in self.folders:
            found = games_in(root)
            if not found:
                log.warning("There is no game in %s: a game is a folder with a game.py", root)
            given += [_Source(game.name, game) for game in found]
        self._sources = {source.name: source for source in (*_installed(), *given)}
        for name in sorted(self._sources):
            self._load(name, fresh=False)

    def reload(self, name: str) -> GameModule | None:
        """Read a game's files again. If that fails, the loaded version stays and None is given."""
        return self._load(name, fresh=True) if name in self._sources else None

    def _load(self, name: str, fresh: bool) -> GameModule | None:
        try:
            module = self.games[name] = self._sources[name].load(fresh)
        except ModuleError as error:
            self.errors[name] = str(error)
            log.error("The game %s does not load: %s", name, error)
            return None
        if not (module.folder / "view.html").is_file():
            log.warning("The game %s has no view.html, so its board cannot be drawn", name)
        self.errors.pop(name, None)
        return module
