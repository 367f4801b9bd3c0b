"""Small named values: adapters' bookmarks, heartbeats and the key's fingerprint."""

from sqlalchemy import delete, select

from bot.store.repository import Repository
from bot.store.tables import state


class State(Repository):
    """Text by section and key."""

    async def read(self, section: str) -> dict[str, str]:
        query = select(state.c.key, state.c.value).where(state.c.section == section)
        return {row.key: row.value for row in await self._connection.execute(query)}

    async def write(self, section: str, values: dict[str, str]) -> None:
        """Set values. An empty one removes its key."""
        insert = self._insert(state)
        await self._connection.execute(
            insert.on_conflict_do_update(
                index_elements=list(state.primary_key), set_={"value": insert.excluded.value}
            ),
            [{"section": section, "key": key, "value": value} for key, value in values.items()],
        )
        if not all(values.values()):
            await self._connection.execute(delete(state).where(state.c.value == ""))
