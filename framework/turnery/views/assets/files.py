"""The files of a game that browsers may fetch, under names that change with their content."""

from __future__ import annotations

import hashlib
import json
import logging
import posixpath
import re
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from turnery.views.assets.css import CssError
from turnery.views.assets.pictures import PICTURE_TYPES, PictureError, parse_svg, read_raster
from turnery.views.assets.sounds import SOUND_TYPES, UNPLAYED, SoundError, check_sound
from turnery.views.assets.sprites import Grid, SpriteSheet
from turnery.views.assets.stylesheet import GameStylesheet, root_selector

if TYPE_CHECKING:
    from turnery.modules import GameModule

log = logging.getLogger(__name__)

_GRIDS_FILE = "img/sprites.json"
_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["']\./)([\w.-]+)\.js(?=["'])""")


@dataclass(frozen=True)
class Asset:
    """One file, ready to send."""

    body: bytes
    content_type: str


@dataclass(frozen=True)
class GameAssets:
    """`stylesheet`, `script` and `box` are keys of `files`, as is each notification's sound.

    What could not be used is left out, and each of `problems` reads `FILE[:LINE]: CAUSE`.
    """

    files: dict[str, Asset]
    stylesheet: str | None
    script: str | None
    box: str | None
    sprites: tuple[str, ...]
    problems: tuple[str, ...]
    sounds: dict[str, str]


_built: dict[tuple[int, bool], GameAssets] = {}


def game_assets(module: GameModule, minify: bool = True) -> GameAssets:
    """The module's assets, built once; a reloaded game is a new module."""
    key = (id(module), minify)
    if key not in _built:
        values = [value for preference in module.preferences for value in preference.values]
        html_classes = [name for value in values for name in value.css_pref.split()]
        _built[key] = build_assets(module.name, module.folder, html_classes, minify=minify)
        weakref.finalize(module, _built.pop, key, None)
        for problem in _built[key].problems:
            log.warning("%s: %s", module.name, problem)
    return _built[key]


def build_assets(
    game: str, folder: Path, html_classes: Collection[str] = (), *, minify: bool = True
) -> GameAssets:
    """Build from the folder as it is now. `html_classes` are those that preferences set."""
    builder = _Builder(folder.resolve())
    sheet, box = builder.pictures()
    stylesheet = builder.stylesheet(game, sheet, html_classes, minify)
    script, sounds = builder.script(), builder.sounds()
    problems = tuple(builder.problems)
    return GameAssets(builder.files, stylesheet, script, box, sheet.names, problems, sounds)


class _Unusable(Exception):
    pass


class _Builder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, Asset] = {}
        self.problems: list[str] = []

    def pictures(self) -> tuple[SpriteSheet, str | None]:
        sheet, box, grids = SpriteSheet(), None, {}
        if (self.folder / _GRIDS_FILE).exists():
            with self._reporting(_GRIDS_FILE):
                grids = _read_grids(self._read(_GRIDS_FILE))
        for path in sorted(self.folder.glob("img/[!.]*")):
            if path.suffix.lower() not in PICTURE_TYPES:
                continue
            file, is_svg = f"img/{path.name}", path.suffix.lower() == ".svg"
            with self._reporting(file):
                if path.name in grids:
                    sheet.add_grid(grids.pop(path.name), self._read(file), is_svg=is_svg)
                elif path.stem == "box":
                    box = self._publish_picture(file)
                else:
                    sheet.add(path.stem, self._read(file), is_svg=is_svg)
        self.problems += [f"{_GRIDS_FILE}: there is no picture img/{name}" for name in grids]
        return sheet, box

    def stylesheet(
        self, game: str, sheet: SpriteSheet, html_classes: Collection[str], minify: bool
    ) -> str | None:
        rules = []
        if sheet.names:
            url = self._publish("sprites.svg", sheet.svg(), PICTURE_TYPES[".svg"])
            rules += sheet.css(root_selector(game), url)
        if (self.folder / "style.css").exists():
            rewriter = GameStylesheet(game, html_classes, self._address, minify=minify)
            with self._reporting("style.css"):
                rules.append(rewriter.stylesheet(self._read_text("style.css")))
            self.problems += [f"style.css:{line}: {cause}" for line, cause in rewriter.problems]
        if not rules:
            return None
        text = ("" if minify else "\n").join(rules)
        return self._publish("style.css", text.encode(), "text/css; charset=utf-8")

    def script(self) -> str | None:
        sources: dict[str, str] = {}
        wanted = ["game"] if (self.folder / "game.js").exists() else []
        for stem in wanted:
            with self._reporting(f"{stem}.js"):
                sources[stem] = self._read_text(f"{stem}.js")
                imported = {match[2] for match in _IMPORT.finditer(sources[stem])}
                wanted += sorted(imported.difference(wanted))
        # One fingerprint for all, since modules may import each other in a circle.
        mark = _fingerprint(json.dumps(sources).encode())
        for stem, source in sources.items():
            body = _IMPORT.sub(rf"\1\2.{mark}.js", source).encode()
            self.files[f"{stem}.{mark}.js"] = Asset(body, "text/javascript; charset=utf-8")
        return f"game.{mark}.js" if sources else None

    def sounds(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for path in sorted(self.folder.glob("sounds/[!.]*")):
            file, suffix = f"sounds/{path.name}", path.suffix.lower()
            if suffix not in SOUND_TYPES and suffix not in UNPLAYED:
                continue
            with self._reporting(file):
                check_sound(data := self._read(file), suffix)
                if path.stem in names:
                    raise _Unusable(f'there is already a sound for "{path.stem}"')
                names[path.stem] = self._publish(file, data, SOUND_TYPES[suffix])
        return names

    def _address(self, url: str) -> str:
        if url.startswith(("#", "data:")):
            return url
        path, mark, fragment = url.partition("#")
        file = posixpath.normpath(unquote(path.partition("?")[0]))
        if not file.startswith("img/") or Path(file).suffix.lower() not in PICTURE_TYPES:
            raise CssError(f"url({url}): only SVG, PNG, JPEG and WebP files in img/ are served")
        try:
            return self._publish_picture(file) + mark + fragment
        except (_Unusable, PictureError) as error:
            raise CssError(f"url({url}): {error}") from None

    def _publish_picture(self, file: str) -> str:
        data, suffix = self._read(file), Path(file).suffix.lower()
        if suffix == ".svg":
            parse_svg(data)
        else:
            read_raster(data)
        return self._publish(file, data, PICTURE_TYPES[suffix])

    def _publish(self, file: str, body: bytes, content_type: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", Path(file).stem)
        name = f"{stem}.{_fingerprint(body)}{Path(file).suffix.lower()}"
        self.files[name] = Asset(body, content_type)
        return name

    def _read(self, file: str) -> bytes:
        path = self.folder / file
        try:
            # A link could publish the rules, or any file that the server can read.
            if path.resolve() != path:
                raise _Unusable("symbolic links are not followed; put the file itself here")
            return path.read_bytes()
        except OSError as error:
            raise _Unusable(f"cannot be read: {error.strerror}") from None
        except (RuntimeError, ValueError) as error:  # a loop of links; a null in the name
            raise _Unusable(f"cannot be read: {error}") from None

    def _read_text(self, file: str) -> str:
        try:
            return self._read(file).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise _Unusable("not UTF-8; save the file as UTF-8") from None

    @contextmanager
    def _reporting(self, file: str) -> Iterator[None]:
        try:
            yield
        except (_Unusable, PictureError, SoundError) as error:
            self.problems.append(f"{file}: {error}")
        except RecursionError:
            self.problems.append(f"{file}: nested too deeply")


def _fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]


def _read_grids(data: bytes) -> dict[str, Grid]:
    try:
        grids = json.loads(data)
    except ValueError as error:
        raise _Unusable(f"invalid JSON: {error}") from None
    if not isinstance(grids, dict):
        raise _Unusable('expected an object such as {"cards.png": [["ace", "two"]]}')
    for file, rows in grids.items():
        if not (rows and isinstance(rows, list) and all(r and isinstance(r, list) for r in rows)):
            raise _Unusable(f"{file}: expected a list of rows, each a list of names")
        if any(len(row) != len(rows[0]) for row in rows):
            raise _Unusable(f"{file}: rows differ in length; write null for an empty cell")
        if not all(isinstance(name, str | None) for row in rows for name in row):
            raise _Unusable(f"{file}: expected each cell to be a name or null")
    return grids
