"""A seat at the table."""

from turnery.engine.marks import Public


class Player:
    """What one player has. Subclass it and declare fields with annotations."""

    score: Public[int] = 0
    score_aux: Public[int] = 0
    """Orders equal scores, higher first."""
    eliminated: Public[int] = 0
    """0 while in the game; then 1 for the first to go out, 2 for the next, and so on."""
    zombie: Public[bool] = False
    """True once the player has left and a stand-in has the seat."""

    def __init__(self, seat: int) -> None:
        self.seat = seat

    def __repr__(self) -> str:
        return f"Player {self.seat}"

    def __hash__(self) -> int:
        return self.seat  # so that a set of players has the same order in every process
