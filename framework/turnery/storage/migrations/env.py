"""Alembic's entry point. `Database.upgrade` runs it inside a transaction of its own."""

from alembic import context

from turnery.storage.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    transactional_ddl=True,
)
context.run_migrations()
