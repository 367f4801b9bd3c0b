"""What the repositories of one transaction have in common."""

from functools import cache

from sqlalchemy import Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.cipher import Cipher

Upsert = postgresql.Insert | sqlite.Insert


class Repository:
    """Queries over one part of the store, inside one transaction."""

    def __init__(self, connection: AsyncConnection, cipher: Cipher) -> None:
        self._connection = connection
        self._cipher = cipher

    def _insert(self, table: Table) -> Upsert:
        """Return an INSERT that can take an ON CONFLICT clause."""
        return insert_for(self._connection.dialect.name, table)


@cache
def insert_for(dialect: str, table: Table) -> Upsert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
