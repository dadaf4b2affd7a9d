"""A finished table's statistics as JSON."""

from collections.abc import Iterable, Mapping

from turnery.config import Stat, StatsConfig, common_stats
from turnery.site.services import Services
from turnery.site.table.access import Caller
from turnery.site.web.payload import Body
from turnery.tables import Table
from turnery.views.i18n.translations import translator

_KINDS = {"int": int, "float": float, "bool": bool}


def statistics(services: Services, table: Table, caller: Caller) -> Body:
    """The site's and the game's, in file order. Limited ones are for admins and developers."""
    own, common = services.tables.archive.statistics(table)
    config = table.module.stats if table.module else StatsConfig()
    words = translator(caller.language, table.module.folder if table.module else None)
    sees_limited = services.game_access.is_developer(caller.user, table.game)

    def entries(stats: Iterable[Stat], values: Mapping[int, float]) -> list[Body]:
        shown = []
        for stat in stats:
            if sees_limited or not stat.limited:
                value = _KINDS[stat.type](values[stat.id]) if stat.id in values else None
                entry = {"id": stat.id, "key": stat.key, "name": words.gettext(stat.name)}
                if value is not None and value in stat.labels:
                    entry["label"] = words.gettext(stat.labels[value])
                shown.append({**entry, "value": value})
        return shown

    return {
        "table": entries(common_stats().table, common.get(0, {}))
        + entries(config.table, own.get(0, {})),
        "players": {
            seat.number: entries(common_stats().player, common.get(seat.number, {}))
            + entries(config.player, own.get(seat.number, {}))
            for seat in table.seats
        },
    }
