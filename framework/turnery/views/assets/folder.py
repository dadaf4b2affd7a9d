"""Reads a game's files, and collects what is published and what is wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from turnery.views.assets.asset import Asset, AssetError, fingerprint


class Folder:
    """Files are named from the game's folder, with `/` on every system."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.published: dict[str, Asset] = {}
        self.problems: list[str] = []
        self.losses: list[str] = []
        self._contents: dict[str, bytes] = {}

    def has(self, file: str) -> bool:
        return (self.path / file).exists()

    def listing(self, folder: str) -> list[PurePosixPath]:
        return [PurePosixPath(folder, p.name) for p in sorted(self.path.glob(f"{folder}/[!.]*"))]

    def read(self, file: str) -> bytes:
        path = self.path / file
        try:
            if file not in self._contents:
                # A link could publish the rules, or any file that the server can read.
                if path.resolve() != path:
                    raise AssetError("symbolic links are not followed; put the file itself here")
                self._contents[file] = path.read_bytes()
        except OSError as error:
            raise AssetError(f"cannot be read: {error.strerror}") from None
        except (RuntimeError, ValueError) as error:  # a loop of links; a null in the name
            raise AssetError(f"cannot be read: {error}") from None
        return self._contents[file]

    def read_text(self, file: str) -> str:
        try:
            return self.read(file).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise AssetError("not UTF-8; save the file as UTF-8") from None

    def publish(self, file: str, body: bytes, content_type: str) -> str:
        """Gives the name under which it is served."""
        return self.publish_as(file, fingerprint(body), Asset(body, content_type))

    def publish_as(self, file: str, mark: str, asset: Asset) -> str:
        path = PurePosixPath(file)
        name = f"{re.sub(r'[^A-Za-z0-9_-]', '_', path.stem)}.{mark}{path.suffix.lower()}"
        self.published[name] = asset
        return name

    def report(self, where: str, cause: object, *, is_loss: bool = False) -> None:
        self.problems.append(f"{where}: {cause}")
        if is_loss:
            self.losses.append(self.problems[-1])

    @contextmanager
    def reporting(self, file: str, *, is_loss: bool = True) -> Iterator[None]:
        try:
            yield
        except AssetError as error:
            self.report(file, error, is_loss=is_loss)
        except RecursionError:
            self.report(file, "nested too deeply", is_loss=is_loss)
