"""Dropping rows that have served their purpose, a bounded number at a time."""

from sqlalchemy import ColumnElement, Table, delete, exists, select, tuple_

from bot.domain.cases import Status
from bot.store.repository import Repository
from bot.store.tables import cases, concerns, overflow, reports, requests, tallies
from policies.durations import DAY

BATCH = 200

_AWAITED = exists().where(
    cases.c.group_id == reports.c.group_id,
    cases.c.number == reports.c.case,
    cases.c.status == Status.OPEN,
)


class Retention(Repository):
    """Each method returns how many rows it deleted. A full batch means that more may remain."""

    async def drop_requests(self, before: float) -> int:
        return await self._drop(requests, requests.c.time < before)

    async def drop_parked(self, before: float) -> int:
        return await self._drop(requests, requests.c.parked & (requests.c.time < before))

    async def drop_overflow(self, before: float) -> int:
        return await self._drop(overflow, overflow.c.time < before)

    async def drop_reports(self, before: float) -> int:
        """A report whose case still waits is kept, so that its maker hears the outcome."""
        return await self._drop(reports, (reports.c.time < before) & ~_AWAITED)

    async def drop_concerns(self, before: float) -> int:
        return await self._drop(concerns, concerns.c.time < before)

    async def drop_tallies(self, before: float) -> int:
        return await self._drop(tallies, tallies.c.day < int(before // DAY))

    async def drop_cases(self, group: int) -> int:
        return await self._drop(cases, cases.c.group_id == group)

    async def _drop(self, table: Table, condition: ColumnElement[bool]) -> int:
        batch = select(*table.primary_key).where(condition).limit(BATCH).correlate(None)
        dropped = await self._connection.execute(
            delete(table).where(tuple_(*table.primary_key).in_(batch))
        )
        return dropped.rowcount
