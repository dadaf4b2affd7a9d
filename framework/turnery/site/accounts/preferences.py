"""Each user's preferences for each game."""

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.storage.accounts import AccountStore, User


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


def _offers(module: GameModule, id_: object, value: object) -> bool:
    if type(id_) is not int or type(value) is not int:
        return False
    return any(pref.id == id_ and pref.find(value) for pref in module.preferences)
