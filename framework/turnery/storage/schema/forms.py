"""The forms that were sent lately, so that each counts once."""

from sqlalchemy import Boolean, Column, Double, String, Table, Text

from turnery.storage.schema import metadata

sent_forms = Table(
    "sent_forms",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("at", Double, nullable=False, index=True),
    Column("location", Text),  # where it led; null while it is being handled
    Column("set_cookie", Boolean, nullable=False, default=False),
)
