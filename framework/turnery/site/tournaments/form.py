"""The form for a new tournament."""

from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from turnery.config import LANGUAGE, SPEED
from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_user, translate
from turnery.site.accounts.pages import user_or_new_guest
from turnery.site.lobby.table_form import TableForm
from turnery.site.services import services
from turnery.site.tournaments import access
from turnery.site.web import payload
from turnery.site.web.errors import status_of, tell
from turnery.tables import SPEEDS
from turnery.tournaments import terms
from turnery.tournaments.terms import Terms

blueprint = Blueprint("form", __name__, url_prefix="/new")

_REAL_TIME_MINUTES = (15, 30, 45, 60, 90, 120, 240)
_TURN_BASED_MINUTES = tuple(days * 1440 for days in (1, 3, 7, 14, 30, 60, 90))
_WIDEST_OFFSET = 18 * 60


@blueprint.get("")
def choose_game() -> str:
    statuses = services().game_access.statuses()
    modules = [
        module
        for module in services().game_access.visible(current_user())
        if statuses[module.name] != "removed" and terms.is_competitive(module)
    ]
    return render_template("tournaments/games.html", modules=modules)


@blueprint.get("/<game>")
def new(game: str) -> str:
    return render_template("tournaments/new.html", **_context(_playable(game), request.args))


@blueprint.get("/<game>/form")
def settings(game: str) -> str:
    """The form's settings again, after a choice that may show, hide or forbid others."""
    return render_template("tournaments/settings.html", **_context(_playable(game), request.args))


@blueprint.post("/<game>")
def create(game: str) -> ResponseReturnValue:
    module = _playable(game)
    try:
        asked = _read(module, request.form)
        terms.checked(asked, module)  # before a visitor is made a guest
        user = user_or_new_guest()
        new_id = access.create(user, asked)
    except Refusal as refusal:
        context = _context(module, request.form) | {"error": translate(refusal, module.folder)}
        return render_template("tournaments/new.html", **context), status_of(refusal)
    if "plays" in request.form:
        try:
            services().tournaments.join(new_id, user.id)
        except Refusal as refusal:
            tell(refusal, "error")
    return redirect(f"/tournaments/{new_id}", 303)


def _playable(game: str) -> GameModule:
    return services().game_access.require_playable(current_user(), game)


def _read(module: GameModule, fields: MultiDict[str, str]) -> Terms:
    table = TableForm.read(module, fields)
    return Terms(
        name=fields.get("title", ""),
        game=module.name,
        players=table.players,
        format=fields.get("format", "swiss"),
        rounds=_number(fields, "rounds"),
        options=table.chosen,
        starts_at=_start(fields),
        round_minutes=_number(fields, "round_minutes"),
        smaller_tables="smaller_tables" in fields,
    )


def _number(fields: MultiDict[str, str], name: str) -> int | None:
    return payload.whole_number(fields[name], name) if fields.get(name) else None


def _start(fields: MultiDict[str, str]) -> float | None:
    """The page says how far the organiser's zone is from UTC on that day. Without it, UTC."""
    if not fields.get("start"):
        return None
    offset = _number(fields, "utc_offset") or 0
    try:
        typed = datetime.strptime(fields["start"], "%Y-%m-%dT%H:%M").replace(tzinfo=UTC)
    except ValueError:
        typed = None
    if typed is None or abs(offset) > _WIDEST_OFFSET:
        raise Refusal("malformed", _("The start must be a date and a time."))
    return typed.timestamp() - 60 * offset


def _context(module: GameModule, fields: MultiDict[str, str]) -> dict[str, Any]:
    table = TableForm.read(module, fields)
    speed = SPEEDS[table.chosen[SPEED]]
    lengths = _REAL_TIME_MINUTES if speed.real_time else _TURN_BASED_MINUTES
    length = next((n for n in lengths if str(n) == fields.get("round_minutes")), None)
    chosen_format = fields.get("format", "swiss")
    obstacle, smaller = None, []
    try:
        probe = Terms(
            name="",
            game=module.name,
            players=table.players,
            format=chosen_format,
            options=table.chosen,
            smaller_tables=True,
        )
        smaller = terms.checked(probe, module)["sizes"][:-1]
    except Refusal as refusal:
        obstacle = translate(refusal, module.folder)
    return {
        "module": module,
        "form": table,
        "fields": fields,
        "is_blank": "format" not in fields,
        "format": chosen_format,
        "obstacle": obstacle,
        "smaller": smaller,
        "lengths": lengths,
        "length": length or terms.usual_round_minutes(speed),
        "limits": terms,
        "speeds": SPEEDS,
        "SPEED": SPEED,
        "LANGUAGE": LANGUAGE,
    }
