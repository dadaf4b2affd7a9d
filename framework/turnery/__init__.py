"""Everything that a game imports."""

from turnery.engine.actions import action
from turnery.engine.choices import OneOf, Pick
from turnery.engine.deck import Deck
from turnery.engine.errors import UserError
from turnery.engine.game import Game
from turnery.engine.marks import Private, Public, private, reveal
from turnery.engine.moves import Move, Moves, move, refuse
from turnery.engine.piece import Piece
from turnery.engine.player import Player
from turnery.engine.random import Random
from turnery.engine.states import (
    ActivePlayerState,
    GameEnd,
    GameState,
    MultipleActiveState,
    Next,
    PrivateState,
)
from turnery.engine.text import _, ngettext

__all__ = [
    "ActivePlayerState",
    "Deck",
    "Game",
    "GameEnd",
    "GameState",
    "Move",
    "Moves",
    "MultipleActiveState",
    "Next",
    "OneOf",
    "Pick",
    "Piece",
    "Player",
    "Private",
    "PrivateState",
    "Public",
    "Random",
    "UserError",
    "_",
    "action",
    "move",
    "ngettext",
    "private",
    "refuse",
    "reveal",
]
