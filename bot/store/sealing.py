"""Work on everything that is encrypted: tying a database to a key, and changing that key."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import orjson
from cryptography.fernet import InvalidToken, MultiFernet
from sqlalchemy import (
    Column,
    LargeBinary,
    RowMapping,
    Table,
    bindparam,
    delete,
    inspect,
    literal,
    select,
    tuple_,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.cipher import Cipher, Key
from bot.store.errors import DamagedError
from bot.store.rows_in_clear import SEALERS, Values
from bot.store.state import State
from bot.store.tables import cases, changes, groups, metadata, state
from policies.allowed_texts import is_hash

_KEY = "key"  # the section of `state` that describes the key
_OWED = "owed"  # the section for work that must be finished, even after a crash
_ROWS_AT_ONCE = 200


async def key_fingerprint(connection: AsyncConnection) -> str | None:
    """Return the fingerprint of the database's key, or None if it has never been used."""
    if not await connection.run_sync(lambda plain: inspect(plain).has_table(state.name)):
        return None
    return (await State(connection).read(_KEY)).get("fingerprint")


async def unlock(connection: AsyncConnection, key: Key) -> Cipher:
    """Return the database's cipher, and encrypt whatever version 0.1.0 left in clear."""
    stored = State(connection)
    if sealed_secret := (await stored.read(_KEY)).get("hashing_secret"):
        try:
            secret = key.fernet.decrypt(sealed_secret)
        except InvalidToken:
            raise DamagedError("data_dir or database_url", "its secret is unreadable") from None
    else:
        secret = secrets.token_bytes(32)
        await _bind(connection, key, secret)
    cipher = Cipher(key, secret)
    if "sealing" in await stored.read(_OWED):
        for table, seal in SEALERS.items():
            await _rewrite(connection, table, partial(seal, cipher=cipher))
        await stored.write(_OWED, {"sealing": "", "vacuum": "yes"})
    return cipher


async def reseal(connection: AsyncConnection, old: Key, new: Key) -> None:
    """Encrypt everything again under a new key."""
    await unlock(connection, old)
    both = MultiFernet([new.fernet, old.fernet])

    def rotated(sealed: bytes | None) -> bytes | None:
        try:
            return sealed and both.rotate(sealed)
        except InvalidToken:
            return b""  # it was unreadable already

    for column in _sealed_columns():
        await _rewrite(connection, column.table, _changing(column, rotated))
    stored = State(connection)
    await _bind(connection, new, both.decrypt((await stored.read(_KEY))["hashing_secret"]))
    await stored.write(_OWED, {"vacuum": "yes"})


async def give_up_sealed(connection: AsyncConnection, new: Key) -> None:
    """Erase everything that needs the lost key, and tie the database to a new one."""
    await connection.execute(delete(changes))
    for column in _sealed_columns():
        emptying = update(column.table).values({column: None})
        await connection.execute(emptying if column.nullable else delete(column.table))
    await connection.execute(update(cases).values(handle_id=""))
    await _rewrite(connection, groups, _without_hashes)
    await State(connection).write(_KEY, {"hashing_secret": ""})
    await unlock(connection, new)


async def vacuum_if_owed(connection: AsyncConnection) -> None:
    """Write the database's files afresh, so that no free space holds what was replaced."""
    await connection.execution_options(isolation_level="AUTOCOMMIT")
    stored = State(connection)
    if "vacuum" in await stored.read(_OWED):
        if connection.dialect.name == "sqlite":
            await connection.exec_driver_sql("VACUUM")
            await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            tables = ", ".join(metadata.tables)
            await connection.exec_driver_sql(f"VACUUM FULL {tables}")
        await stored.write(_OWED, {"vacuum": ""})


async def _bind(connection: AsyncConnection, key: Key, secret: bytes) -> None:
    described = {
        "fingerprint": key.fingerprint,
        "hashing_secret": key.fernet.encrypt(secret).decode(),
    }
    await State(connection).write(_KEY, described)


def _sealed_columns() -> list[Column[Any]]:
    columns = (column for table in metadata.sorted_tables for column in table.columns)
    return [column for column in columns if isinstance(column.type, LargeBinary)]


def _changing(column: Column[Any], change: Callable[[Any], Any]) -> Callable[[RowMapping], Values]:
    return lambda row: {column.name: change(row[column.name])}


async def _rewrite(
    connection: AsyncConnection, table: Table, new_values: Callable[[RowMapping], Values]
) -> None:
    """Update every row of a table, holding only a few in memory."""
    identity = list(table.primary_key)
    page = select(table).order_by(*identity).limit(_ROWS_AT_ONCE)
    save = update(table).where(*(column == bindparam(f"of_{column.name}") for column in identity))
    query = page
    while rows := (await connection.execute(query)).mappings().all():
        await connection.execute(
            save,
            [new_values(row) | {f"of_{c.name}": row[c.name] for c in identity} for row in rows],
        )
        last = (literal(rows[-1][column.name], column.type) for column in identity)
        query = page.where(tuple_(*identity) > tuple_(*last))


def _without_hashes(row: RowMapping) -> Values:
    group = orjson.loads(row["body"])
    document = group["settings"]["document"]
    if entries := document.get("allowed_texts"):
        document["allowed_texts"] = [entry for entry in entries if not is_hash(entry)]
    return {"body": orjson.dumps(group).decode()}
