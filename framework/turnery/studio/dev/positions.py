"""The records that a game's project keeps in tests/records/."""

import json
import re
from pathlib import Path

from turnery.modules.records import Record, RecordError
from turnery.studio.dev.errors import StudioError

_NAME = re.compile(r"\w[\w-]{0,59}")


class SavedPositions:
    """`folder` is None if there is no tests/records/ in the game's folder or beside it."""

    def __init__(self, game_folder: Path) -> None:
        places = (base / "tests" / "records" for base in (game_folder, game_folder.parent))
        self.folder = next(filter(Path.is_dir, places), None)

    def _files(self) -> dict[str, Path]:
        return {path.stem: path for path in self.folder.glob("*.json")} if self.folder else {}

    def names(self) -> list[str]:
        return sorted(self._files())

    def read(self, name: str) -> Record:
        try:
            return Record.read(self._files()[name])
        except KeyError:
            raise StudioError(f"there is no record named {name}") from None
        except RecordError as error:
            raise StudioError(str(error)) from None

    def write(self, name: str, record: Record) -> None:
        """Never replaces a file, which may be the only copy of a bug report."""
        if self.folder is None:
            raise StudioError("this game has no tests/records/ folder")
        if not _NAME.fullmatch(name):
            raise StudioError("a name is up to 60 letters, digits, dashes and underscores")
        try:
            with (self.folder / f"{name}.json").open("x", encoding="utf-8") as file:
                json.dump(record.to_json(), file)
        except OSError as error:
            raise StudioError(f"cannot write {name}.json: {error.strerror}") from None
