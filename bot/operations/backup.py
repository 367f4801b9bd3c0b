"""Backing the store up, restoring it, and moving it to PostgreSQL."""

import shutil
import tempfile
from pathlib import Path

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config import NO_SECRET, Config
from bot.store.copying import copy_store
from bot.store.engines import location, sqlite_engine, sqlite_path
from bot.store.errors import explained
from bot.store.key_files import KeyFiles, read_key
from bot.store.locks import file_lock, sole_use
from bot.store.opening import check_pages, opened, require_store
from bot.store.schema import migrate
from bot.store.sealing import key_fingerprint, reseal, unlock
from classifiers.errors import InputError


async def back_up(config: Config, file: Path) -> tuple[int, int]:
    """Write the store to a new SQLite file, which appears only once it is whole."""
    require_store(config)
    if file.exists():  # noqa: ASYNC240 - nothing else is running
        raise InputError(f"{file} exists, and is left as it is: name a new file")
    try:
        folder = tempfile.TemporaryDirectory(dir=file.parent, prefix=".rifq-backup-")
    except OSError as error:
        raise InputError(f"cannot write in {file.parent}: {error.strerror}") from None
    with folder, explained(f"{location(config)}, or write {file}"):
        draft = Path(folder.name) / file.name
        copy = sqlite_engine(draft)
        try:
            async with opened(config) as store:
                copied = await copy_store(store, copy, as_backup=True)
        finally:
            await copy.dispose()
        draft.rename(file)
    return copied


async def restore(config: Config, file: Path) -> tuple[int, int]:
    """Fill an empty store from a backup. It works on a copy, which it may have to migrate."""
    with tempfile.TemporaryDirectory() as folder:
        backup = config.model_copy(update={"data_dir": Path(folder), "database_url": NO_SECRET})
        with explained(file):
            shutil.copyfile(file, sqlite_path(backup))
        return await _transfer(backup, config, named=file)


async def copy_to_postgres(config: Config) -> tuple[int, int]:
    if not config.database_url:
        raise InputError("set database_url, or RIFQ_DATABASE_URL, to the PostgreSQL database first")
    local = config.model_copy(update={"database_url": NO_SECRET})
    require_store(local)
    with file_lock(local):
        return await _transfer(local, config, named=sqlite_path(local))


async def _transfer(source: Config, config: Config, named: Path) -> tuple[int, int]:
    async with sole_use(config), opened(source) as old:
        with explained(named):
            async with old.begin() as connection:
                await check_pages(connection, named)
                await connection.run_sync(migrate)
                fingerprint = await key_fingerprint(connection)
                if fingerprint is None:
                    raise InputError(
                        f"{named} holds no Rifq database: give a file from `rifq backup`"
                    )
                await _bring_under_key(connection, KeyFiles(config), fingerprint)
        async with opened(config) as new:
            with explained(location(config)):
                return await copy_store(old, new)


async def _bring_under_key(connection: AsyncConnection, keys: KeyFiles, fingerprint: str) -> None:
    """Encrypt a backup under the present key, if it was made with one that has been replaced."""
    found = keys.holding(fingerprint)
    if found is None and keys.existing() is None:
        return  # the key can be put in place later, or `rifq new-key` can save the rest
    key = read_key(found or keys.locate(fingerprint))
    if keys.is_replaced(key):
        await reseal(connection, key, read_key(keys.path))
    else:
        await unlock(connection, key)
