"""One game: its folder, its classes and its configuration."""

import random
import secrets
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from turnery.bots.hooks import Hooks
from turnery.bots.player import Bots, Question
from turnery.config import ConfigError, load_game_config, resolve_options
from turnery.engine.errors import RulesError
from turnery.engine.game import Game, generic_argument
from turnery.engine.player import Player
from turnery.engine.setup import Rules, Setup
from turnery.modules.copies import Copy
from turnery.modules.importing import fresh_package, import_game_file
from turnery.modules.material import as_in_views


class ModuleError(Exception):
    """A game cannot be found or loaded. The text names the file, and the line if there is one."""


class GameModule:
    """A loaded game. To pick up changed files, load a new one.

    `package` is the name under which it is installed. With `afresh`, or without a package, its
    Python files are read from `folder`, whatever was imported before.
    """

    copy: Copy | None = None
    """On a site, `folder` is a private copy of the game's."""

    def __init__(
        self, name: str, folder: Path, package: str | None = None, *, afresh: bool = False
    ) -> None:
        self.name = name
        self.folder = folder
        self.package = package
        try:
            config = load_game_config(folder)
            self.info, self.stats = config.info, config.stats
            self.options, self.preferences = config.options, config.preferences
            self.warnings = config.warnings + _misnamed_files(folder) + _php_files(folder)
            if afresh or package is None:
                package = fresh_package(folder, package)
            self.code = import_game_file(folder, package)
            if (folder / "states.py").is_file():
                # If only setup_new_game imported it, no stored table would load after a restart.
                import_game_file(folder, package, "states")
            self.rules = self._rules(_game_class(self.code))
            self.bots = Bots(self.rules, self._hooks(package))
            self.bot = self.bots.hooks.choose_move
        except ConfigError as error:
            raise ModuleError(str(error)) from error
        except (Exception, SystemExit) as error:
            where = blame(error, folder) or folder / "game.py"
            cause = f"{type(error).__name__}: {error}"
            if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").is_file():
                cause += f". Import your own files with a dot: `from .{error.name} import ...`"
            raise ModuleError(f"{where}: {cause}") from error
        self.material: Mapping[str, Any] = as_in_views(self.rules.game.material)

    def _rules(self, game: type[Game[Any]]) -> Rules:
        scopes = {"table": self.stats.table, "player": self.stats.player}
        return Rules(
            game,
            {scope: {s.key: (s.id, s.type) for s in stats} for scope, stats in scopes.items()},
            is_coop=self.info.is_coop,
            coop_options=frozenset(
                (option.id, value.value)
                for option in self.options
                for value in option.values
                if value.is_coop
            ),
            losers_not_ranked=self.info.losers_not_ranked,
        )

    def _hooks(self, package: str) -> Hooks:
        if not (self.folder / "bot.py").is_file():
            return Hooks()
        return Hooks.of(import_game_file(self.folder, package, "bot"))

    def new_setup(
        self, players: int, options: Mapping[int, int] | None = None, seed: str | int | None = None
    ) -> Setup:
        """The constants of a new table. Options that are left out take their defaults."""
        if players not in self.info.players:
            counts = ", ".join(map(str, self.info.players))
            raise ValueError(f"{self.name} is for {counts} players, not {players}")
        resolved = resolve_options(self.options, players, options or {}, self.info.languages)
        secret = secrets.token_hex(16) if seed is None else str(seed)
        return Setup(players, resolved.effective | resolved.settings, secret, self.rules.stat_keys)

    def choose_move(
        self, view: dict[str, Any], moves: list[dict[str, Any]], chance: random.Random
    ) -> dict[str, Any]:
        """The move of the game's own bot, or a random one."""
        return self.bots.answer("own", Question(view, moves), chance)

    def __repr__(self) -> str:
        return f"GameModule({self.name!r})"


def _game_class(code: ModuleType) -> type[Game[Any]]:
    found = {
        value
        for value in vars(code).values()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    leaves = [kind for kind in found if found.isdisjoint(kind.__subclasses__())]
    if len(leaves) != 1:
        raise RulesError(f"game.py must have one subclass of Game, but has {len(leaves)}")
    game = leaves[0]
    if generic_argument(game, Player) is None:
        for name, value in vars(code).items():
            if isinstance(value, type) and issubclass(value, Player) and value is not Player:
                raise RulesError(f"name your player class: `class {game.__name__}(Game[{name}])`")
    return game


def _misnamed_files(folder: Path) -> list[str]:
    """BGA names a game's stylesheet and script after the game."""
    return [
        f"{stray.name}: (file): not read: name it {wanted}"
        for pattern, wanted in (("*.css", "style.css"), ("*.js", "game.js"))
        if not (folder / wanted).is_file()
        for stray in sorted(folder.glob(pattern))
    ]


def _php_files(folder: Path) -> list[str]:
    return [
        f"{path.name}: (file): not read: `turnery import FOLDER NAME` converts it to "
        f"{made}, in a new project"
        for kind in ("gameinfos", "stats", "gameoptions", "gamepreferences", "states")
        for made in ["classes" if kind == "states" else f"{kind}.json"]
        if (path := folder / f"{kind}.inc.php").is_file()
    ]


def blame(error: BaseException, folder: Path) -> str | None:
    """`file:line` of the innermost place within `folder` that `error` or its cause came through."""
    if error.__cause__ and (cause := blame(error.__cause__, folder)):
        return cause
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(folder):
            return f"{frame.filename}:{frame.lineno}"
    return None
