"""Which transition each unwritten step takes, so that a table opens and can be clicked through."""

from turnery.importer.machine.model import AUTOMATIC, END, MULTIPLE, PRIVATE, Machine, State

_TO_THE_END = 1000


class Routes:
    """No choice made here leads round and round through automatic states."""

    def __init__(self, machine: Machine) -> None:
        shared = (state for state in machine.states if state.kind not in (AUTOMATIC, PRIVATE))
        self._first_that_waits = next(shared, machine.end)
        self._distance = {machine.end: _TO_THE_END}
        """The steps from a state to one that waits for a player."""
        for state in machine.states:
            if state.kind != AUTOMATIC:
                self._distance[state] = 0
            elif not self._open(state):
                self._distance[state] = _TO_THE_END + 1
        automatic = [state for state in machine.states if state not in self._distance]
        for _round in automatic:
            before = dict(self._distance)
            for state in automatic:
                if known := [before[each] for each in self._open(state).values() if each in before]:
                    self._distance[state] = min(known) + 1
            if before == self._distance:
                break

    @staticmethod
    def _open(state: State) -> dict[str, State]:
        """The transitions that the engine would allow."""
        allows_private = state.kind == PRIVATE
        return {k: v for k, v in state.transitions.items() if allows_private or v.kind != PRIVATE}

    def stand_in(self, state: State) -> State:
        """Where a state goes if none of its transitions would do."""
        return self._first_that_waits if state.kind == AUTOMATIC else state

    def choose(self, state: State, preferred: list[str]) -> str | None:
        """A key of `state.transitions`, or None if none would do."""
        options = {k: v for k, v in self._open(state).items() if v in self._distance}

        def cost(name: str) -> tuple[int, ...]:
            target = options[name]
            is_last = target.kind == END or self._distance[target] >= _TO_THE_END
            if state.kind == AUTOMATIC:
                return self._distance[target], name not in preferred
            stays = target is state and state.kind == MULTIPLE
            return stays, name not in preferred, is_last, "zombie" in name.lower(), target is state

        return min(options, key=cost, default=None)
