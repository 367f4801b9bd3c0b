"""What an operator does to the store: back it up, restore it, move it, or replace a lost key."""

import shutil
import tempfile
from pathlib import Path

from bot.config import NO_SECRET, Config
from bot.store.copying import copy_store
from bot.store.database import Transaction, explained, key_fingerprint, location, opened, unlock
from bot.store.engines import migrate, sqlite_engine, sqlite_path
from bot.store.keys import read_key
from bot.store.locks import file_lock, sole_use
from classifiers.errors import InputError


async def back_up(config: Config, file: Path) -> tuple[int, int]:
    """Write the store to a new SQLite file, which appears only once it is whole."""
    _require_store(config)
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
                copied = await copy_store(store, copy)
        finally:
            await copy.dispose()
        draft.rename(file)
    return copied


async def restore(config: Config, file: Path) -> tuple[int, int]:
    """Fill an empty store from a backup, which may be an older version's and is not changed."""
    with tempfile.TemporaryDirectory() as folder:
        backup = config.model_copy(update={"data_dir": Path(folder), "database_url": NO_SECRET})
        with explained(file):
            shutil.copyfile(file, sqlite_path(backup))
        return await _transfer(backup, config, named=file)


async def copy_to_postgres(config: Config) -> tuple[int, int]:
    if not config.database_url:
        raise InputError("set database_url, or RIFQ_DATABASE_URL, to the PostgreSQL database first")
    local = config.model_copy(update={"database_url": NO_SECRET})
    _require_store(local)
    with file_lock(local):
        return await _transfer(local, config, named=sqlite_path(local))


async def replace_key(config: Config) -> None:
    _require_store(config)
    if config.key_path.exists():
        raise InputError(
            f"{config.key_path} exists, and a key is never overwritten. "
            "If it is the wrong one and the right one is lost, move it away first"
        )
    async with sole_use(config), opened(config) as store:
        with explained(location(config)):
            async with store.begin() as connection:
                await connection.run_sync(migrate)
                cipher = await unlock(connection, config, anew=True)
                await Transaction(connection, cipher).retention.give_up_sealed()


async def _transfer(source: Config, config: Config, named: Path) -> tuple[int, int]:
    async with sole_use(config), opened(source) as old:
        with explained(named):
            async with old.begin() as connection:
                await connection.run_sync(migrate)
                fingerprint = await key_fingerprint(connection)
        if fingerprint is None:
            raise InputError(f"{named} holds no Rifq database: give a file from `rifq backup`")
        if config.key_path.exists():  # without one, `rifq new-key` can still save the rest
            read_key(config.key_path, fingerprint)
        async with opened(config) as new:
            with explained(location(config)):
                return await copy_store(old, new)


def _require_store(config: Config) -> None:
    with explained(location(config)):
        if not config.database_url and not sqlite_path(config).exists():
            raise InputError(f"no database in {config.data_dir}: check data_dir and --config")
