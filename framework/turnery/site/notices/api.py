"""The JSON API's routes about the caller: their tables and their notices."""

import time

from flask import Blueprint

from turnery.site.accounts.identity import current_language, require_user
from turnery.site.notices.wording import seconds_left
from turnery.site.openapi import described
from turnery.site.openapi.schemas import (
    BOOLEAN,
    INTEGER,
    STRING,
    TIME,
    USER,
    array,
    nullable,
    record,
)
from turnery.site.services import services
from turnery.site.table import schemas
from turnery.site.table.seat_names import seat_names
from turnery.site.web import limits
from turnery.site.web.payload import Body
from turnery.storage.accounts import User
from turnery.tables import Listing

blueprint = Blueprint("me", __name__, url_prefix="/api/me")

_TABLE = record(
    table=schemas.TABLE_ID,
    game=STRING,
    status=schemas.STATUS,
    version=schemas.VERSION,
    players=INTEGER,
    seat=schemas.OWN_SEAT,
    seats=array(record(seat=INTEGER, user=nullable(USER), name=STRING)),
    my_turn=BOOLEAN,
    deadline=nullable(INTEGER, "When the caller's time runs out, in seconds since 1970"),
)
_NOTICE = record(
    id=INTEGER,
    kind=STRING,
    table=nullable(schemas.TABLE_ID),
    tournament=nullable(STRING),
    title=STRING,
    text=STRING,
    url=STRING,
    at=TIME,
    read=BOOLEAN,
)


@blueprint.get("/tables")
@described("The caller's open and running tables", array(_TABLE))
def tables() -> list[Body]:
    user = _caller()
    return [_table(table, user) for table in services().tables.lists.my_tables(user.id)]


@blueprint.get("/notices")
@described("The caller's inbox, newest first", array(_NOTICE))
def notices() -> list[Body]:
    return [
        {
            "id": each.notice.id,
            "kind": each.notice.kind,
            "table": each.notice.table_id,
            "tournament": each.notice.tournament,
            "title": each.title,
            "text": each.text,
            "url": each.path,
            "at": each.notice.created_at,
            "read": each.notice.is_read,
        }
        for each in services().notices.inbox.newest(_caller().id, current_language())
    ]


@blueprint.post("/notices/read")
@described("Mark every notice as read", record())
def mark_read() -> Body:
    services().notices.inbox.mark_read([_caller().id])
    return {}


def _caller() -> User:
    user = require_user()
    services().limits.check(limits.READ, user.id)
    return user


def _table(table: Listing, user: User) -> Body:
    seat, names = table.seat_of(user.id), seat_names(table, current_language())
    left = seconds_left(services().tables, table, seat)
    return {
        "table": table.id,
        "game": table.game,
        "status": table.status,
        "version": table.version,
        "players": table.players,
        "seat": seat,
        "seats": [{"seat": s.number, "user": s.user, "name": names[s.number]} for s in table.seats],
        "my_turn": table.is_turn_of(user.id),
        "deadline": None if left is None else round(time.time() + left),
    }
