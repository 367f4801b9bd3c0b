"""Alembic's entry point. The bot runs it on start, over a connection of its own."""

from alembic import context

from bot.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
