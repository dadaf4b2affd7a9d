"""The page of a table that has started, its end screen, its replay and the viewer's preferences."""

from functools import partial
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from turnery.engine.errors import GameFault
from turnery.engine.match import Match
from turnery.site.accounts.identity import current_language, current_user, require_user, translate
from turnery.site.help.introduction import Introduction, introduction
from turnery.site.lobby.waiting_room import render_waiting_room
from turnery.site.services import services
from turnery.site.table import table_json
from turnery.site.table.access import chosen_seat, viewable_table
from turnery.site.table.seat_names import seat_names
from turnery.site.table.ways_out import ways_out
from turnery.site.web import limits, payload
from turnery.site.web.assets import game_asset_url
from turnery.storage.history import has_finished
from turnery.tables import Table, watchdog
from turnery.views.assets.files import game_assets
from turnery.views.render.page import STYLESHEETS, render_table, root_classes
from turnery.views.render.result import render_result
from turnery.views.render.screen import Screen

blueprint = Blueprint("table", __name__, url_prefix="/tables/<table_id>")


@blueprint.get("")
def page(table_id: str) -> ResponseReturnValue:
    table = _table(table_id)
    if table.status == "open":
        return render_waiting_room(table_id)
    seat = _own_seat(table)
    if table.match is not None:
        try:
            confirms = _confirms_turn(table, seat)
            return _render("table/live.html", table, seat, table.match, confirms_turn=confirms)
        except GameFault as fault:
            services().tables.failures.record(table, "screen", fault, seat)
    return render_template("table/no_board.html", table=table, seat=seat)


@blueprint.post("/give-up")
def give_up(table_id: str) -> ResponseReturnValue:
    """The way out of a table that cannot be shown."""
    services().tables.departures.vote_abandon(_table(table_id).id, require_user().id)
    return "", 303, {"Location": f"/tables/{table_id}"}


@blueprint.get("/departure")
def departure(table_id: str) -> ResponseReturnValue:
    """What each way out would do now, as a fragment."""
    table = _table(table_id)
    return render_template("table/departure.html", ways_out=ways_out(table, _own_seat(table)))


@blueprint.get("/result")
def result(table_id: str) -> ResponseReturnValue:
    """The end screen, as a fragment."""
    table = _table(table_id)
    if table.status not in ("finished", "abandoned") or table.match is None:
        abort(404)
    seat, ranks = _viewed_seat(table), Markup()
    if table.result is not None and table.status == "finished":
        statistics = services().tables.archive.statistics(table)
        limited = services().game_access.is_developer(current_user(), table.game)
        note = translate(table.end_message) if table.end_message else None
        with watchdog((table.id, "screen")):
            screen = _screen(table, seat)
            ranks = render_result(
                screen,
                table.match,
                table.result,
                *statistics,
                limited=limited,
                note=note,
                departures={each.number: each.departure for each in table.seats},
            )
    return render_template("table/ending.html", table=table, seat=_own_seat(table), ranks=ranks)


@blueprint.get("/replay")
def replay(table_id: str) -> ResponseReturnValue:
    table = _table(table_id)
    seat = _viewed_seat(table)
    version = min(max(_number("move") or 1, 1), table.version)
    match, _step = services().tables.archive.history(table, version)
    return _render("table/replay.html", table, seat, match, is_replay=True)


@blueprint.get("/replay/<version>")
def replay_update(table_id: str, version: str) -> ResponseReturnValue:
    """One version for the page. With ?step=1 it follows from the one before, pauses and all."""
    table, service = _table(table_id), services().tables
    seat = _viewed_seat(table)
    match, step = service.archive.history(table, payload.whole_number(version, "version"))
    screen = _screen(table, seat, is_replay=True)
    if _number("step") and step.version > 1:
        before, _step = service.archive.history(table, step.version - 1)
        with watchdog((table.id, "screen")):
            screen.full(before, [])
            update = screen.advance(match, step)
    else:
        log = _log(table, seat, match)
        with watchdog((table.id, "screen")):
            update = screen.full(match, log)
    is_end = step.version == table.version and table.status != "playing"
    return update | {"version": step.version, "status": table.status if is_end else "replay"}


@blueprint.post("/preferences")
def set_preference(table_id: str) -> ResponseReturnValue:
    table, user = _table(table_id), require_user()
    services().limits.check(limits.COMMAND, user.id)
    preference, value = request.form.get("id", type=int), request.form.get("value", type=int)
    if table.module is None or preference is None or value is None:
        abort(400)
    services().preferences.set(user, table.module, preference, value)
    return "", 204


@blueprint.post("/confirm-turn")
def set_confirms_turn(table_id: str) -> ResponseReturnValue:
    _table(table_id)
    user, value = require_user(), request.form.get("value")
    services().limits.check(limits.COMMAND, user.id)
    if value not in ("0", "1"):
        abort(400)
    services().preferences.set_confirms_turn(user, value == "1")
    return "", 204


def _confirms_turn(table: Table, seat: int | None) -> bool | None:
    """The player's preference, where it applies."""
    if seat is None or not table.speed.turn_based:
        return None
    return services().preferences.confirms_turn(require_user())


def _table(table_id: str) -> Table:
    user = current_user()
    services().limits.check(limits.READ, user.id if user else request.remote_addr)
    return viewable_table(services(), table_id, user)


def _own_seat(table: Table) -> int | None:
    user = current_user()
    return table.seat_of(user.id if user else None)


def _viewed_seat(table: Table) -> int | None:
    return chosen_seat(table, _own_seat(table), _number("seat"))


def _number(name: str) -> int | None:
    text = request.args.get(name)
    return payload.whole_number(text, name) if text else None


def _screen(table: Table, seat: int | None, is_replay: bool = False) -> Screen:
    if table.module is None:
        abort(404)
    language = current_language()
    preferences = services().preferences.get(current_user(), table.module)
    names = seat_names(table, language)
    return Screen(table.module, seat, language, preferences, names, is_replay=is_replay)


def _log(table: Table, seat: int | None, match: Match) -> list[dict[str, Any]]:
    archive = services().tables.archive
    return archive.page_log(table, seat, match.version + 1, table_json.LOG_VERSIONS)


def _introduction(table: Table, seat: int | None, log: list[dict[str, Any]]) -> Introduction | None:
    """For a player who has not moved here yet, and has never finished this game."""
    user, site = current_user(), services()
    if not user or seat is None or table.status != "playing" or any(each["own"] for each in log):
        return None
    with site.database.read() as conn:
        if has_finished(conn, user.id, table.game):
            return None
    return introduction(table.game) if site.game_access.may_see(user, table.game) else None


def _render(
    template: str,
    table: Table,
    seat: int | None,
    match: Match,
    is_replay: bool = False,
    **more: Any,
) -> str:
    screen, log = _screen(table, seat, is_replay), _log(table, seat, match)
    module = screen.viewer.module

    def table_dom(**parts: str) -> Markup:
        with watchdog((table.id, "screen")):
            return render_table(screen, match, log, partial(game_asset_url, module), **parts)

    return render_template(
        template,
        table=table,
        module=module,
        seat=seat,
        own_seat=_own_seat(table),
        version=match.version,
        viewer=screen.viewer,
        table_dom=table_dom,
        introduce=partial(_introduction, table, seat, log),
        root_classes=root_classes(screen, request.user_agent.string),
        stylesheets=STYLESHEETS,
        ways_out=ways_out(table, _own_seat(table)),
        has_sounds=bool(game_assets(module).sounds),
        game_stylesheet=game_assets(module).stylesheet,
        **more,
    )
