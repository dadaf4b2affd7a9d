"""BGA's `GameStateBuilder`, read as the array that it stands for."""

from turnery.importer.files import Place
from turnery.importer.php.values import Array


class StateBuilder(Array):
    """Each method sets the key of its name, which is in lower case."""

    @classmethod
    def start(cls, method: str, given: Array, place: Place) -> "StateBuilder":
        first = Array({"": next(iter(given.values()), 2)})
        ready_made: dict[str, dict[str, object]] = {
            "create": {},
            "gamesetup": {"name": "gameSetup", "type": "manager", "transitions": first},
            "gameend": {"name": "gameEnd", "type": "manager"},
            "endscore": {
                "name": "endScore",
                "type": "game",
                "action": "stEndScore",
                "transitions": Array({"": 99}),
            },
        }
        state = cls(ready_made[method])
        state.place = place
        return state

    def after(self, method: str, given: Array) -> Array:
        state = self.copied()
        if method != "build":
            state[method] = next(iter(given.values()), True)
        return state
