"""The JSON API's routes for tournaments."""

from flask import Blueprint

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import current_user, require_user
from turnery.site.api.calls import request_body
from turnery.site.openapi import described
from turnery.site.openapi.schemas import INTEGER, USER, array, record
from turnery.site.services import services
from turnery.site.tournaments import access, lists, schemas
from turnery.site.web.payload import Body, optional, required
from turnery.storage.tournaments import Pairing, Tournament, TournamentRow
from turnery.tournaments.standings import TIE_BREAKERS, going_on, points_at, standings
from turnery.tournaments.terms import Terms

blueprint = Blueprint("tournaments", __name__, url_prefix="/api/tournaments")


@blueprint.get("")
@described(
    "A page each of the open, running and finished tournaments",
    array(schemas.LISTING),
    needs_login=False,
    open=INTEGER,
    playing=INTEGER,
    finished=INTEGER,
)
def list_tournaments() -> list[Body]:
    access.count_read()
    return [
        _terms(each) | {"entered": each.entered}
        for section in lists.sections(current_user()).values()
        for each in section.tournaments
    ]


@blueprint.post("")
@described("Organise a tournament, without entering it", schemas.CREATED, schemas.NEW)
def create() -> Body:
    user, body = require_user(), request_body()
    starts_at = body.get("starts_at")
    if starts_at is not None and type(starts_at) not in (int, float):
        raise Refusal("malformed", _("“starts_at” must be a number of seconds since 1970."))
    terms = Terms(
        name=required(body, "name", str),
        game=required(body, "game", str),
        players=required(body, "players", int),
        format=required(body, "format", str),
        rounds=optional(body, "rounds", int),
        options=optional(body, "options", dict) or {},
        starts_at=starts_at,
        round_minutes=optional(body, "round_minutes", int),
        smaller_tables=optional(body, "smaller_tables", bool) is True,
    )
    return {"tournament": access.create(user, terms)}


@blueprint.get("/<tournament_id>")
@described("A tournament's terms, rounds and standings", schemas.TOURNAMENT, needs_login=False)
def show(tournament_id: str) -> Body:
    tournament = services().tournaments.get(access.visible_row(tournament_id).id)
    return _terms(tournament) | {
        "rounds": [_round(tournament, n) for n in range(1, tournament.rounds_begun + 1)],
        "standings": [
            {
                "user": line.entrant.user,
                "name": line.entrant.name,
                "rank": line.rank,
                "points": line.points,
                "tie_breakers": {
                    name: round(getattr(line, name), 6) for name in TIE_BREAKERS[tournament.format]
                },
                "withdrawn": line.entrant.withdrawn,
            }
            for line in standings(tournament)
        ],
    }


@blueprint.post("/<tournament_id>/join")
@described("Enter, or return after withdrawing", schemas.OUTCOME)
def join(tournament_id: str) -> Body:
    services().tournaments.join(tournament_id, access.actor(tournament_id))
    return _status(tournament_id)


@blueprint.post("/<tournament_id>/leave")
@described("Withdraw", schemas.OUTCOME)
def leave(tournament_id: str) -> Body:
    services().tournaments.leave(tournament_id, access.actor(tournament_id))
    return _status(tournament_id)


@blueprint.post("/<tournament_id>/start")
@described("Start now, as the organiser", schemas.OUTCOME)
def start(tournament_id: str) -> Body:
    services().tournaments.start(tournament_id, access.actor(tournament_id), access.acts_as_admin())
    return _status(tournament_id)


@blueprint.post("/<tournament_id>/cancel")
@described("Cancel, as the organiser", schemas.OUTCOME)
def cancel(tournament_id: str) -> Body:
    by = access.actor(tournament_id)
    services().tournaments.cancel(tournament_id, by, access.acts_as_admin())
    return _status(tournament_id)


@blueprint.post("/<tournament_id>/remove")
@described("Remove a player, as the organiser", schemas.OUTCOME, record(user=USER))
def remove(tournament_id: str) -> Body:
    by, user = access.actor(tournament_id), required(request_body(), "user", int)
    services().tournaments.remove(tournament_id, by, user, access.acts_as_admin())
    return _status(tournament_id)


@blueprint.post("/<tournament_id>/settle")
@described("Give a table its result, as the organiser", schemas.OUTCOME, schemas.SETTLEMENT)
def settle(tournament_id: str) -> Body:
    by, body = access.actor(tournament_id), request_body()
    table, ranks = required(body, "table", str), body.get("ranks")
    services().tournaments.settle(tournament_id, by, table, ranks, access.acts_as_admin())
    return _status(tournament_id)


def _status(tournament_id: str) -> Body:
    return {"tournament": tournament_id, "status": services().tournaments.row(tournament_id).status}


def _terms(row: TournamentRow) -> Body:
    same = ("name", "game", "players", "format", "options", "organiser", "status", "end_reason")
    return {name: getattr(row, name) for name in (*same, "starts_at", "round_minutes")} | {
        "tournament": row.id,
        "planned_rounds": row.rounds,
    }


def _round(tournament: Tournament, number: int) -> Body:
    pairings = tournament.in_round(number)
    return {
        "tables": [_table(tournament, each) for each in pairings if each.table_id],
        "byes": [
            u for each in pairings if each.is_bye for u, won in points_at(each).items() if won
        ],
    }


def _table(tournament: Tournament, pairing: Pairing) -> Body:
    table = {
        "table": pairing.table_id,
        "users": pairing.users,
        "decided": pairing.decided,
        "ranks": pairing.ranks,
        "points": [*points_at(pairing).values()] or None,
    }
    is_knockout = tournament.format == "knockout"
    return table | ({"through": going_on(tournament, pairing)} if is_knockout else {})
