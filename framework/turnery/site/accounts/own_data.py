"""A user's own data as one file. It has no position of any game, and so none of its secrets."""

import json
import time
from collections.abc import Iterator
from typing import Any

import gevent
from flask import Blueprint, Response

from turnery.config import common_stats
from turnery.site.accounts.identity import refuse_api_token, require_user
from turnery.site.services import Services, services
from turnery.site.web.limits import Rate
from turnery.storage.accounts import User
from turnery.storage.personal_data import SECTIONS, read_section, tables_of
from turnery.storage.tables import read_summaries
from turnery.tables import Listing

blueprint = Blueprint("own_data", __name__)
blueprint.before_request(refuse_api_token)

DOWNLOAD = Rate("own_data", 10, 3600)
_TABLES_PER_QUERY = 20


@blueprint.get("/account/data")
def download() -> Response:
    site, user = services(), require_user()
    site.limits.check(DOWNLOAD, user.id)
    response = Response(list(_parts(site, user)), mimetype="application/json")
    response.headers.set("Content-Disposition", "attachment", filename=f"turnery-{user.id}.json")
    return response


def _parts(site: Services, user: User) -> Iterator[str]:
    """A row on each line. Moves go on between the rows of a long history."""
    account = {"user": user.id, "name": user.name, "guest": user.is_guest, "role": user.role}
    account |= {"language": user.language, "created_at": user.created_at}
    yield f'{{"made_at": {time.time()},\n"account": {_json(account)}'
    for name in ("tables", *SECTIONS):
        yield f',\n"{name}": ['
        for number, row in enumerate(_rows(site, user, name)):
            yield f"{',' if number else ''}\n  {_json(row)}"
            if number % _TABLES_PER_QUERY == 0:
                gevent.sleep(0.001)
        yield "]"
    yield "}\n"


def _rows(site: Services, user: User, name: str) -> Iterator[dict[str, Any]]:
    if name in SECTIONS:
        with site.database.read() as conn:
            rows = read_section(conn, name, user.id)
        yield from rows
        return
    with site.database.read() as conn:
        table_ids = tables_of(conn, user.id)
    for start in range(0, len(table_ids), _TABLES_PER_QUERY):
        with site.database.read() as conn:
            summaries = read_summaries(conn, table_ids[start : start + _TABLES_PER_QUERY])
        yield from (_table(site, Listing.from_summary(each), user) for each in summaries)


def _table(site: Services, table: Listing, user: User) -> dict[str, Any]:
    """What its page tells this player."""
    own = table.seat_of(user.id)
    same = "game status options private created_at started_at ended_at end_reason result"
    found = {"table": table.id, "seat": own} | {key: getattr(table, key) for key in same.split()}
    found["seats"] = [
        {"seat": seat.number, "user": seat.user, "name": seat.name or None, "left": seat.left}
        for seat in table.seats
    ]
    if table.status == "finished" and own:
        found["statistics"] = _statistics(site, table, own)
    return found


def _statistics(site: Services, table: Listing, seat: int) -> dict[str, float]:
    module = site.catalog.games.get(table.game)
    of_game, common = site.tables.archive.statistics(table)
    kinds = (common_stats().player, common), (module.stats.player if module else (), of_game)
    return {
        stat.key: values[seat][stat.id]
        for stats, values in kinds
        for stat in stats
        if not stat.limited and stat.id in values.get(seat, {})
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
