"""Who reported what. Only the bot reads this: to limit reports, and to tell the outcome."""

from sqlalchemy import func, select

from bot.store.repository import Repository
from bot.store.tables import reports


class Reports(Repository):
    """One row for each reporter of each case."""

    async def add(self, group: int, case: int, reporter: str, now: float) -> None:
        await self._connection.execute(
            self._insert(reports).on_conflict_do_nothing(),
            {"group_id": group, "case": case, "reporter": reporter, "time": now},
        )

    async def reporters(self, group: int, case: int) -> list[str]:
        query = select(reports.c.reporter).where(
            reports.c.group_id == group, reports.c.case == case
        )
        return list(await self._connection.scalars(query))

    async def made_by(self, reporter: str) -> list[tuple[int, float]]:
        """Return the group and time of each of a member's reports."""
        query = select(reports.c.group_id, reports.c.time).where(reports.c.reporter == reporter)
        return [(group, time) for group, time in await self._connection.execute(query)]

    async def count_since(self, reporter: str, moment: float) -> int:
        query = select(func.count()).where(reports.c.reporter == reporter, reports.c.time > moment)
        return await self._connection.scalar(query) or 0
