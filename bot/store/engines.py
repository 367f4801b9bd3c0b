"""Connecting to SQLite or PostgreSQL, and bringing its schema up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.util import CommandError
from sqlalchemy import URL, Connection, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.config import Config
from classifiers.errors import InputError

_PRAGMAS = ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON")


def sqlite_path(config: Config) -> Path:
    return config.data_dir / "rifq.db"


def create_engine(config: Config) -> AsyncEngine:
    if config.database_url:
        return postgres_engine(config.database_url.get_secret_value())
    return sqlite_engine(sqlite_path(config))


def postgres_engine(address: str) -> AsyncEngine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("database_url: expected postgresql://user:password@host/database")
    return create_async_engine(url.set(drivername="postgresql+asyncpg"), hide_parameters=True)


def sqlite_engine(path: Path) -> AsyncEngine:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its journals the same mode
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(path)),
        hide_parameters=True,
        pool_reset_on_return=None,  # every use ends in a commit or a rollback already
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def migrate(connection: Connection) -> None:
    """Apply the migrations that are missing, all or none."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each DDL alone
    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", "bot.store:migrations")
    try:
        command.upgrade(settings, "head")
    except CommandError:
        raise InputError("the database was written by a newer Rifq: upgrade this one") from None
