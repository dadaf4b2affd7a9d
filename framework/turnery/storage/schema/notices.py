"""Notices, the ways to reach a user who is away, and what waits to be sent."""

import sqlalchemy as sa

from turnery.storage.schema import JsonText, metadata
from turnery.storage.schema.accounts import logins, users

# `is_fresh` marks a row whose arrival or voiding no worker has announced yet.
notices = sa.Table(
    "notices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("table_id", sa.String(16), index=True),
    sa.Column("tournament", sa.Text, index=True),
    sa.Column("sender", sa.Integer),
    sa.Column("details", JsonText, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("is_read", sa.Boolean, nullable=False),
    sa.Column("is_void", sa.Boolean, nullable=False),
    sa.Column("is_fresh", sa.Boolean, nullable=False, index=True),
    sqlite_autoincrement=True,
)

# A running table whose players get notices, and how far those have followed it. A later move is
# looked at once it is `wait` seconds old; without one, the table is looked at again at `check_at`,
# an uptime.
notified_tables = sa.Table(
    "notified_tables",
    metadata,
    sa.Column("table_id", sa.String(16), primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("wait", sa.Double, nullable=False),
    sa.Column("check_at", sa.Double),
)

# `muted` lists the topics that are not to be mailed.
mail_addresses = sa.Table(
    "mail_addresses",
    metadata,
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), primary_key=True),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("address_key", sa.Text, nullable=False, index=True),
    sa.Column("is_confirmed", sa.Boolean, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("muted", JsonText, nullable=False),
    sa.Column("unsubscribe_token", sa.Text, nullable=False, unique=True),
)

# A subscription ends with its login, so whoever uses the browser next is told nothing.
push_subscriptions = sa.Table(
    "push_subscriptions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column(
        "login_id",
        sa.Integer,
        sa.ForeignKey(logins.c.id, ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    sa.Column("endpoint", sa.Text, nullable=False, unique=True),
    sa.Column("public_key", sa.Text, nullable=False),
    sa.Column("auth_secret", sa.Text, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)

# One row, made at first use: the key with which the site signs its pushes.
push_key = sa.Table(
    "push_key",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("private_key", sa.Text, nullable=False),
)

# `due_at` is empty once a row is settled. It then stays for a while, to count against the limits.
outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey(users.c.id), nullable=False, index=True),
    sa.Column("purpose", sa.String(16), nullable=False),
    sa.Column("notice_id", sa.Integer),
    sa.Column("subscription_id", sa.Integer),
    sa.Column("about", sa.Text, index=True),
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("due_at", sa.Double, index=True),
    sa.Column("claimed_until", sa.Double, nullable=False, default=0.0),
    sa.Column("failures", sa.Integer, nullable=False, default=0),
    sa.Column("sent_at", sa.Double),
    sqlite_autoincrement=True,
)
