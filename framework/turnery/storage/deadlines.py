"""How long anything may wait for the database, in seconds.

The order matters. The server frees a vanished worker's locks before anyone gives up waiting for
them, and says why a statement failed before the client takes its silence for a dead link.
"""

from dataclasses import dataclass

CONNECT = 5
CHECKOUT = 10  # for one of the pool's connections, or for SQLite's one writer
DB_TIMEOUT = 15  # for a move to be stored, whatever it waits for


@dataclass(frozen=True, slots=True)
class Deadlines:
    """The limits of one transaction."""

    idle: float = 6
    """Between its statements."""
    lock: float = 7
    statement: float = 8
    answer: float = 10
    """The client's wait for any answer, also to COMMIT and ROLLBACK."""


USUAL = Deadlines()
BRIEF_LOCKS = Deadlines(lock=0.05)  # for work that would rather come back than hold others up
BULK = Deadlines(idle=15, lock=20, statement=300, answer=305)  # migrating, and moving a site
