"""Routes for finding company: the caller, members, invitations, blocks and matchmaking."""

from flask import Blueprint, request

from turnery.site.api.calls import current_caller, current_reader, request_body
from turnery.site.invitations import invitees
from turnery.site.lobby.finding import find_game
from turnery.site.openapi import described
from turnery.site.openapi.schemas import (
    BOOLEAN,
    INTEGER,
    PERSON,
    STRING,
    USER,
    array,
    nullable,
    omissible,
    record,
)
from turnery.site.services import services
from turnery.site.table import schemas
from turnery.site.table.commands import outcome
from turnery.site.web import limits
from turnery.site.web.payload import Body, optional, required
from turnery.storage.accounts import User

blueprint = Blueprint("people", __name__, url_prefix="/api")

_INVITATION = record(
    table=schemas.TABLE_ID,
    game=STRING,
    players=INTEGER,
    options=schemas.OPTIONS,
    rematch_of=nullable(schemas.TABLE_ID),
    **{"from": USER},
)
_WISHES = record(
    game=omissible(STRING),
    turn_based=omissible(BOOLEAN),
    players=omissible(INTEGER),
    options=schemas.CHOSEN_OPTIONS,
)


@blueprint.get("/me")
@described("Who the caller is", PERSON)
def me() -> Body:
    return _person(current_reader().require_user())


@blueprint.get("/members")
@described("Members whose name begins so", array(PERSON), name=STRING)
def members() -> list[Body]:
    """Those whose name begins with `?name=`."""
    current_reader().require_user()
    store, start = services().accounts.store, request.args.get("name", "")[:100]
    return [_person(each) for each in store.members_from(start, invitees.MOST_SUGGESTED)]


@blueprint.get("/me/opponents")
@described("Those whom the caller has played lately", array(PERSON))
def opponents() -> list[Body]:
    user = current_reader().require_user()
    return [_person(each) for each in invitees.opponents(services(), user)]


@blueprint.get("/me/invitations")
@described("The tables at which a seat is kept for the caller", array(_INVITATION))
def invitations() -> list[Body]:
    user = current_reader().require_user()
    return [
        {
            "table": table.id,
            "game": table.game,
            "players": table.players,
            "options": dict(table.options),
            "from": invitation.sender,
            "rematch_of": table.rematch_of,
        }
        for table in services().tables.lists.invited_to(user.id)
        if (invitation := table.invitation_of(user.id))
    ]


@blueprint.get("/me/blocks")
@described("Those whom the caller has blocked", array(PERSON))
def blocks() -> list[Body]:
    user = current_reader().require_user()
    return [_person(each) for each in invitees.blocked(services(), user)]


@blueprint.post("/me/blocks")
@described(
    "Block someone's invitations and chat",
    record(user=USER, blocked=BOOLEAN),
    record(user=USER, blocked=omissible(BOOLEAN, "False unblocks")),
)
def set_block() -> Body:
    user, body = current_caller().require_user(), request_body()
    services().limits.check(limits.COMMAND, user.id)
    other, is_blocked = required(body, "user", int), optional(body, "blocked", bool) is not False
    service = services().tables.invitations
    (service.block if is_blocked else service.unblock)(user.id, other)
    return {"user": other, "blocked": is_blocked}


@blueprint.post("/matchmaking")
@described("Join a fitting open table, or open one", schemas.OUTCOME, _WISHES)
def find() -> Body:
    user, body = current_caller().require_user(), request_body()
    table = find_game(
        services(),
        user,
        optional(body, "game", str),
        optional(body, "turn_based", bool),
        optional(body, "players", int),
        optional(body, "options", dict),
    )
    return outcome(table, user)


def _person(user: User) -> Body:
    return {"user": user.id, "name": user.name}
