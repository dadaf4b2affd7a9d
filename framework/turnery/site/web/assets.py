"""Serves the site's static files and the games' assets: compressed, and cached for ever.

Both come from memory, by exact name, so no address can reach any other file.
"""

import functools
import gzip
import hashlib
import logging
import mimetypes
import threading

from flask import Blueprint, Response, abort, request

from turnery.modules import GameModule
from turnery.paths import STATIC
from turnery.site.services import services
from turnery.site.threads import off_the_event_loop
from turnery.views.assets.asset import AssetError
from turnery.views.assets.files import game_assets

blueprint = Blueprint("assets", __name__)
log = logging.getLogger(__name__)

# The system's own table varies, and a module script with the wrong type is not run.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "public, max-age=31536000, immutable",
    "Vary": "Accept-Encoding",
    # A picture that is opened by itself must not run scripts as this site.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
    ),
}
_COMPRESSIBLE = ("text/", "svg", "javascript", "json", "font/ttf", "font/otf", "font/collection")
_QUICK_TO_COMPRESS = 50_000

_cutting = threading.Lock()
"""One sheet at a time: each is decoded once, and takes much memory while it is."""


@functools.cache
def _static_files() -> dict[str, bytes]:
    files = {}
    for path in sorted(STATIC.rglob("*")):
        if path.is_file() and not path.name.startswith("."):
            files[path.relative_to(STATIC).as_posix()] = path.read_bytes()
    return files


@functools.cache
def static_version() -> str:
    """One fingerprint for all static files, so modules of two releases never import each other."""
    digest = hashlib.sha256()
    for name, body in _static_files().items():
        digest.update(name.encode() + hashlib.sha256(body).digest())
    return digest.hexdigest()[:12]


def static_url(path: str) -> str:
    return f"/static/{static_version()}/{path}"


def game_asset_url(module: GameModule, name: str) -> str:
    return f"/games/{module.name}/assets/{name}"


def box_url(module: GameModule) -> str | None:
    box = game_assets(module).box
    return game_asset_url(module, box) if box else None


@blueprint.get("/static/<version>/<path:name>")
def static_file(version: str, name: str) -> Response:
    if version != static_version() or name not in _static_files():
        abort(404)
    known = _TYPES.get("." + name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
    return _send(_static_files()[name], known or "application/octet-stream")


@blueprint.get("/games/<game>/assets/<name>")
def game_asset(game: str, name: str) -> Response:
    module = services().catalog.games.get(game)
    asset = game_assets(module).files.get(name) if module else None
    if asset is None:
        abort(404)
    if not asset.is_ready:
        try:
            with _cutting:
                off_the_event_loop(lambda: asset.body)
        except AssetError as error:
            log.warning("%s: %s: %s", game, name, error)
            abort(404)
    return _send(asset.body, asset.content_type)


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    """For pages that name no icon, such as the API's answers."""
    headers = {"Cache-Control": "public, max-age=86400"}
    return Response(_static_files()["img/icon.svg"], content_type=_TYPES[".svg"], headers=headers)


def _send(body: bytes, content_type: str) -> Response:
    response = Response(body, content_type=content_type, headers=_HEADERS)
    if any(kind in content_type for kind in _COMPRESSIBLE) and request.accept_encodings["gzip"]:
        compress = functools.partial(_compressed, body)
        is_quick = len(body) < _QUICK_TO_COMPRESS
        response.set_data(compress() if is_quick else off_the_event_loop(compress))
        response.content_encoding = "gzip"
    return response


@functools.lru_cache(maxsize=512)
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)
