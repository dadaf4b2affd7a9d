"""The long-lived objects that pages, the API and sockets share."""

from flask import current_app

from turnery.modules import Catalog
from turnery.site.accounts import Accounts
from turnery.site.limits import Limits
from turnery.site.preferences import Preferences
from turnery.site.reloader import Reloader
from turnery.site.settings import Settings
from turnery.site.shelf import Shelf
from turnery.storage.database import Database
from turnery.storage.games import GameStore
from turnery.tables import Hall
from turnery.tables.bus import Bus


class Services:
    """One worker's view of the site."""

    def __init__(
        self,
        *,
        settings: Settings,
        database: Database,
        catalog: Catalog,
        bus: Bus,
        hall: Hall,
        limits: Limits,
    ) -> None:
        self.settings = settings
        self.database = database
        self.catalog = catalog
        self.bus = bus
        self.hall = hall
        self.limits = limits
        self.accounts = Accounts(database, bus)
        self.preferences = Preferences(self.accounts.store)
        self.shelf = Shelf(GameStore(database), catalog, bus)
        self.reloader = Reloader(self.shelf.store, catalog, bus)
        hall.vet = self._vet

    def _vet(self, game: str, user: int) -> None:
        if not self.shelf.is_open_to_all(game):
            self.shelf.require_playable(self.accounts.user(user), game)


def services() -> Services:
    """The services of the running Flask application."""
    found: Services = current_app.extensions["turnery"]
    return found
