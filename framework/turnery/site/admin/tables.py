"""Failed actions, and exporting or ending any table."""

import json
import logging
import re
from functools import partial

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import require_admin
from turnery.site.admin.paging import page_of
from turnery.site.services import services
from turnery.site.web.errors import tell
from turnery.site.web.security import referring_page

blueprint = Blueprint("tables", __name__, url_prefix="/admin")
log = logging.getLogger(__name__)


@blueprint.get("/tables")
def overview() -> str:
    """The running tables, private ones too, or the one table asked for by id or link."""
    require_admin()
    service = services().tables
    wanted = _table_id_in(request.args.get("table", ""))
    if wanted:
        try:
            found = {"rows": [service.cache.get(wanted)], "page": 1, "has_more": False}
        except Refusal:
            found = {"rows": [], "page": 1, "has_more": False}
    else:
        found = page_of(partial(service.lists.running_tables, everything=True))
    games = services().catalog.games
    return render_template("admin/tables.html", wanted=wanted, games=games, **found)


def _table_id_in(text: str) -> str:
    """From an id, or from the address of any of a table's pages."""
    if found := re.search(r"(?:^|/)tables/([^/?#\s]+)", text):
        return found[1]
    return re.split("[?#]", text)[0].strip().strip("/").partition("/")[0]


@blueprint.get("/failures")
def failures() -> str:
    require_admin()
    return render_template("admin/failures.html", **page_of(services().tables.failures.newest))


@blueprint.get("/tables/<table_id>/export")
def export(table_id: str) -> Response:
    admin = require_admin()
    record = services().tables.export(table_id)
    log.info("Admin %d exported the table", admin.id, extra={"table": table_id})
    response = Response(json.dumps(record) + "\n", mimetype="application/json")
    response.headers.set("Content-Disposition", "attachment", filename=f"table-{table_id}.json")
    return response


@blueprint.post("/tables/<table_id>/end")
def end(table_id: str) -> ResponseReturnValue:
    admin = require_admin()
    services().tables.departures.end(table_id)
    log.info("Admin %d ended the table", admin.id, extra={"table": table_id})
    tell(_("The table is ended."))
    return redirect(referring_page() if request.referrer else url_for(".overview"), 303)
