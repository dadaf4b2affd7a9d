"""Each user's preferences for each game, and for the whole site."""

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.storage.accounts import AccountStore, User

_SITE = ""  # stored like a game's, under a name that no game can have
_CONFIRM_TURN = 1


class Preferences:
    """Gives only values that the game offers today, whatever was stored before."""

    def __init__(self, store: AccountStore) -> None:
        self._store = store

    def get(self, user: User | None, module: GameModule) -> dict[int, int]:
        """A value for each of the game's preferences."""
        values = {preference.id: preference.default for preference in module.preferences}
        stored = self._store.preferences(user.id, module.name) if user and values else {}
        return values | {id_: value for id_, value in stored.items() if _offers(module, id_, value)}

    def set(self, user: User, module: GameModule, preference: int, value: int) -> None:
        if not _offers(module, preference, value):
            raise Refusal("malformed", _("This game has no such preference or value."))
        self._store.set_preference(user.id, module.name, preference, value)

    def confirms_turn(self, user: User) -> bool:
        """Whether turn-based tables count down before a move that ends the user's turn."""
        return bool(self._store.preferences(user.id, _SITE).get(_CONFIRM_TURN, True))

    def set_confirms_turn(self, user: User, is_on: bool) -> None:
        self._store.set_preference(user.id, _SITE, _CONFIRM_TURN, int(is_on))


def _offers(module: GameModule, id_: object, value: object) -> bool:
    if type(id_) is not int or type(value) is not int:
        return False
    return any(pref.id == id_ and pref.find(value) for pref in module.preferences)
