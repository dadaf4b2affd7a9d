"""Private copies of games' folders. A site serves from these, so an edit shows only at a reload."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_NOT_THE_GAMES = (
    ".*",
    "__pycache__",
    "node_modules",
    "*.egg-info",
    "turnery.sqlite3*",
    "secret_key",
)
_SERVED = (".css", ".js", ".woff2", ".woff", ".ttf", ".otf", ".ttc")


@dataclass(frozen=True)
class Copy:
    """Copies of the same files have the same fingerprint, on any machine."""

    folder: Path
    fingerprint: str

    def discard(self) -> None:
        shutil.rmtree(self.folder.parent, ignore_errors=True)


class Copies:
    """The copies that the workers of one `turnery serve` share. `run` names that server."""

    def __init__(self, data: Path, run: str) -> None:
        self.run = run
        self._root = _private_root(data)
        self._folder = self._root / run
        with self.exclusively():
            for other in self._root.iterdir():
                # A worker holds a lock on its server's folder for as long as it lives.
                with suppress(OSError), _locked(other, wait=False):
                    shutil.rmtree(other)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            if not (mark := self._folder / "started").exists():
                mark.touch(0o600)
            self.started = mark.stat().st_mtime
            self._lifetime = ExitStack()
            self._lifetime.enter_context(_locked(self._folder, shared=True))

    def exclusively(self) -> AbstractContextManager[None]:
        """Keeps out other workers that are starting."""
        return _locked(self._root)

    def take(self, origin: Path) -> Copy:
        """Copy a game's folder as it is now. Raises OSError."""
        folder = Path(tempfile.mkdtemp(dir=self._folder)) / origin.name
        try:
            digest = hashlib.sha256(repr(list(self._copy(origin, folder, ()))).encode())
            self._link_neighbours(origin, folder)
        except OSError:
            Copy(folder, "").discard()
            raise
        return Copy(folder, digest.hexdigest())

    def in_service(self, game: str) -> Copy | None:
        """What this server's workers serve, for one that starts later."""
        try:
            folder, fingerprint = json.loads((self._folder / f"{game}.json").read_bytes())
        except FileNotFoundError:
            return None
        return Copy(Path(folder), fingerprint)

    def put_in_service(self, game: str, copy: Copy) -> None:
        with tempfile.NamedTemporaryFile("w", dir=self._folder, delete=False) as draft:
            json.dump([str(copy.folder), copy.fingerprint], draft)
        Path(draft.name).replace(self._folder / f"{game}.json")

    def _copy(self, source: Path, target: Path, above: tuple[Path, ...]) -> Iterator[object]:
        """Yields what the fingerprint is made of."""
        target.mkdir(mode=0o700)
        inside = (*above, source.resolve())
        for path in sorted(source.iterdir()):
            twin = target / path.name
            if any(map(path.match, _NOT_THE_GAMES)) or (not above and path.name == "tests"):
                continue
            name = twin.parts[-len(inside) :]
            is_served = name[0] in ("img", "fonts", "sounds") or path.suffix in _SERVED
            if is_served and path.is_symlink():
                twin.symlink_to(os.path.realpath(path))  # links are never published
            elif path.is_file():
                body = path.read_bytes()
                twin.touch(0o600)
                twin.write_bytes(body)
                yield name, hashlib.sha256(body).digest()
            elif self._is_plain_folder(path) and path.resolve() not in inside:
                yield from self._copy(path, twin, inside)

    def _is_plain_folder(self, path: Path) -> bool:
        """Neither the site's data folder nor a virtual environment."""
        if not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
            return False
        return not ((path / "pyvenv.cfg").exists() or self._root.is_relative_to(path.resolve()))

    def _link_neighbours(self, origin: Path, folder: Path) -> None:
        """A game in a project may read files that lie beside its folder."""
        if origin.parent.name == origin.name:
            for path in origin.parent.glob("[!.]*"):
                if path != origin and (path.is_file() or self._is_plain_folder(path)):
                    (folder.parent / path.name).symlink_to(path)


def _private_root(data: Path) -> Path:
    """In the data folder if there is one, since systems clear old temporary files."""
    root = data.resolve() / "served-games"
    if not (data.is_dir() and os.access(data, os.W_OK)):
        root = Path(tempfile.gettempdir()).resolve() / f"turnery-served-games-{os.getuid()}"
    root.mkdir(mode=0o700, exist_ok=True)
    found = root.lstat()
    if found.st_uid != os.getuid() and not root.is_relative_to(data.resolve()):
        raise PermissionError(f"{root} belongs to another user: remove it, or name a --data folder")
    return root


@contextmanager
def _locked(folder: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    import fcntl  # authors' commands import this file on Windows too

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # under gevent, closing is put off
        os.close(descriptor)
