"""Opening the store: checking it, migrating it, and finding its key."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.config import Config
from bot.store.cipher import Key
from bot.store.database import Database
from bot.store.engines import create_engine, location, sqlite_path
from bot.store.errors import HOW_TO_RESTORE, DamagedError, explained
from bot.store.key_files import KeyFiles, read_key
from bot.store.schema import migrate, take_turn
from bot.store.sealing import key_fingerprint, unlock, vacuum_if_owed
from classifiers.errors import InputError

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_database(config: Config) -> AsyncIterator[Database]:
    """Open the store, creating or migrating it. Refuse one that is damaged or has been emptied."""
    keys, place = KeyFiles(config), location(config)
    with explained(place):
        is_new_file = check_sqlite_file(config)
    async with opened(config) as engine:
        with explained(place):
            async with engine.begin() as connection:
                await check_pages(connection, place)
                await connection.run_sync(migrate)
                key = await _find_key(connection, config, is_new_file=is_new_file)
                cipher = await unlock(connection, key)
            await finish_key_change(engine, keys, key)
        yield Database(engine, cipher, place)


@asynccontextmanager
async def opened(config: Config) -> AsyncIterator[AsyncEngine]:
    """Connect to the store without checking or migrating it."""
    with explained(location(config)):
        engine = create_engine(config)
    try:
        yield engine
    finally:
        await engine.dispose()


def require_store(config: Config) -> None:
    """Refuse to work on a SQLite file that is missing or empty."""
    with explained(location(config)):
        if check_sqlite_file(config):
            raise InputError(f"no database in {config.data_dir}: check data_dir and --config")


async def finish_key_change(engine: AsyncEngine, keys: KeyFiles, key: Key) -> None:
    """After the database commits to a key, put its file in place and wipe the old data."""
    async with engine.begin() as connection:
        await connection.run_sync(take_turn)
        keys.settle(key)
    async with engine.connect() as connection:
        await vacuum_if_owed(connection)


async def check_pages(connection: AsyncConnection, place: object) -> None:
    """Read a SQLite file through. PostgreSQL reports damage only when a query meets it."""
    if connection.dialect.name == "sqlite":
        found = await connection.exec_driver_sql("PRAGMA quick_check(1)")
        if found.scalar() != "ok":
            raise DamagedError(place, "a page cannot be read")


def check_sqlite_file(config: Config) -> bool:
    """Refuse a file that has vanished or been emptied, and say whether it is yet to be created.

    This comes before connecting, which would create the file and discard its log.
    """
    if config.database_url:
        return False
    file = sqlite_path(config)
    is_new = not file.exists()
    if is_new or file.stat().st_size == 0:
        refuse_if_data_is_lost(config, is_new_file=is_new)
    return is_new


def refuse_if_data_is_lost(config: Config, *, is_new_file: bool) -> None:
    """Refuse a database that holds nothing, if a key shows that it once held something."""
    key = KeyFiles(config).existing()
    # An operator may supply `key_file` ahead of a first start.
    supplied = config.key_file and (is_new_file or config.database_url)
    if key is None or supplied:
        return
    moving = "To bring SQLite's data along, run `rifq copy-to-postgres`. "
    raise InputError(
        f"the database at {location(config)} is missing or empty, though its key {key} exists. "
        f"{HOW_TO_RESTORE}. {moving if config.database_url else ''}"
        "To start with nothing instead, move the key away"
    )


async def _find_key(connection: AsyncConnection, config: Config, *, is_new_file: bool) -> Key:
    keys = KeyFiles(config)
    if fingerprint := await key_fingerprint(connection):
        return read_key(keys.locate(fingerprint))
    refuse_if_data_is_lost(config, is_new_file=is_new_file)
    supplied = keys.existing()
    key = read_key(supplied) if supplied else keys.draft_new()
    log.info("Starting a new database. Its key is %s: keep a copy of it", keys.path)
    return key
