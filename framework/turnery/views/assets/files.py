"""The files of a game that browsers may fetch, under names that change with their content."""

from __future__ import annotations

import json
import logging
import posixpath
import re
import weakref
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from turnery.views.assets.asset import Asset, AssetError, fingerprint
from turnery.views.assets.bga_page import BgaPage
from turnery.views.assets.css import CssError
from turnery.views.assets.folder import Folder
from turnery.views.assets.fonts import FONT_SUFFIXES, font_type
from turnery.views.assets.pictures import PICTURE_SUFFIXES, Pictures
from turnery.views.assets.sounds import SOUND_TYPES, UNPLAYED, check_sound
from turnery.views.assets.sprites import CSS_TYPE, sprite_rules
from turnery.views.assets.stylesheet import GameStylesheet, root_selector

if TYPE_CHECKING:
    from turnery.modules import GameModule

log = logging.getLogger(__name__)

_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["']\./)([\w.-]+)\.js(?=["'])""")
_OUTSIDE = re.compile(r"^[/.]|/\.|[\\:]")  # or hidden; the last two are for Windows
_OTHER_SITE = re.compile(r"(?:https?:)?//", re.IGNORECASE)


@dataclass(frozen=True)
class GameAssets:
    """`stylesheet`, `script` and `box` are keys of `files`, as is each notification's sound.

    What could not be used is left out, and each of `problems` reads `FILE[:LINE]: CAUSE`.
    `losses` are those of them that cost a whole picture, stylesheet or script.
    """

    files: dict[str, Asset]
    stylesheet: str | None
    script: str | None
    box: str | None
    sprites: tuple[str, ...]
    problems: tuple[str, ...]
    losses: tuple[str, ...]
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
    game: str, path: Path, html_classes: Collection[str] = (), *, minify: bool = True
) -> GameAssets:
    """Build from the folder as it is now. `html_classes` are those that preferences set.

    No picture is decoded: the cells of a sheet are cut when the first is wanted.
    """
    folder = Folder(path)
    pictures = Pictures(folder)
    pictures.find_sprites()
    rules = sprite_rules(pictures.sprites, root_selector(game), folder)
    scripts = _read_scripts(folder)
    if folder.has("style.css"):
        bga = BgaPage([*_templates(folder), *scripts.values()])
        addresses = _Addresses(folder, pictures)
        rewriter = GameStylesheet(game, html_classes, addresses, bga=bga, minify=minify)
        with folder.reporting("style.css"):
            rules.append(rewriter.stylesheet(folder.read_text("style.css")))
        for line, cause in sorted(dict.fromkeys(rewriter.problems), key=lambda each: each[0]):
            folder.report(f"style.css:{line}", cause)
    pictures.report_unused()
    css = ("" if minify else "\n").join(rules).encode()
    return GameAssets(
        files=folder.published,
        stylesheet=folder.publish("style.css", css, CSS_TYPE) if rules else None,
        script=_publish_scripts(folder, scripts),
        box=pictures.box,
        sprites=tuple(pictures.sprites),
        sounds=_publish_sounds(folder),
        problems=tuple(folder.problems),
        losses=tuple(folder.losses),
    )


class _Addresses:
    """Maps a url() of the stylesheet to where its file is served. Raises CssError."""

    def __init__(self, folder: Folder, pictures: Pictures) -> None:
        self._folder = folder
        self._pictures = pictures
        self._fonts: dict[str, str] = {}

    def __call__(self, url: str) -> str:
        if url.startswith(("#", "data:")):
            return url
        path, mark, fragment = url.partition("#")
        try:
            if _OTHER_SITE.match(url):
                raise AssetError("pages load nothing from other sites; put the file in the game")
            file = posixpath.normpath(unquote(path.partition("?")[0]))
            return self._publish(file) + mark + fragment
        except AssetError as error:
            raise CssError(f"url({url}): {error}") from None

    def _publish(self, file: str) -> str:
        suffix = posixpath.splitext(file)[1].lower()
        if suffix in PICTURE_SUFFIXES and file.startswith("img/"):
            return self._pictures.address(file)
        if suffix not in FONT_SUFFIXES or _OUTSIDE.search(file):
            raise AssetError(
                "only SVG, PNG, JPEG, WebP, GIF and AVIF files in img/ are served, "
                "and WOFF2, WOFF, TTF and OTF files in the game's folder"
            )
        if file not in self._fonts:
            data = self._folder.read(file)
            self._fonts[file] = self._folder.publish(file, data, font_type(data))
        return self._fonts[file]


def _templates(folder: Folder) -> Iterator[str]:
    for path in folder.path.rglob("*.html"):
        with suppress(OSError):  # it is reported when the template is drawn
            yield path.read_text(encoding="utf-8", errors="replace")


def _read_scripts(folder: Folder) -> dict[str, str]:
    sources: dict[str, str] = {}
    wanted = ["game"] if folder.has("game.js") else []
    for stem in wanted:
        with folder.reporting(f"{stem}.js"):
            sources[stem] = folder.read_text(f"{stem}.js")
            imported = {match[2] for match in _IMPORT.finditer(sources[stem])}
            wanted += sorted(imported.difference(wanted))
    return sources


def _publish_scripts(folder: Folder, sources: dict[str, str]) -> str | None:
    # One fingerprint for all, since modules may import each other in a circle.
    mark = fingerprint(json.dumps(sources).encode())
    for stem, source in sources.items():
        body = _IMPORT.sub(rf"\1\2.{mark}.js", source).encode()
        folder.published[f"{stem}.{mark}.js"] = Asset(body, "text/javascript; charset=utf-8")
    return f"game.{mark}.js" if sources else None


def _publish_sounds(folder: Folder) -> dict[str, str]:
    names: dict[str, str] = {}
    for path in folder.listing("sounds"):
        file, suffix = str(path), path.suffix.lower()
        if suffix not in SOUND_TYPES and suffix not in UNPLAYED:
            continue
        with folder.reporting(file, is_loss=False):
            check_sound(data := folder.read(file), suffix)
            if path.stem in names:
                raise AssetError(f'there is already a sound for "{path.stem}"')
            names[path.stem] = folder.publish(file, data, SOUND_TYPES[suffix])
    return names
