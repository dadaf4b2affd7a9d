"""Which games the site offers, and to whom."""

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import Catalog, GameModule
from turnery.storage.accounts import User
from turnery.storage.games import GameStore
from turnery.tables.bus import LOBBY, Bus

STATUSES = ("available", "beta", "alpha", "removed")
DEVELOPER, INVITEE = "developer", "invitee"


class GameAccess:
    """Each game's status and people. Nothing is cached, so all workers agree at once."""

    def __init__(self, store: GameStore, catalog: Catalog, bus: Bus) -> None:
        self.store = store
        self._catalog = catalog
        self._bus = bus

    def statuses(self) -> dict[str, str]:
        """The status of every game that is loaded, or ever had one."""
        return dict.fromkeys(self._catalog.games, "available") | self.store.statuses()

    def status(self, game: str) -> str:
        return self.store.statuses().get(game, "available")

    def set_status(self, game: str, status: str) -> None:
        if status not in STATUSES:
            raise Refusal("malformed", _("There is no such status."))
        self.store.set_status(game, status)
        self._bus.publish(LOBBY, {"table": None})

    def visible(self, user: User | None) -> list[GameModule]:
        """The games that the user may know of, removed ones too, in alphabetical order."""
        statuses = self.statuses()
        roles = self.store.roles(user.id) if user and "alpha" in statuses.values() else {}
        modules = [
            module
            for name, module in self._catalog.games.items()
            if statuses.get(name) != "alpha" or name in roles or (user and user.is_admin)
        ]
        return sorted(modules, key=lambda module: module.info.name.casefold())

    def playable(self, user: User | None) -> list[GameModule]:
        """Those at which the user may sit down."""
        statuses = self.statuses()
        return [module for module in self.visible(user) if statuses[module.name] != "removed"]

    def may_play(self, user: User | None, game: str) -> bool:
        is_offered = game in self._catalog.games and self.status(game) != "removed"
        return is_offered and self.may_see(user, game)

    def may_see(self, user: User | None, game: str) -> bool:
        return self.status(game) != "alpha" or self._role(user, game) is not None

    def is_developer(self, user: User | None, game: str) -> bool:
        """True for the game's developers and for admins."""
        return self._role(user, game) == DEVELOPER

    def manages_games(self, user: User | None) -> bool:
        if user is None or user.is_guest:
            return False
        return user.is_admin or DEVELOPER in self.store.roles(user.id).values()

    def require_visible(self, user: User | None, game: object) -> GameModule:
        """The game. To outsiders, an alpha game is like one that doesn't exist."""
        module = self._catalog.games.get(game) if isinstance(game, str) else None
        if module is None or not self.may_see(user, module.name):
            raise Refusal("unknown_game", _("This site has no such game."))
        return module

    def require_playable(self, user: User | None, game: object) -> GameModule:
        """The game, if the user may sit down at a new table of it."""
        module = self.require_visible(user, game)
        if self.status(module.name) == "removed":
            raise Refusal("game_removed", _("This game has been removed: it starts no new tables."))
        return module

    def is_open_to_all(self, game: str) -> bool:
        return self.status(game) in ("available", "beta")

    def _role(self, user: User | None, game: str) -> str | None:
        if user is None:
            return None
        return DEVELOPER if user.is_admin else self.store.roles(user.id).get(game)
