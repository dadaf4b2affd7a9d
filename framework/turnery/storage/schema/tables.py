"""Game tables: their seats, moves, statistics, chat and failures. Times are epoch seconds."""

from typing import Any

import sqlalchemy as sa

from turnery.engine.teams import Teams
from turnery.storage.schema import JsonText, metadata
from turnery.storage.schema.accounts import users

_TURN_KEYS = ("active", "left", "thought", "decisions")
LACKS_SHOWN_SCORES = sa.text("shown_scores IS NULL AND status = 'finished'")


class TurnText(JsonText):
    """The turn as a list, since its usual keys would be a tenth of a row. Others follow by name."""

    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        if value and all(key in value for key in _TURN_KEYS):
            others = {key: each for key, each in value.items() if key not in _TURN_KEYS}
            value = [value[key] for key in _TURN_KEYS] + ([others] if others else [])
        return super().process_bind_param(value, dialect)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        stored = super().process_result_value(value, dialect)
        if not isinstance(stored, list):
            return stored
        others = stored[-1] if len(stored) > len(_TURN_KEYS) else {}
        return dict(zip(_TURN_KEYS, stored, strict=False)) | others


class TeamsText(JsonText):
    cache_ok = True

    def process_bind_param(self, value: Teams | None, dialect: sa.Dialect) -> str | None:
        return super().process_bind_param(value and value.to_json(), dialect)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Teams | None:
        stored = super().process_result_value(value, dialect)
        return Teams.from_json(stored) if stored else None


# One row. `uptime` counts the seconds during which some worker was serving: the clocks' time.
site = sa.Table(
    "site",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("secret_key", sa.Text, nullable=False),
    sa.Column("uptime", sa.Double, nullable=False),
    sa.Column("beat_at", sa.Double, nullable=False),
)

# An ordinary move leaves this row alone; `revision` counts every other kind of change.
tables = sa.Table(
    "tables",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("players", sa.Integer, nullable=False),
    sa.Column("options", JsonText, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("spectators", sa.Boolean, nullable=False),
    sa.Column("host", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("setup", JsonText),
    sa.Column("result", JsonText),
    sa.Column("end_reason", sa.String(16)),
    sa.Column("rematch", sa.String(16)),
    sa.Column("rematch_of", sa.String(16)),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("started_at", sa.Double),
    sa.Column("ended_at", sa.Double),
    sa.Column("replay_removed", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("teams", TeamsText),
    sa.Column("shown_scores", JsonText),
    sa.Column("auto_start", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("random_order", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index(None, "status", "created_at"),
    sa.Index(None, "replay_removed", "ended_at"),
    sa.Index(None, "game", sqlite_where=LACKS_SHOWN_SCORES, postgresql_where=LACKS_SHOWN_SCORES),
)

# A bot has no user. `ended_at` repeats the table's, so one index finds a user's games.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("table_id", sa.String(16), sa.ForeignKey(tables.c.id), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id)),
    sa.Column("has_left", sa.Boolean, nullable=False, default=False),
    sa.Column("wants_abandon", sa.Boolean, nullable=False, default=False),
    sa.Column("ended_at", sa.Double),
    sa.Column("score", sa.Double),
    sa.Column("rank", sa.Integer),
    sa.Column("won", sa.Boolean),
    sa.Column("level", sa.String(8)),
    sa.Column("departure", sa.String(16)),
    sa.Index(None, "user_id", "ended_at"),
)

# The newest row of a table is the whole truth about its game: state, turn and clocks.
# `state` holds the whole step (packing.py). Only rows from before schema 0006 fill `details` and
# `notifications`, and have the bare state there.
# No foreign key, because checking it would lock the table's row on every move.
moves = sa.Table(
    "moves",
    metadata,
    sa.Column("table_id", sa.String(16), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("seat", sa.Integer),
    sa.Column("action_id", sa.Text),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("uptime", sa.Double, nullable=False),
    sa.Column("automatic_next", sa.Boolean, nullable=False),
    sa.Column("turn", TurnText, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("notifications", sa.Text, nullable=False),
    sa.Column("state", sa.LargeBinary, nullable=False),
    sa.Index(
        None,
        "table_id",
        "seat",
        "action_id",
        unique=True,
        sqlite_where=sa.text("action_id IS NOT NULL"),
        postgresql_where=sa.text("action_id IS NOT NULL"),
    ),
)

# Seat 0 is the table itself. `common` marks the site's own statistics, whose ids a game may reuse.
statistics = sa.Table(
    "statistics",
    metadata,
    sa.Column("table_id", sa.String(16), sa.ForeignKey(tables.c.id), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("common", sa.Boolean, primary_key=True),
    sa.Column("stat_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("value", sa.Double, nullable=False),
    sqlite_with_rowid=False,
)

chat = sa.Table(
    "chat",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("table_id", sa.String(16), sa.ForeignKey(tables.c.id), nullable=False),
    sa.Column("channel", sa.String(16), nullable=False),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("line_id", sa.Text),
    sa.UniqueConstraint("table_id", "user_id", "line_id"),
    sa.Index(None, "table_id", "channel", "id"),
)

failures = sa.Table(
    "failures",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("table_id", sa.String(16), nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("seat", sa.Integer),
    sa.Column("action", JsonText, nullable=False),
    sa.Column("args", JsonText),
    sa.Column("traceback", JsonText, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
)
