"""Cuts a position down to what one seat may know. It is all that a bot's search is given.

A mask is itself a stored position. The unseen cards lie in it in sorted order, every other secret
is back at its default, and the seed, the statistics and the others' pending choices are gone.
"""

import copy
import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from turnery.bots.slots import Place, Pool, Slot, Unseen, places, state_places
from turnery.engine.codec import Loading, Saving, codec_for
from turnery.engine.match import Match
from turnery.engine.position import Position, Saved
from turnery.engine.random import Random
from turnery.engine.stack import EVERYONE, NOBODY, Entry, Stack
from turnery.engine.states import MultipleActiveState, State
from turnery.engine.visibility import resolve

StateAt = Callable[[int], Saved]


class CannotImagine(Exception):
    """A secret has no default to stand in for it."""


def mask_of(match: Match, seat: int, state_at: StateAt | None = None) -> bytes:
    """The mask of an active seat. `state_at` gives an earlier stored state by its version."""
    position = Position(match.rules, match.setup, before_pending_choices(match, seat, state_at))
    _drop_others_turns(position, seat)
    for place in secret_places(position, seat):
        forget(place)
    _sort_unseen(position, seat)
    saved = position.save()
    for key in ("undo", "began", "victory", "pieces"):
        saved.pop(key, None)
    saved |= {"random": 0, "stats": [], "prompts": [[s, 0] for s in sorted(position.turn.prompts)]}
    mask = {"seat": seat, "options": sorted(match.setup.options.items()), "state": saved}
    return json.dumps(_without_private_words(mask, seat), separators=(",", ":")).encode()


def before_pending_choices(match: Match, seat: int, state_at: StateAt | None) -> Saved:
    """The state from before the others moved unseen, while `seat` was making up its mind."""
    asked_at = match.position.turn.prompts[seat]
    if state_at is None or asked_at == match.version:
        return match.state
    earlier = Match.load(match.rules, match.setup, state_at(asked_at), asked_at)
    looks_the_same = _outline(earlier.view(seat)) == _outline(match.view(seat))
    return earlier.state if looks_the_same and seat in earlier.active else match.state


def _outline(view: Any) -> Any:
    """A view without who is active, and without the sizes of hidden decks."""
    if type(view) is list:
        return [_outline(item) for item in view]
    if type(view) is not dict:
        return view
    if view.get("cards", ()) is None:
        return None
    return {key: _outline(item) for key, item in view.items() if key != "active"}


def _drop_others_turns(position: Position, seat: int) -> None:
    turn, flow = position.turn, position.flow
    turn.standing = {seat: turn.standing[seat]} if seat in turn.standing else {}
    turn.private = {seat: turn.private[seat]} if seat in turn.private else {}
    for other in [other for other in flow.own_stacks if other != seat]:
        del flow.own_stacks[other]
    for owner, stack in [(0, flow.stack), *flow.own_stacks.items()]:
        _cut_at_first_secret(position, stack, seat, is_own=bool(owner))


def _cut_at_first_secret(position: Position, stack: Stack, seat: int, is_own: bool) -> None:
    """A search stops where a state would need a secret field that has no default."""

    def normal(entry: Entry) -> Entry:
        return Entry(entry.state, EVERYONE if entry.known_to in (seat, EVERYONE) else NOBODY)

    kept: list[Entry] = []
    for entry in reversed(stack.waiting):
        own = state_places(position, entry, seat, is_own)
        if any(_is_secret(place) and not _has_default(place) for place in own):
            break
        kept.insert(0, normal(entry))
    stack.waiting = kept
    stack.current = stack.current and normal(stack.current)


def _is_secret(place: Place) -> bool:
    return not (place.is_seen or place.field.codec.has_deck)


def _has_default(place: Place) -> bool:
    return hasattr(type(place.holder), place.field.name)


def secret_places(position: Position, seat: int) -> list[Place]:
    """The fields that `seat` cannot see, and that are not decks."""
    return [place for place in places(position, seat) if _is_secret(place)]


def default_of(place: Place) -> Any:
    if _has_default(place):
        return copy.deepcopy(getattr(type(place.holder), place.field.name))
    if place.field.codec.blank:
        return place.field.codec.blank()
    raise CannotImagine(place.name)


def forget(place: Place) -> None:
    if isinstance(place.holder, State) and _has_default(place):
        del vars(place.holder)[place.field.name]  # that it was given at all is a secret too
    else:
        vars(place.holder)[place.field.name] = default_of(place)


def unseen_cards(position: Position, unseen: Unseen) -> dict[Pool, list[tuple[str, Slot]]]:
    """For each pool, its slots, each with its card as JSON."""
    saving = Saving(type(position.game), Random(""))
    pools: dict[Pool, list[tuple[str, Slot]]] = defaultdict(list)
    for slot in unseen.slots:
        data = codec_for(slot.hint).encode(slot.card, saving)
        pools[slot.pool].append((json.dumps(data), slot))
    return pools


def _sort_unseen(position: Position, seat: int) -> None:
    unseen, game = Unseen(position, seat), position.game
    loading = Loading(game.players, type(game), is_stored=True)
    for pool in unseen_cards(position, unseen).values():
        for card, (_own, slot) in zip(sorted(card for card, _slot in pool), pool, strict=True):
            slot.put(codec_for(slot.hint).decode(json.loads(card), loading))
    for piece in unseen.seen_pieces:
        piece.known_to &= {seat}
    # Any id would do, but the table's own come from its seed and from how many it has given out.
    for number, slot in enumerate(unseen.slots):
        with suppress(AttributeError):
            slot.holder.id = slot.holder.id or str(number)


def _without_private_words(data: Any, seat: int) -> Any:
    if type(data) in (list, tuple):
        return [_without_private_words(item, seat) for item in data]
    if type(data) is not dict:
        return data
    if "$english" in data:
        return resolve(data, seat)
    return {key: _without_private_words(item, seat) for key, item in data.items()}


def must_choose_again(position: Position, seat: int) -> list[int]:
    """The other seats of a simultaneous state whose choices or private states a mask lacks."""
    state = position.flow.table_state()
    if not isinstance(state, MultipleActiveState):
        return []
    keeps_secrets = {place.owner for place in secret_places(position, seat)}
    asked = {player.seat for player in state.active_players() if not player.eliminated}
    return sorted((set(position.turn.prompts) | (asked & keeps_secrets)) - {seat})
