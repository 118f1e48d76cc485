"""Alembic's entry point. `Database` hands it a connection, within a transaction."""

from alembic import context

from roadtest.store.tables import Table

context.configure(
    connection=context.config.attributes["connection"], target_metadata=Table.metadata
)
with context.begin_transaction():
    context.run_migrations()
