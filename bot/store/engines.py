"""Connecting to SQLite or PostgreSQL."""

from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.config import Config
from bot.store import postgres, sqlite
from bot.store.key_files import keep_private

_PRAGMAS = ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON")


def sqlite_path(config: Config) -> Path:
    return config.data_dir / "rifq.db"


def location(config: Config) -> str:
    """Name the database for an error message. Its address may hold a password."""
    return "database_url" if config.database_url else str(config.data_dir)


def create_engine(config: Config) -> AsyncEngine:
    if config.database_url:
        return postgres_engine(config.database_url.get_secret_value())
    return sqlite_engine(sqlite_path(config))


def postgres_engine(address: str) -> AsyncEngine:
    return create_async_engine(
        "postgresql+asyncpg://",
        async_creator=partial(postgres.connect, address),
        hide_parameters=True,
    )


def sqlite_engine(path: Path) -> AsyncEngine:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its journals the same mode
    keep_private(path)
    engine = create_async_engine(
        URL.create(sqlite.DRIVER, database=str(path)),
        hide_parameters=True,
        pool_reset_on_return=None,  # every use ends in a commit or a rollback already
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        script = "".join(f"PRAGMA {pragma};" for pragma in _PRAGMAS)
        connection.run(partial(connection.executescript, script))

    return engine


async def truncate_log(engine: AsyncEngine) -> bool:
    """Empty SQLite's write-ahead log without waiting for readers, and return whether it worked."""
    if engine.dialect.name != "sqlite":
        return True
    async with engine.connect() as connection:
        busy = (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
    return not busy
