"""The studio's addresses, and what keeps other web pages away from them."""

import json
import mimetypes
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from flask import Flask, Response, abort, request

from turnery.engine.errors import GameFault
from turnery.paths import STATIC
from turnery.studio.dev.commands import COMMANDS, carry_out
from turnery.studio.dev.errors import StudioError
from turnery.studio.dev.pages import Pages
from turnery.studio.dev.workbench import Workbench
from turnery.views.assets.asset import AssetError
from turnery.views.assets.files import game_assets

Runner = Callable[[Callable[[], Any]], Any]
"""Runs a job on the thread that owns the workbench, and returns its result."""

_LONGEST_POLL = 25
_LARGEST_RECORD = 200 * 1024 * 1024
_A_YEAR = 365 * 24 * 3600
_HEADERS = {
    # The site's policy, so that what it would block is blocked here too.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(bench: Workbench, run: Runner) -> Flask:
    static = f"/static/{bench.first_revision}"
    app = Flask(__name__, static_folder=STATIC, static_url_path=static)
    app.config.update(
        # Any other name may be an attacker's, made to resolve to this machine.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=_LARGEST_RECORD,
        SEND_FILE_MAX_AGE_DEFAULT=_A_YEAR,
    )
    app.before_request(_refuse_other_pages)
    app.after_request(_add_headers)
    for kind in (StudioError, GameFault, AssetError):
        app.register_error_handler(kind, _conflict)
    pages, cutting = Pages(bench, static), threading.Lock()
    # Windows takes these from its registry, and a module script with the wrong type is not run.
    for suffix, kind_of_file in (".js", "text/javascript"), (".css", "text/css"):
        mimetypes.add_type(kind_of_file, suffix)

    def seated(number: int) -> int:
        return number if number <= bench.table.setup.players else abort(404)

    @app.get("/")
    def shell() -> Any:
        return pages.shell()

    @app.get("/snapshot")
    def snapshot() -> Any:
        known, user_agent = request.args.get("after", 0, int), request.user_agent.string
        if not bench.wait_for_change(known, _LONGEST_POLL):
            return "", 204
        return _json(run(lambda: pages.snapshot(known, user_agent)))

    @app.post(f"/orders/<any({', '.join(COMMANDS)}):name>")
    def command(name: str) -> Any:
        body = request.get_json()
        if not isinstance(body, dict):
            abort(400, "The body must be a JSON object.")
        return _json(run(lambda: carry_out(bench, name, body)))

    @app.get("/seats/<int:number>")
    def frame(number: int) -> Any:
        return run(lambda: pages.frame(seated(number)))

    @app.get("/seats/<int:number>/result")
    def result(number: int) -> Any:
        return run(lambda: pages.result(seated(number)))

    @app.get("/record.json")
    def record() -> Any:
        return _json(run(lambda: bench.record().to_json()))

    @app.get("/assets/<name>")
    def asset(name: str) -> Any:
        found = run(lambda: bench.game and game_assets(bench.game.module).files.get(name))
        if not found:
            abort(404)
        headers = {"Cache-Control": f"private, max-age={_A_YEAR}"}
        with nullcontext() if found.is_ready else cutting:
            body = found.body
        return Response(body, content_type=found.content_type, headers=headers)

    return app


def _json(data: Any) -> Response:
    """Flask's own would sort the keys, and the order of a seat's actions matters."""
    return Response(json.dumps(data), mimetype="application/json")


def _conflict(error: Exception) -> Response:
    return Response(str(error), 409, mimetype="text/plain")


def _refuse_other_pages() -> None:
    """The studio has no login, so only its own page may use it. Others may link to that page."""
    own = f"{request.scheme}://{request.host}"
    is_own = request.headers.get("Origin", own) == own
    is_own &= request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if not is_own and request.endpoint != "shell":
        abort(403, "The studio answers only its own page.")


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
