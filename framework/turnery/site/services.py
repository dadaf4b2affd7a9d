"""The long-lived objects that pages, the API and sockets share."""

from flask import current_app

from turnery.modules import Catalog
from turnery.site.accounts.preferences import Preferences
from turnery.site.accounts.service import Accounts
from turnery.site.lobby.game_access import GameAccess
from turnery.site.notices.service import NoticeService
from turnery.site.reload.reloader import Reloader
from turnery.site.settings import Settings
from turnery.site.table.presence import Presence
from turnery.site.web.limits import Limits
from turnery.storage.database import Database
from turnery.storage.games import GameStore
from turnery.tables import TableService
from turnery.tables.bus import Bus
from turnery.tournaments.service import TournamentService


class Services:
    """One worker's view of the site."""

    def __init__(
        self,
        *,
        settings: Settings,
        database: Database,
        catalog: Catalog,
        bus: Bus,
    ) -> None:
        self.settings = settings
        self.database = database
        self.catalog = catalog
        self.bus = bus
        self.limits = Limits(settings.rate_limits, bus)
        self.presence = Presence(bus)
        self.accounts = Accounts(database, bus)
        self.preferences = Preferences(self.accounts.store)
        self.game_access = GameAccess(GameStore(database), catalog, bus)
        self.reloader = Reloader(database, catalog, bus)
        self.tables = TableService(
            database,
            catalog,
            bus,
            settings.rate_limits,
            self._require_playable,
            settings.bot_cores / settings.workers,
        )
        self.notices = NoticeService(settings, database, catalog, bus, self.tables, self.accounts)
        self.tournaments = TournamentService(
            database, catalog, bus, self.tables, settings.rate_limits
        )

    def _require_playable(self, game: str, user: int) -> None:
        if not self.game_access.is_open_to_all(game):
            self.game_access.require_playable(self.accounts.user(user), game)


def services() -> Services:
    """The services of the running Flask application."""
    found: Services = current_app.extensions["turnery"]
    return found
