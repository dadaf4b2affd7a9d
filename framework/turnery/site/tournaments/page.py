"""A tournament's page, and the forms on it."""

import time
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import current_user, require_user
from turnery.site.accounts.pages import user_or_new_guest
from turnery.site.lobby.table_labels import shown_options
from turnery.site.services import services
from turnery.site.tournaments import access, bracket
from turnery.site.web import payload
from turnery.site.web.errors import tell
from turnery.storage.tournaments import Tournament, TournamentRow
from turnery.tables.speeds import speed_of
from turnery.tournaments.service import may_return, may_settle, pairing_to_settle
from turnery.tournaments.standings import TIE_BREAKERS, going_on, points_at, standings
from turnery.tournaments.terms import MOST_ENTRANTS

blueprint = Blueprint("page", __name__, url_prefix="/<tournament_id>")


@blueprint.get("")
def show(tournament_id: str) -> str:
    row = access.visible_row(tournament_id)
    site = (services().settings.public_url or request.host_url).rstrip("/")
    module = services().catalog.games.get(row.game)
    return render_template(
        "tournaments/tournament.html",
        options=shown_options(module, row.players, row.options) if module else [],
        link=f"{site}/tournaments/{row.id}",
        organiser=services().accounts.user(row.organiser),
        **_context(row),
    )


@blueprint.get("/live")
def live(tournament_id: str) -> ResponseReturnValue:
    """The part of the page that changes by itself, or nothing if the page has `seen` it."""
    row = access.visible_row(tournament_id)
    if request.args.get("seen", type=int) == row.revision:
        return "", 204
    return render_template("tournaments/live.html", **_context(row))


@blueprint.post("/join")
def join(tournament_id: str) -> ResponseReturnValue:
    services().game_access.require_playable(current_user(), access.visible_row(tournament_id).game)
    user_or_new_guest()
    services().tournaments.join(tournament_id, access.actor(tournament_id))
    return _to(tournament_id)


@blueprint.post("/leave")
def leave(tournament_id: str) -> ResponseReturnValue:
    services().tournaments.leave(tournament_id, access.actor(tournament_id))
    tell(_("You have left the tournament."))
    return _to(tournament_id)


@blueprint.post("/start")
def start(tournament_id: str) -> ResponseReturnValue:
    services().tournaments.start(tournament_id, access.actor(tournament_id), access.acts_as_admin())
    return _to(tournament_id)


@blueprint.post("/cancel")
def cancel(tournament_id: str) -> ResponseReturnValue:
    by = access.actor(tournament_id)
    services().tournaments.cancel(tournament_id, by, access.acts_as_admin())
    return _to(tournament_id)


@blueprint.post("/remove")
def remove(tournament_id: str) -> ResponseReturnValue:
    by, user = access.actor(tournament_id), payload.whole_number(request.form["user"], "user")
    services().tournaments.remove(tournament_id, by, user, access.acts_as_admin())
    tell(_("The player has been removed."))
    return _to(tournament_id)


@blueprint.get("/settle/<table_id>")
def settle_form(tournament_id: str, table_id: str) -> str:
    require_user()
    tournament = services().tournaments.get(access.visible_row(tournament_id).id)
    if not _organises(tournament):
        raise Refusal("forbidden", _("Only the tournament's organiser can do that."))
    pairing = pairing_to_settle(tournament, table_id)
    return render_template("tournaments/settle.html", tournament=tournament, pairing=pairing)


@blueprint.post("/settle/<table_id>")
def settle(tournament_id: str, table_id: str) -> ResponseReturnValue:
    by = access.actor(tournament_id)
    places = request.form.getlist("rank")
    ranks = [None if text == "forfeit" else payload.whole_number(text, "rank") for text in places]
    services().tournaments.settle(tournament_id, by, table_id, ranks, access.acts_as_admin())
    tell(_("The table is settled."))
    return _to(tournament_id)


def _to(tournament_id: str) -> ResponseReturnValue:
    return redirect(f"/tournaments/{tournament_id}", 303)


def _organises(row: TournamentRow) -> bool:
    user = current_user()
    return user is not None and (user.id == row.organiser or access.acts_as_admin())


def _context(row: TournamentRow) -> dict[str, Any]:
    tournament, user = services().tournaments.get(row.id), current_user()
    me, lines = user.id if user else None, standings(tournament)
    asked = request.args.get("round", type=int)
    chosen = asked if asked and 1 <= asked <= tournament.round else None
    own = next((line for line in lines if line.entrant.user == me), None)
    is_drawn = tournament.format == "knockout" and tournament.round > 0
    return {
        "tournament": tournament,
        "module": services().catalog.games.get(tournament.game),
        "speed": speed_of(tournament.options),
        "next_url": url_for(".live", tournament_id=row.id, round=chosen, seen=tournament.revision),
        "lines": lines,
        "tie_breakers": TIE_BREAKERS[tournament.format],
        "most": MOST_ENTRANTS[tournament.format],
        "shown_round": chosen or tournament.round,
        "round_ends": _round_ends(tournament),
        "bracket": bracket.bracket(tournament) if is_drawn else None,
        "BOX": bracket,
        "me": me,
        "own": own,
        "may_return": may_return(tournament, me),
        "organises": _organises(tournament),
        "may_settle": may_settle,
        "going_on": going_on,
        "points_at": points_at,
    }


def _round_ends(tournament: Tournament) -> float | None:
    if tournament.status != "playing" or not tournament.round:
        return None
    return time.time() + services().tournaments.director.referee.time_left(tournament)
