"""Small named values: adapters' bookmarks, heartbeats and the key's fingerprint."""

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.repository import insert_for
from bot.store.tables import state


class State:
    """Text by section and key. It needs no cipher, so it can be read before the key is found."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def read(self, section: str) -> dict[str, str]:
        query = select(state.c.key, state.c.value).where(state.c.section == section)
        return {row.key: row.value for row in await self._connection.execute(query)}

    async def write(self, section: str, values: dict[str, str]) -> None:
        """Set values. An empty one removes its key."""
        insert = insert_for(self._connection.dialect.name, state)
        await self._connection.execute(
            insert.on_conflict_do_update(
                index_elements=list(state.primary_key), set_={"value": insert.excluded.value}
            ),
            [{"section": section, "key": key, "value": value} for key, value in values.items()],
        )
        if not all(values.values()):
            await self._connection.execute(delete(state).where(state.c.value == ""))
