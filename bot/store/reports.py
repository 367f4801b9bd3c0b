"""Reports. Who made one is read only to limit reports, and to tell its maker the outcome."""

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, func, select

from bot.domain.reports import Report
from bot.store.repository import Repository
from bot.store.tables import reports

MOST_READ = 100  # of one case's

_REPORT = TypeAdapter(Report)


class Reports(Repository):
    """One row for each reporter of each case."""

    async def add(self, group: int, case: int, reporter: str, report: Report, now: float) -> None:
        """A member who reports a case again can only add a reason that they left out."""
        insert = self._insert(reports)
        sealed = self._cipher.encrypt(_REPORT.dump_json(report)) if report.reason else None
        await self._connection.execute(
            insert.on_conflict_do_update(
                index_elements=list(reports.primary_key),
                set_={"sealed": func.coalesce(reports.c.sealed, insert.excluded.sealed)},
            ),
            {"group_id": group, "case": case, "reporter": reporter, "time": now, "sealed": sealed},
        )

    async def on_case(self, group: int, case: int) -> list[Report]:
        """Return what each reporter said, the earliest first."""
        query = select(reports.c.sealed).where(_of(group, case)).order_by(reports.c.time)
        return list(map(self._report, await self._connection.scalars(query.limit(MOST_READ))))

    async def reporters(self, group: int, case: int) -> list[str]:
        query = select(reports.c.reporter).where(_of(group, case))
        return list(await self._connection.scalars(query))

    async def made_by(self, reporter: str) -> list[tuple[int, float, Report]]:
        """Return each of a member's reports, with its group and time."""
        query = select(reports.c.group_id, reports.c.time, reports.c.sealed)
        rows = await self._connection.execute(query.where(reports.c.reporter == reporter))
        return [(group, time, self._report(sealed)) for group, time, sealed in rows]

    async def count_since(self, reporter: str, moment: float) -> int:
        query = select(func.count()).where(reports.c.reporter == reporter, reports.c.time > moment)
        return await self._connection.scalar(query) or 0

    def _report(self, sealed: bytes | None) -> Report:
        body = self._cipher.read(sealed)
        return _REPORT.validate_json(body) if body else Report()


def _of(group: int, case: int) -> ColumnElement[bool]:
    return (reports.c.group_id == group) & (reports.c.case == case)
