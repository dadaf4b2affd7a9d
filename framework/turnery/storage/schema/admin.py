"""What admins decide about each game, and the ids that its statistics have had."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table

from turnery.storage.schema import JsonText, metadata
from turnery.storage.schema.accounts import users

game_settings = Table(
    "game_settings",
    metadata,
    Column("game", String, primary_key=True),
    Column("status", String, nullable=False, default="available"),
    # A worker that missed the message about a reload catches up by this count.
    Column("reloads", Integer, nullable=False, default=0),
    Column("stat_ids", JsonText),
    Column("fingerprint", String),  # of the files that the last reload put in service
    Column("trial", JsonText),
)

game_members = Table(
    "game_members",
    metadata,
    Column("user_id", Integer, ForeignKey(users.c.id), primary_key=True),
    Column("game", String, primary_key=True),
    Column("role", String, nullable=False),
)
