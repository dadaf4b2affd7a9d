"""Each user's standing at each game, and how their rating got there."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.accounts import users
from turnery.storage.schema.ratings import rating_changes as changes
from turnery.storage.schema.ratings import standings


@dataclass(frozen=True)
class Standing:
    """One user at one game. `mu`, `sigma` and `rating` are None until their first rated table."""

    user_id: int
    game: str
    played: int = 0
    won: int = 0
    rated: int = 0
    mu: float | None = None
    sigma: float | None = None
    rating: int | None = None
    drawn: int = 0


class Leader(NamedTuple):
    place: int
    name: str
    standing: Standing


class RatingPoint(NamedTuple):
    """The rating after a user's nth rated table."""

    number: int
    at: float
    rating: int


_LISTED = standings.join(users)
_IN_GOOD_STANDING = ~users.c.banned & ~users.c.deleted
_OF_USERS = standings.select().where(
    standings.c.game == sa.bindparam("game"),
    standings.c.user_id.in_(sa.bindparam("users", expanding=True)),
)
_INSERT = standings.insert()
_UPDATE = standings.update().where(
    standings.c.user_id == sa.bindparam("whose"), standings.c.game == sa.bindparam("at_game")
)


def read_standings(
    conn: sa.Connection, game: str, user_ids: Collection[int]
) -> dict[int, Standing]:
    """A standing for each user, blank for those who are new to the game."""
    rows = conn.execute(_OF_USERS, {"game": game, "users": list(user_ids)})
    found = {row.user_id: Standing(*row) for row in rows}
    return {user: found.get(user, Standing(user, game)) for user in user_ids}


def write_standings(conn: sa.Connection, changed: Collection[Standing]) -> None:
    """Only for a transaction that has the game to itself: see `TotalStore.count_table`."""
    if new := [vars(each) for each in changed if each.played == 1]:
        conn.execute(_INSERT, new)
    if known := [each for each in changed if each.played > 1]:
        rows = [vars(each) | {"whose": each.user_id, "at_game": each.game} for each in known]
        conn.execute(_UPDATE, rows)


def recount_as_draw(conn: sa.Connection, game: str, user_ids: Collection[int]) -> None:
    """Correct a table that an earlier release counted as a win for each of its players."""
    theirs = standings.c.game == game, standings.c.user_id.in_(user_ids), standings.c.won > 0
    moved = {"won": standings.c.won - 1, "drawn": standings.c.drawn + 1}
    conn.execute(standings.update().where(*theirs).values(moved))


def write_change(
    conn: sa.Connection, after: Standing, change: int, table_id: str, at: float
) -> None:
    row = {"user_id": after.user_id, "game": after.game, "number": after.rated}
    row |= {"rating": after.rating, "change": change, "table_id": table_id}
    conn.execute(changes.insert(), row | {"at": at})


class RatingStore:
    """Reads ratings. Banned and deleted users hold no place."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_user(self, user: int) -> dict[str, Standing]:
        """By game, the most played first."""
        query = standings.select().where(standings.c.user_id == user)
        with self._database.read() as conn:
            rows = conn.execute(query.order_by(standings.c.played.desc(), standings.c.game))
            return {row.game: Standing(*row) for row in rows}

    def place(self, standing: Standing) -> int | None:
        """The place on the leaderboard, which equal ratings share."""
        if standing.rating is None:
            return None
        query = (
            sa.select(sa.func.count())
            .select_from(_LISTED)
            .where(standings.c.game == standing.game, standings.c.rating > standing.rating)
            .where(_IN_GOOD_STANDING)
        )
        with self._database.read() as conn:
            return 1 + conn.execute(query).scalar_one()

    def leaders(self, game: str, limit: int, offset: int = 0) -> list[Leader]:
        query = (
            sa.select(users.c.name, standings)
            .select_from(_LISTED)
            .where(standings.c.game == game, standings.c.rating.is_not(None), _IN_GOOD_STANDING)
            .order_by(standings.c.rating.desc(), standings.c.user_id)
        )
        with self._database.read() as conn:
            rows = conn.execute(query.slice(offset, offset + limit)).all()
        leaders: list[Leader] = []
        for position, (name, *fields) in enumerate(rows, offset + 1):
            standing = Standing(*fields)
            if leaders:
                tied = leaders[-1].standing.rating == standing.rating
                place = leaders[-1].place if tied else position
            else:
                place = (self.place(standing) or 1) if offset else 1
            leaders.append(Leader(place, name, standing))
        return leaders

    def course(self, standing: Standing, most: int) -> list[RatingPoint]:
        """At most so many evenly spaced points of the rating, with its first and its last."""
        numbers = {1 + (standing.rated - 1) * step // (most - 1) for step in range(most)}
        query = (
            sa.select(changes.c.number, changes.c.at, changes.c.rating)
            .where(changes.c.user_id == standing.user_id, changes.c.game == standing.game)
            .where(changes.c.number.in_(sorted(numbers)))
        )
        with self._database.read() as conn:
            return sorted(RatingPoint(*row) for row in conn.execute(query))

    def changes_at(self, user: int, table_ids: Collection[str]) -> dict[str, int]:
        """What each of these tables did to the user's rating, if it was rated."""
        # Asking by table alone keeps the planner off the index of all the user's changes.
        query = changes.select().where(changes.c.table_id.in_(table_ids))
        with self._database.read() as conn:
            return {row.table_id: row.change for row in conn.execute(query) if row.user_id == user}
