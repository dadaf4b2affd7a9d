"""What admins decide about each game, and the ids that its statistics have had."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, String, Table

from turnery.storage.schema import metadata

game_settings = Table(
    "game_settings",
    metadata,
    Column("game", String, primary_key=True),
    Column("status", String, nullable=False),
)

game_members = Table(
    "game_members",
    metadata,
    Column("user_id", Integer, ForeignKey("users.id"), primary_key=True),
    Column("game", String, primary_key=True),
    Column("role", String, nullable=False),
)

stat_ids = Table(
    "stat_ids",
    metadata,
    Column("game", String, primary_key=True),
    Column("scope", String, primary_key=True),
    Column("stat", BigInteger, primary_key=True),
    Column("key", String, nullable=False),
    Column("name", String, nullable=False),
    Column("type", String, nullable=False),
)
