"""Finds games: in the `turnery_games` namespace, by entry point, and in given folders."""

import importlib.util
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from turnery.modules.copies import Copies, Copy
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

    def load(self, afresh: bool = False) -> GameModule:
        return GameModule(self.name, self.checked_folder(), self.package, afresh=afresh)

    def checked_folder(self) -> Path:
        if not GAME_NAME.fullmatch(self.name):
            raise ModuleError(
                f"{self.name!r} cannot name a game: use up to 40 lower-case letters, digits and "
                "underscores, starting with a letter"
            )
        if self.folder is None:
            raise ModuleError(f"the entry point {self.name} names {self.package}, not a package")
        return self.folder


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
    folders: dict[str, Path] = {}
    for root in _package_folders(NAMESPACE):
        for folder in games_in(root):
            folders.setdefault(folder.name, folder)  # the first on the path, as `import` takes it
    for name, folder in folders.items():
        yield _Source(name, folder, f"{NAMESPACE}.{name}")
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
    """All the games of a site. One that fails to load is listed in `errors` and left out.

    With `copies`, each game is read from a copy of its folder, so that later edits change nothing.
    """

    def __init__(self, folders: Iterable[Path] = (), copies: Copies | None = None) -> None:
        self.copies = copies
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
            self._read(name, is_first=True)

    def knows(self, name: str) -> bool:
        return name in self._sources

    def package(self, name: str) -> str | None:
        """The name under which a game is installed, if it is."""
        return self._sources[name].package

    def reload(self, name: str) -> GameModule | None:
        """Read a game again, untried. If that fails, the loaded version stays and None is given."""
        return self._read(name, is_first=False) if self.knows(name) else None

    def copy(self, name: str) -> Copy:
        """A copy of the game's folder as it is now. Raises ModuleError."""
        assert self.copies
        try:
            return self.copies.take(self._sources[name].checked_folder())
        except OSError as error:
            raise ModuleError(f"the files of {name} cannot be copied: {error}") from None

    def load(self, name: str, copy: Copy) -> GameModule:
        """The game in a copy, without putting it in service. Raises ModuleError."""
        source = self._sources[name]
        try:
            module = GameModule(name, copy.folder, source.package, afresh=True)
        except ModuleError as error:
            text = str(error).replace(str(copy.folder), str(source.folder))
            raise ModuleError(text) from error.__cause__
        module.copy = copy
        return module

    def put_in_service(self, module: GameModule) -> None:
        if self.copies and module.copy:
            self.copies.put_in_service(module.name, module.copy)
        self.games[module.name] = module
        self.errors.pop(module.name, None)

    def _read(self, name: str, is_first: bool) -> GameModule | None:
        try:
            if self.copies is None:
                module = self._sources[name].load(afresh=not is_first)
            else:
                module = self._first(name) if is_first else self.load(name, self.copy(name))
        except ModuleError as error:
            self.errors[name] = str(error)
            log.error("The game %s does not load: %s", name, error)
            return None
        if not (module.folder / "view.html").is_file():
            log.warning("The game %s has no view.html, so its board cannot be drawn", name)
        if is_first and module.copy:
            self.games[name] = module  # the copy is in service already, unless a newer one is
        else:
            self.put_in_service(module)
        return module

    def _first(self, name: str) -> GameModule:
        """What the server's other workers serve, or else the game's folder as it is now."""
        assert self.copies
        source = self._sources[name]
        source.checked_folder()
        with suppress(ModuleError):
            with self.copies.exclusively():
                if (copy := self.copies.in_service(name)) is None:
                    self.copies.put_in_service(name, copy := self.copy(name))
            return self.load(name, copy)
        module = source.load()
        log.warning("The game %s loads only from its own folder, so edits show at once", name)
        return module
