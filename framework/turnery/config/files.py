"""Finds and loads configuration files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

from turnery.config.errors import ConfigError, report
from turnery.config.gameinfos import GameInfos, read_gameinfos
from turnery.config.node import Node
from turnery.config.options import Option, read_options
from turnery.config.preferences import Preference, read_preferences
from turnery.config.stats import StatsConfig, read_stats
from turnery.config.syntax import parse
from turnery.paths import STATS

T = TypeVar("T")
Content = GameInfos | StatsConfig | tuple[Option, ...] | tuple[Preference, ...]

_EXTENSIONS = (".jsonc", ".json")  # in order of preference
_READERS: dict[str, Callable[[Node], Content]] = {
    "gameinfos": read_gameinfos,
    "stats": read_stats,
    "gameoptions": read_options,
    "gamepreferences": read_preferences,
}


@dataclass(frozen=True)
class GameConfig:
    """A game's four files. Each warning reads `FILE: WHERE: CAUSE`."""

    info: GameInfos
    stats: StatsConfig = field(default_factory=StatsConfig)
    options: tuple[Option, ...] = ()
    preferences: tuple[Preference, ...] = ()
    warnings: list[str] = field(default_factory=list)


def load_file(path: Path) -> tuple[Content, list[str]]:
    """One file's content and warnings. Its base name gives its kind."""
    if path.stem not in _READERS or path.suffix not in _EXTENSIONS:
        cause = f"unknown file name; expected {', '.join(_READERS)}, ending in .json or .jsonc"
        raise ConfigError(report(str(path), "(file)", cause))
    root = _open(path)
    return _READERS[path.stem](root), root.warnings


def read_content(kind: str, data: bytes, file: str) -> tuple[Content, list[str]]:
    """As `load_file`, for JSON that is in no file yet."""
    root = Node.root(parse(data, file), file)
    return _READERS[kind](root), root.warnings


def load_game_config(folder: Path | str) -> GameConfig:
    """The configuration in a game's folder, where only gameinfos is required."""
    warnings: list[str] = []

    def load(kind: str, read: Callable[[Node], T]) -> T | None:
        paths = [Path(folder, kind + extension) for extension in _EXTENSIONS]
        found = [path for path in paths if path.exists()]
        if not found:
            return None
        if len(found) > 1:
            cause = f"ignored, because {found[0].name} is there too"
            warnings.append(report(str(found[1]), "(file)", cause))
        root = _open(found[0])
        content = read(root)
        warnings.extend(root.warnings)
        return content

    info = load("gameinfos", read_gameinfos)
    if info is None:
        file = str(Path(folder, "gameinfos.json"))
        cause = "missing: every game needs this file"
        if Path(folder, "gameinfos.inc.php").exists():
            cause += ". gameinfos.inc.php is not read: `turnery import FOLDER NAME` converts it"
        raise ConfigError(report(file, "(file)", cause))
    return GameConfig(
        info=info,
        stats=load("stats", read_stats) or StatsConfig(),
        options=load("gameoptions", read_options) or (),
        preferences=load("gamepreferences", read_preferences) or (),
        warnings=warnings,
    )


@cache
def common_stats() -> StatsConfig:
    """The statistics that the site keeps for every game. Their ids are below 10."""
    return read_stats(_open(STATS / "common.json"))


def _open(path: Path) -> Node:
    try:
        data = path.read_bytes()
    except OSError as error:
        cause = f"unreadable file: {error.strerror}"
        raise ConfigError(report(str(path), "(file)", cause)) from None
    return Node.root(parse(data, str(path)), str(path))
