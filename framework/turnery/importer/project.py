"""Finds a BGA game in a folder, and the files that make it up."""

import re
from collections import Counter
from functools import cached_property
from os.path import relpath
from pathlib import Path

from turnery.importer.files import Place, decode, files_under, is_own_file
from turnery.importer.notes import RECODED, Notes
from turnery.importer.php.codebase import Codebase, Declaration, PhpClass
from turnery.importer.php.syntax import last_name, source

_SIGNS = re.compile(
    r"(gameinfos|gameoptions|stats|states|material)\.inc\.php|gameinfos\.jsonc?|.+\.game\.php"
)
_NEW_GAME_FILE = ("modules", "php", "Game.php")


class BgaProject:
    """The game in `folder`. Its PHP may use any file under `top`."""

    def __init__(self, folder: Path, top: Path | None = None) -> None:
        self.folder = folder
        self.codebase = Codebase(folder, top)
        self.notes = Notes()

    def place(self, path: Path, line: int = 0) -> Place:
        return Place(Path(relpath(path, self.folder)).as_posix(), line)

    def find(self, *patterns: str) -> Path | None:
        """The first file that matches, from the game's folder."""
        found = (path for pattern in patterns for path in sorted(self.folder.glob(pattern)))
        own = (path for path in found if is_own_file(path, self.codebase.top))
        return next((path for path in own if not path.name.startswith(".")), None)

    def read(self, path: Path) -> str:
        try:
            text, is_recoded = decode(path.read_bytes())
        except OSError as error:
            self.notes.lose(self.place(path), f"unreadable file: {error.strerror}")
            return ""
        if is_recoded:
            self.notes.assume(self.place(path), RECODED)
        return text

    @cached_property
    def name(self) -> str:
        """BGA's short name for the game, which its files bear. Empty if nothing tells it."""
        if path := self.find("*.game.php", "*.view.php", "*.action.php"):
            return re.sub(r"[^\w-]", "", path.name.partition(".")[0])
        return last_name(self.game.file.namespace).lower() if self.game else ""

    @cached_property
    def game(self) -> PhpClass | None:
        """The class that has the rules."""
        path = self.find("/".join(_NEW_GAME_FILE), "*.game.php")
        found = self.classes_in(path)
        return max(
            found,
            key=lambda each: (each.base_name.endswith("Table"), len(each.members)),
            default=None,
        )

    def classes_in(self, path: Path | None) -> list[PhpClass]:
        file = self.codebase.file(path) if path else None
        return [each for each in self.codebase.classes if each.file is file] if file else []

    @cached_property
    def checking_methods(self) -> dict[str, Declaration]:
        """By action, the first method that passes it to `checkAction`."""
        found: dict[str, Declaration] = {}
        for member in self.game.members.values() if self.game else ():
            for name in re.findall(
                r"""check(?:Possible)?Action\(\s*['"](\w+)""", source(member.node)
            ):
                found.setdefault(name, member)
        return found

    def method(self, name: str) -> Declaration | None:
        """The game's method, or else the only one of that name in the project."""
        if found := self.game and self.game.method(name):
            return found
        own = (each for each in self.codebase.classes if not self.codebase.remoteness(each.file))
        others = set(filter(None, (each.method(name) for each in own if not each.base_name)))
        return others.pop() if len(others) == 1 else None


def find_project(top: Path, wanted: str) -> BgaProject | None:
    """The game in or under `top`. Of several, one named `wanted`, or else the most complete."""
    signs: Counter[Path] = Counter()
    for path in files_under(top):
        if _SIGNS.fullmatch(path.name):
            is_ours = path.suffix != ".php" and path.with_name("game.py").exists()
            signs[path.parent] += not is_ours
        elif path.relative_to(top).parts[-3:] == _NEW_GAME_FILE:
            signs[path.parents[2]] += 1

    def rank(folder: Path) -> tuple[bool, bool, int, int]:
        is_whole = signs[folder] > 1
        is_wanted = wanted.replace("_", "") == re.sub(r"[\W_]", "", folder.name.lower())
        return is_whole and folder == top, is_whole and is_wanted, signs[folder], -len(folder.parts)

    if not (folders := sorted(+signs, key=rank, reverse=True)):
        return None
    project = BgaProject(folders[0], top)
    for other in folders[1:]:
        if signs[other] > 1:
            text = "this folder also looks like a game; to import that one, name its folder"
            project.notes.assume(project.place(other), text)
    return project
