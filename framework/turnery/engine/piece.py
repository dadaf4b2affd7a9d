"""A card or tile that can lie face down in plain sight."""

from typing import Generic, TypeVar

from turnery.engine.player import Player

T = TypeVar("T")


class Piece(Generic[T]):
    """Viewers get its face only while it is face up, or if they have peeked at it."""

    __slots__ = ("face", "face_up", "id", "known_to", "was_public")

    def __init__(self, face: T, face_up: bool = False) -> None:
        self.face = face
        self.face_up = face_up
        self.known_to: set[int] = set()
        self.id: str | None = None  # opaque; given when the game is next saved
        self.was_public = False

    def show_to(self, *players: Player) -> None:
        """Let `players` peek. They see the face wherever it goes, until it is shuffled."""
        self.known_to.update(player.seat for player in players)

    def forget(self) -> None:
        """Turn it face down, end all peeks and give it a new id. A shuffle does this."""
        self.face_up = False
        self.known_to = set()
        self.id = None

    def __repr__(self) -> str:
        # An f-string would hand a hidden face to everyone.
        return f"Piece({self.face!r}, face_up=True)" if self.face_up else "Piece(face down)"
