"""Bringing a database's schema up to date."""

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from classifiers.errors import InputError


def take_turn(connection: Connection) -> None:
    """Make any other process that is starting wait until this transaction ends."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each DDL alone
    else:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('rifq migration'))")


def migrate(connection: Connection) -> None:
    """Apply the migrations that are missing, all or none."""
    take_turn(connection)
    if not is_current(connection):
        command.upgrade(_alembic(connection), "head")


def is_current(connection: Connection) -> bool:
    """Say whether every migration has been applied."""
    scripts = ScriptDirectory.from_config(_alembic(connection))
    applied = MigrationContext.configure(connection).get_current_revision()
    if applied not in (None, *(script.revision for script in scripts.walk_revisions())):
        raise InputError("the database was written by a newer Rifq: upgrade this one")
    return applied == scripts.get_current_head()


def _alembic(connection: Connection) -> AlembicConfig:
    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", "bot.store:migrations")
    return settings
