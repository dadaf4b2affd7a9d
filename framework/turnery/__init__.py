"""Everything that a game imports."""

from turnery.engine.actions import action
from turnery.engine.cells import Hex, Square, connected
from turnery.engine.choice_types import FreeText, OneOf, Pick
from turnery.engine.deck import Deck
from turnery.engine.errors import UserError
from turnery.engine.game import Game
from turnery.engine.marks import Owned, Private, Public, Team, private, reveal
from turnery.engine.moves import Move, Moves, move, refuse
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.states import (
    ActivePlayerState,
    GameEnd,
    GameState,
    MultipleActiveState,
    PlayerState,
    PrivateState,
    ReactionState,
)
from turnery.engine.targets import Done, Next
from turnery.engine.text import _, ngettext, npgettext, pgettext

__all__ = [
    "ActivePlayerState",
    "Deck",
    "Done",
    "FreeText",
    "Game",
    "GameEnd",
    "GameState",
    "Hex",
    "Move",
    "Moves",
    "MultipleActiveState",
    "Next",
    "OneOf",
    "Owned",
    "Pick",
    "Piece",
    "Player",
    "PlayerState",
    "Private",
    "PrivateState",
    "Public",
    "Random",
    "ReactionState",
    "Square",
    "Team",
    "UserError",
    "_",
    "action",
    "connected",
    "move",
    "ngettext",
    "npgettext",
    "pgettext",
    "private",
    "refuse",
    "reveal",
]
