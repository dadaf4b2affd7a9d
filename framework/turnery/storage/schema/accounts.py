"""Users, their logins and their preferences."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, String, Table, Text

from turnery.storage.schema import metadata

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False),
    # The folded name of a registered user. Guests have none, so their names may repeat.
    Column("name_key", String, unique=True),
    Column("password_hash", String),
    Column("is_guest", Boolean, nullable=False, default=True),
    Column("role", String, nullable=False, default="player"),
    Column("banned", Boolean, nullable=False, default=False),
    Column("deleted", Boolean, nullable=False, default=False),
    Column("language", String),
    Column("created_at", Double, nullable=False, default=0.0),
)

# How each registered name looks. `twin` is 0, so a look has one owner, except for members who
# shared one before that was refused: the later ones have their id there.
name_looks = Table(
    "name_looks",
    metadata,
    Column("look", Text, primary_key=True),
    Column("twin", Integer, primary_key=True, autoincrement=False),
    Column("user_id", Integer, ForeignKey("users.id"), nullable=False, index=True),
)

logins = Table(
    "logins",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("user_id", Integer, ForeignKey("users.id"), nullable=False, index=True),
    Column("token_hash", String, nullable=False, unique=True),
    Column("kind", String, nullable=False),
    Column("label", String, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double, index=True),
    # Sockets remember a login by its id, so an id must never come back.
    sqlite_autoincrement=True,
)

preferences = Table(
    "preferences",
    metadata,
    Column("user_id", Integer, ForeignKey("users.id"), primary_key=True),
    Column("game", String, primary_key=True),
    Column("preference", BigInteger, primary_key=True),
    Column("value", BigInteger, nullable=False),
)
