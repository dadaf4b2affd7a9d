"""A game's live objects, and their stored form."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from types import MappingProxyType
from typing import Any

from turnery.engine.codec import Loading, Saving
from turnery.engine.codec.sharing import find_links, restore_links
from turnery.engine.errors import RulesError
from turnery.engine.fields import Field, layout_of
from turnery.engine.flow import Flow
from turnery.engine.marks import Allowed, Visibility
from turnery.engine.notify import Notifier
from turnery.engine.setup import Rules, Setup
from turnery.engine.state_fields import state_layout
from turnery.engine.states import PlayerState, SharedDecision, State
from turnery.engine.stats import Stats
from turnery.engine.teams import Teams

Saved = dict[str, Any]

_PUBLIC = (Visibility.EVERYONE,)
_TEAM = (*_PUBLIC, Visibility.TEAM)
_OWN = (*_TEAM, Visibility.OWNER)


class Position:
    """The game, its players and its state machine, made blank or from a stored state."""

    def __init__(self, rules: Rules, setup: Setup, saved: Saved | None = None) -> None:
        players = [rules.player(seat) for seat in range(1, setup.players + 1)]
        random, stats = rules.random(setup.seed), Stats(rules.stat_keys, setup.stat_keys)
        options = MappingProxyType(setup.options)
        self.game = rules.game(players, options, random, stats, Notifier(self._frame))
        self.turn = self.game._turn
        self.flow = Flow(self.game)
        self._players = self.game.players
        self._saving = Saving(rules.game, random)
        self._loading = Loading(self._players, rules.game, is_stored=True)
        self._game_layout = layout_of(rules.game)
        self._player_layout = layout_of(rules.player)
        if saved is None:
            self._load_fields({}, [{}] * len(players))
            stats._values = [{} for _ in range(len(players) + 1)]
        else:
            self._load(self._migrated(saved))

    def _migrated(self, saved: Saved) -> Saved:
        stored, current = saved["version"], self.game.version
        if stored > current:
            raise RulesError(
                f"this table was stored by version {stored} of {type(self.game).__name__}, "
                f"but version {current} is installed"
            )
        if stored < current:
            saved = copy.deepcopy(saved)
            self.game.migrate(saved, stored)
        return saved

    def _load_fields(self, game: Saved, players: list[Saved]) -> None:
        self._game_layout.load(self.game, game, self._loading)
        for player, data in zip(self.game.players, players, strict=True):
            self._player_layout.load(player, data, self._loading)

    def _load(self, saved: Saved) -> None:
        game, turn = self.game, self.turn
        self._load_fields(saved["game"], saved["players"])
        self._game_layout.check_attributes(game)
        self._player_layout.check_attributes(game.players[0])
        game.active_player = game.players[saved["active_player"] - 1]
        game.victory = saved.get("victory")
        game.random.counter = saved["random"]
        game.stats._values = [dict(values) for values in saved["stats"]]
        self._saving.piece_count = saved.get("pieces", 0)
        turn.state = saved["state"]
        turn.prompts = dict(saved["prompts"])
        turn.private = dict(saved.get("private", ()))
        turn.finished = saved.get("finished", False)
        turn.undo = tuple(saved["undo"]) if "undo" in saved else None
        turn.began, turn.pause = saved.get("began", 0), saved.get("pause")
        turn.teams = Teams.from_json(saved["teams"]) if "teams" in saved else None
        turn.left_when_out = tuple(saved.get("left_when_out", ()))
        turn.standing = {seat: dict(answers) for seat, answers in saved.get("standing", ())}
        flow = self.flow
        flow.stack.load(turn.state, saved, self._loading, flow.kind_of)
        for seat, data in saved.get("own", ()):
            flow.own_stacks[seat].load(self.state_name(seat), data, self._loading, flow.kind_of)
        if "shared" in saved:
            restore_links(self._holders(vars), saved["shared"])

    @property
    def dropped_fields(self) -> list[str]:
        """The stored fields that no class declares, and that the next save would leave out."""
        return list(self._loading.dropped)

    @property
    def has_pieces(self) -> bool:
        return self._saving.piece_count > 0

    def _holders(self, values: Callable[[Any], dict[str, Any]]) -> dict[str, dict[str, Any]]:
        holders = {"game": values(self.game)} | {str(p.seat): values(p) for p in self._players}
        for seat, stack in {0: self.flow.stack, **self.flow.own_stacks}.items():
            holders |= {f"{seat}:{n}": values(e.state) for n, e in enumerate(stack.waiting)}
            if stack.current:
                holders[f"{seat}:"] = values(stack.current.state)
        return holders

    def save(self, is_final: bool = False) -> Saved:
        """The position as JSON. Keys that would be empty are left out: there is one per move."""
        game, turn, saving, save_player = (
            self.game,
            self.turn,
            self._saving,
            self._player_layout.save,
        )
        if game.players is not self._players and tuple(game.players) != self._players:
            raise RulesError("game.players cannot be changed: keep your own order in a field")
        saving.met, saving.named, saving.is_final = [], set(), is_final
        saved: Saved = {
            "version": game.version,
            "state": turn.state,
            "game": self._game_layout.save(game, saving),
            "players": [save_player(player, saving) for player in game.players],
            "active_player": game.active_player.seat,
            "prompts": list(map(list, turn.prompts.items())),
            "random": game.random.counter,
            "stats": list(map(dict, game.stats._values)),
        }
        self._save_stacks(saved)
        if saving.piece_count:
            saved["pieces"] = saving.piece_count
        if len(set(saving.met)) < len(saving.met):
            shared = {key for key, count in Counter(saving.met).items() if count > 1}
            saved["shared"] = find_links(self._holders(_field_values), shared)
        if turn.private:
            saved["private"] = [[seat, name] for seat, name in turn.private.items()]
        if turn.finished:
            saved["finished"] = True
        if turn.undo:
            saved["undo"] = list(turn.undo)
        if turn.began:
            saved["began"] = turn.began
        if turn.teams:
            saved["teams"] = turn.teams.to_json()
        if turn.left_when_out:
            saved["left_when_out"] = list(turn.left_when_out)
        if turn.standing:
            saved["standing"] = [[seat, dict(answers)] for seat, answers in turn.standing.items()]
        if game.victory is not None:
            saved["victory"] = bool(game.victory)
        return saved

    def _save_stacks(self, saved: Saved) -> None:
        flow = self.flow
        if flow.stack.current or flow.stack.waiting:
            saved |= flow.stack.save(self._saving, is_shown=True)
        for seat, stack in flow.own_stacks.items():
            if data := stack.save(self._saving, is_shown=False):
                saved.setdefault("own", []).append([seat, data])

    def _frame(self) -> Saved:
        saved = self.save() | {"state": "", "prompts": []}
        for key in ("private", "undo", "fields", "known_to", "stack", "own"):
            saved.pop(key, None)
        return saved

    def can_act(self, seat: int) -> bool:
        """Whether the seat is active, and not a stand-in's."""
        return seat in self.turn.prompts and not self.game.players[seat - 1].zombie

    def state_name(self, seat: int | None) -> str:
        return self.turn.private.get(seat or 0) or self.turn.state

    def marks_for(self, owner: int | None, seat: int | None) -> tuple[Visibility, ...]:
        """The marks under which a field of the seat `owner`, or of nobody, reaches `seat`."""
        if owner is None or seat is None:
            return _PUBLIC
        if owner == seat:
            return _OWN
        return _TEAM if self.turn.teams and seat in self.turn.teams.with_seat(owner) else _PUBLIC

    def shown_states(self, seat: int | None) -> list[tuple[Any, tuple[Visibility, ...]]]:
        """The table's state and the seat's own, each with the marks that reach `seat` in it."""
        if not self.turn.state:
            return []
        shared, owner = self.flow.table_state(), self.game.active_player
        if isinstance(shared, PlayerState):
            owner = shared.player
        states = [(shared, self.marks_for(owner.seat, seat))]
        if seat is not None and seat in self.turn.private:
            states.append((self.flow.state_of(seat), _OWN))
        return states

    def values_in_states(self) -> Iterator[tuple[Any, Field, Any]]:
        """Each state that is in progress or waits, with each field that it stores and its value."""
        for stack in (self.flow.stack, *self.flow.own_stacks.values()):
            for state, _known_to in stack.entries():
                layout = state_layout(type(state))
                for name, value in layout.values(state).items():
                    yield state, layout.fields[name], value

    def state_args(self, seat: int | None) -> dict[str, Any]:
        """The marked fields and unfiltered `get_args` of the table's state and the seat's own."""
        args: dict[str, Any] = {}
        for state, marks in self.shown_states(seat):
            for field in state_layout(type(state)).shown:
                if field.audience in marks:
                    args[field.name] = Allowed(getattr(state, field.name))
            if isinstance(state, SharedDecision):
                args |= state.get_args()
            elif seat in self.turn.private:
                args |= state.get_args(self.game.players[(seat or 0) - 1])
        return args


def _field_values(holder: Any) -> dict[str, Any]:
    if isinstance(holder, State):
        return state_layout(type(holder)).values(holder)
    return {field.name: vars(holder)[field.name] for field in layout_of(type(holder)).fields}
