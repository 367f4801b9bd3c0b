"""The admins who asked for a group's alerts."""

from sqlalchemy import delete, select

from bot.store.repository import Repository
from bot.store.tables import subscribers


class Subscribers(Repository):
    """One row for each admin of each group."""

    async def add(self, group: int, member: str) -> None:
        await self._connection.execute(
            self._insert(subscribers).on_conflict_do_nothing(),
            {"group_id": group, "member": member},
        )

    async def remove(self, group: int, member: str) -> None:
        await self._connection.execute(
            delete(subscribers).where(
                subscribers.c.group_id == group, subscribers.c.member == member
            )
        )

    async def of_group(self, group: int) -> list[str]:
        query = select(subscribers.c.member).where(subscribers.c.group_id == group)
        return list(await self._connection.scalars(query))

    async def groups_of(self, member: str) -> list[int]:
        query = select(subscribers.c.group_id).where(subscribers.c.member == member)
        return list(await self._connection.scalars(query))
