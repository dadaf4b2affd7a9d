"""The JSON API's routes, and /healthz."""

from flask import Blueprint, Response, current_app, jsonify, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import choose_language, translate
from turnery.site.api.calls import current_caller, current_reader, request_body
from turnery.site.openapi import described, described_each
from turnery.site.openapi.document import document
from turnery.site.openapi.schemas import (
    BOOLEAN,
    INTEGER,
    OBJECT,
    STRING,
    USER,
    array,
    choice,
    noted,
    record,
    sometimes,
)
from turnery.site.services import services
from turnery.site.table import commands, schemas, table_json
from turnery.site.table.access import Caller, chosen_seat, viewable_table
from turnery.site.table.feeds import HtmlFeed
from turnery.site.table.statistics import statistics
from turnery.site.web import limits, payload
from turnery.site.web.assets import static_version
from turnery.site.web.payload import Body
from turnery.site.web.refusals import explain
from turnery.storage.database import DatabaseUnavailable
from turnery.tables import Table

blueprint = Blueprint("api", __name__)

_COMMAND_PATHS = {"actions" if name == "act" else name: name for name in commands.COMMANDS}
_GAME = record(
    game=STRING,
    name=STRING,
    players=array(INTEGER),
    status=STRING,
    bots=sometimes(BOOLEAN, "False for a game that seats none"),
)


@blueprint.get("/healthz")
@described("Whether the database answers", record(status=choice("ok")), needs_login=False)
def health() -> Body:
    services().database.check_health()
    return {"status": "ok"}


@blueprint.get("/api/openapi.json")
@described("This document", OBJECT, needs_login=False)
def openapi() -> Body:
    current_reader()
    if "turnery.openapi" not in current_app.extensions:
        current_app.extensions["turnery.openapi"] = document(current_app)
    return dict(current_app.extensions["turnery.openapi"])


@blueprint.post("/api/guests")
@described(
    "Become a guest",
    record(user=USER, name=STRING, token=STRING),
    record(name=noted(STRING, "It need not be unique")),
    needs_login=False,
)
def create_guest() -> Body:
    services().limits.check(limits.GUEST, request.remote_addr)
    user, token = services().accounts.create_guest(payload.required(request_body(), "name", str))
    return {"user": user.id, "name": user.name, "token": token}


@blueprint.get("/api/games")
@described("The games that the caller may see", array(_GAME), needs_login=False)
def list_games() -> list[Body]:
    game_access = services().game_access
    return [
        {
            "game": module.name,
            "name": translate({"$text": module.info.name}, module.folder),
            "players": list(module.info.players),
            "status": game_access.status(module.name),
        }
        | ({} if module.info.bots else {"bots": False})
        for module in game_access.visible(current_reader().user)
    ]


@blueprint.post("/api/tables")
@described(
    "Open a table, and sit there as its host", record(table=schemas.TABLE_ID), schemas.NEW_TABLE
)
def create_table() -> Body:
    return commands.create_table(services(), current_caller(), request_body())


@blueprint.post(f"/api/tables/<table_id>/<any({', '.join(_COMMAND_PATHS)}):path>")
@described_each(schemas.COMMANDS)
def command(table_id: str, path: str) -> Body:
    return commands.run(
        services(), _COMMAND_PATHS[path], current_caller(), table_id, request_body()
    )


@blueprint.get("/api/tables/<table_id>")
@described("A table as the caller sees it", schemas.PICTURE, needs_login=False)
def picture(table_id: str) -> Body:
    caller, table, seat = _look_at(table_id)
    service = services().tables
    seen = table_json.summary(service, table, seat, caller.language)
    seen |= table_json.position(service, table, seat)
    seen["log"] = service.archive.log(table, seat, limit=table_json.LOG_VERSIONS)
    if table.status == "finished":
        seen["statistics"] = statistics(services(), table, caller)
    return seen


@blueprint.get("/api/tables/<table_id>/log")
@described(
    "The log of the 100 versions before one",
    record(table=schemas.TABLE_ID, log=schemas.LOG),
    needs_login=False,
    before=INTEGER,
    seat=schemas.SEAT_TO_SHOW,
)
def older_log(table_id: str) -> Body:
    _caller, table, own_seat = _look_at(table_id)
    seat = chosen_seat(table, own_seat, _number("seat"))
    lines = services().tables.archive.log(table, seat, _number("before"), table_json.LOG_VERSIONS)
    return {"table": table.id, "log": lines}


@blueprint.get("/api/tables/<table_id>/history/<version>")
@described(
    "An earlier position, with its log lines",
    schemas.PAST_POSITION,
    needs_login=False,
    version=INTEGER,
    seat=schemas.SEAT_TO_SHOW,
)
def history(table_id: str, version: str) -> Body:
    _caller, table, own_seat = _look_at(table_id)
    seat = chosen_seat(table, own_seat, _number("seat"))
    match, step = services().tables.archive.history(table, payload.whole_number(version, "version"))
    try:
        return table_json.past_position(table, match, step, seat)
    except Exception as error:  # today's code may be unable to show an old position
        table_json.report(services().tables, table, "history", error, seat)
        raise GameFault("history") from error


@blueprint.get("/api/tables/<table_id>/chat")
@described(
    "The last 100 lines of the caller's channels",
    schemas.CHAT,
    needs_login=False,
    after=noted(INTEGER, "A line's id"),
)
def chat(table_id: str) -> Body:
    caller, table, _seat = _look_at(table_id)
    after = _number("after") or 0
    return table_json.recent_chat(services().tables, table, caller.user_id, caller.language, after)


@blueprint.get("/api/tables/<table_id>/poll")
@described(
    "A browser's socket events, where WebSockets are blocked",
    schemas.POLL,
    needs_login=False,
    since=noted(INTEGER, "The last version seen"),
    chat=noted(INTEGER, "The last line seen"),
)
def poll(table_id: str) -> Body:
    """The events that a browser's socket would get, for networks that block WebSockets."""
    caller, table, seat = _look_at(table_id)
    service, presence = services().tables, services().presence
    since, after = _number("since"), _number("chat") or 0
    presence.touch(table.id, caller.user, caller.address)
    updates = (
        () if since == table.version else _html_feed(table, seat, caller).catch_up(table, None)
    )
    events = [
        ("table", table_json.summary(service, table, seat, caller.language)),
        *(("update", update) for update in updates),
        ("presence", presence.at(table)),
        ("chat", table_json.recent_chat(service, table, caller.user_id, caller.language, after)),
    ]
    return {"events": events, "release": static_version()}


@blueprint.errorhandler(Exception)
def refuse(error: Exception) -> tuple[Response, int]:
    if isinstance(error, RequestEntityTooLarge):
        error = payload.too_large()
    elif isinstance(error, NotFound):
        error = Refusal("not_found", _("There is no such table."))
    elif isinstance(error, HTTPException):
        error = Refusal("malformed", _("The request could not be read."))
    try:
        caller = current_caller()
    except (Refusal, DatabaseUnavailable):
        caller = Caller(
            None, "", choose_language(None, None, request.headers.get("Accept-Language"))
        )
    answer, status = explain(services(), error, caller, (request.view_args or {}).get("table_id"))
    return jsonify(answer), status


@blueprint.after_request
def forbid_caching(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


def _look_at(table_id: str) -> tuple[Caller, Table, int | None]:
    caller = current_reader()
    table = viewable_table(services(), table_id, caller.user)
    return caller, table, table.seat_of(caller.user_id)


def _html_feed(table: Table, seat: int | None, caller: Caller) -> HtmlFeed:
    preferences = services().preferences.get(caller.user, table.module) if table.module else {}
    return HtmlFeed(services().tables, table, seat, caller.language, preferences)


def _number(name: str) -> int | None:
    text = request.args.get(name)
    return payload.whole_number(text, name) if text else None
