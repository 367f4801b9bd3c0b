"""Replacing a key that has leaked, or one that is lost."""

from pathlib import Path

from bot.config import Config
from bot.store.engines import location
from bot.store.errors import explained
from bot.store.key_files import KeyFiles, read_key
from bot.store.locks import sole_use
from bot.store.opening import finish_key_change, open_database, opened, require_store
from bot.store.schema import migrate
from bot.store.sealing import give_up_sealed, key_fingerprint, reseal
from classifiers.errors import InputError


async def rotate_key(config: Config) -> Path:
    """Encrypt everything under a new key, all or nothing. Return where the old key is kept."""
    require_store(config)
    keys = KeyFiles(config)
    async with sole_use(config), open_database(config) as database:
        if not keys.path.exists():
            raise InputError(f"the key is not at {keys.path}: `rifq doctor` says how to move it")
        old, new = read_key(keys.path), keys.draft_new()
        with explained(location(config)):
            async with database.engine.begin() as connection:
                await reseal(connection, old, new)
            await finish_key_change(database.engine, keys, new)
    return keys.retired_path(old)


async def replace_lost_key(config: Config) -> None:
    require_store(config)
    keys = KeyFiles(config)
    async with sole_use(config), opened(config) as engine:
        with explained(location(config)):
            async with engine.begin() as connection:
                await connection.run_sync(migrate)
                _refuse_unless_lost(keys, await key_fingerprint(connection))
                new = keys.draft_new()
                await give_up_sealed(connection, new)
            await finish_key_change(engine, keys, new)


def _refuse_unless_lost(keys: KeyFiles, fingerprint: str | None) -> None:
    if fingerprint and (found := keys.holding(fingerprint)):
        raise InputError(
            f"the key is not lost: it is {found}. To replace it, run `rifq rotate-key`"
        )
    if other := keys.existing():
        raise InputError(
            f"{other} exists, and a key is never overwritten. "
            "If it is the wrong one and the right one is lost, move it away first"
        )
