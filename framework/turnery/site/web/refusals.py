"""Whatever goes wrong becomes the same answer at every door."""

import logging

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import _, format_message
from turnery.site.server import metrics
from turnery.site.services import Services
from turnery.site.table.access import Caller, viewable_table
from turnery.site.table.seat_names import seat_names
from turnery.site.web.payload import Body
from turnery.storage.database import DatabaseUnavailable
from turnery.tables import Table
from turnery.views.i18n.translations import translator

log = logging.getLogger(__name__)

STATUS_BY_CODE = {
    "unauthorized": 401,
    "not_found": 404,
    "replay_removed": 410,
    "too_large": 413,
    "too_many_tournaments": 429,
    "internal": 500,
    "unavailable": 503,
    **dict.fromkeys(("malformed", "unknown_action", "unknown_game"), 400),
    **dict.fromkeys(("bad_name", "bad_options", "unknown_user"), 400),
    **dict.fromkeys(("forbidden", "csrf", "game_removed", "not_host", "spectator"), 403),
    **dict.fromkeys(("blocked", "not_invited", "not_a_tester"), 403),
    **dict.fromkeys(("too_many_invitations", "too_many_blocks"), 429),
    **dict.fromkeys(("rate_limited", "too_many_tables", "too_many_connections"), 429),
}
_CONFLICT = 409
# No game words these, and a flood of them should not cost a read each.
_SITE_ONLY = {401, 404, 413, 429, 500, 503}


def explain(
    services: Services, error: Exception, caller: Caller, table_id: str | None = None
) -> tuple[Body, int]:
    """The answer to a failed request, in the caller's language, and its HTTP status."""
    refusal = _as_refusal(error, table_id)
    status = STATUS_BY_CODE.get(refusal.code, _CONFLICT)
    metrics.REFUSALS.labels(refusal.code).inc()
    table = None
    if table_id and status not in _SITE_ONLY:
        table = _table_or_none(services, table_id, caller)
    names = seat_names(table, caller.language) if table else {}
    folder = table.module.folder if table and table.module else None
    message = format_message(
        refusal.message,
        translate=translator(caller.language, folder),
        player=lambda seat: names.get(seat, str(seat)),
    )
    return {"error": {"code": refusal.code, "message": message}}, status


def _as_refusal(error: Exception, table_id: str | None) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, GameFault):  # recorded already; its text could give a secret away
        reason = _("The game ran into a fault. Nothing was changed, and it has been reported.")
        return Refusal("game_fault", reason)
    if isinstance(error, DatabaseUnavailable):
        log.error("%s", error, extra={"table": table_id})
        return Refusal("unavailable", _("The site cannot reach its database. Try again shortly."))
    log.error("A request failed", exc_info=error, extra={"table": table_id})
    return Refusal("internal", _("Something went wrong on the server."))


def _table_or_none(services: Services, table_id: str, caller: Caller) -> Table | None:
    try:
        return viewable_table(services, table_id, caller.user)
    except (Refusal, DatabaseUnavailable):
        return None
