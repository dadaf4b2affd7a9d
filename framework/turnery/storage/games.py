"""Reads and writes what the site keeps about each game."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, select

from turnery.storage.accounts import USER_COLUMNS, User
from turnery.storage.database import Database
from turnery.storage.schema.accounts import users
from turnery.storage.schema.admin import game_members, game_settings
from turnery.storage.upsert import upsert

_STATUSES = select(game_settings.c.game, game_settings.c.status)


class GameStore:
    """Status, people, reload count and statistics' ids, by the game's name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def statuses(self) -> dict[str, str]:
        with self._database.read() as conn:
            return {row.game: row.status for row in conn.execute(_STATUSES)}

    def set_status(self, game: str, status: str) -> None:
        self._write(game, {"status": status})

    def reloads(self) -> dict[str, tuple[int, str | None]]:
        """How often each game was reloaded, and the fingerprint of the files that it last took."""
        query = select(*game_settings.c["game", "reloads", "fingerprint"])
        with self._database.read() as conn:
            return {row.game: (row.reloads, row.fingerprint) for row in conn.execute(query)}

    def count_reload(self, game: str, fingerprint: str, trial: Mapping[str, object]) -> int:
        """Gives the new count."""
        new = {"fingerprint": fingerprint, "trial": {**trial, "at": time.time()}}
        query = self._database.insert(game_settings).values(game=game, reloads=1, **new)
        changed = new | {"reloads": game_settings.c.reloads + 1}
        upserting = query.on_conflict_do_update(index_elements=["game"], set_=changed)
        with self._database.write() as conn:
            count: int = conn.execute(upserting.returning(game_settings.c.reloads)).scalar_one()
        return count

    def trial(self, game: str) -> dict[str, Any] | None:
        """What the last attempt to reload found, and `at` what time."""
        query = select(game_settings.c.trial).where(game_settings.c.game == game)
        with self._database.read() as conn:
            found: dict[str, Any] | None = conn.scalar(query)
        return found

    def set_trial(self, game: str, trial: Mapping[str, object]) -> None:
        self._write(game, {"trial": {**trial, "at": time.time()}})

    def stat_ids(self, game: str) -> dict[str, Any]:
        query = select(game_settings.c.stat_ids).where(game_settings.c.game == game)
        with self._database.read() as conn:
            return conn.scalar(query) or {}

    def set_stat_ids(self, game: str, record: dict[str, Any]) -> None:
        self._write(game, {"stat_ids": record})

    def roles(self, user_id: int) -> dict[str, str]:
        """The user's role in each game that they have one in."""
        query = select(game_members).where(game_members.c.user_id == user_id)
        with self._database.read() as conn:
            return {row.game: row.role for row in conn.execute(query)}

    def members(self, game: str) -> list[tuple[User, str]]:
        query = (
            select(game_members.c.role.label("game_role"), *USER_COLUMNS)
            .join_from(game_members, users)
            .where(game_members.c.game == game, ~users.c.deleted)
            .order_by(game_members.c.role, users.c.name_key)
        )
        with self._database.read() as conn:
            return [(User(*row[1:]), row[0]) for row in conn.execute(query)]

    def set_role(self, user_id: int, game: str, role: str | None) -> None:
        with self._database.write() as conn:
            if role is None:
                conn.execute(delete(game_members).filter_by(user_id=user_id, game=game))
            else:
                upsert(conn, game_members, user_id=user_id, game=game, role=role)

    def _write(self, game: str, new: dict[str, Any]) -> None:
        query = self._database.insert(game_settings).values(game=game, **new)
        with self._database.write() as conn:
            conn.execute(query.on_conflict_do_update(index_elements=["game"], set_=new))
