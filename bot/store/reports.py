"""Reports. Who made one is read only to limit reports, and to tell its maker the outcome."""

from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, func, select, update

from bot.domain.reports import Report
from bot.store.repository import Repository
from bot.store.tables import reports

MOST_READ = 100  # of one case's

_FORGOTTEN = "#"  # starts the hash that stands for a reporter who has had their data erased
_REPORT = TypeAdapter(Report)


class FiledReport(NamedTuple):
    """A report, with its case."""

    group: int
    case: int
    time: float
    report: Report


class Reports(Repository):
    """One row for each reporter of each case."""

    async def add(self, group: int, case: int, reporter: str, report: Report, now: float) -> None:
        """A member who reports a case again can only add a reason that they left out."""
        forgotten = _by(group, case, self._hash(reporter))
        await self._connection.execute(update(reports).where(forgotten).values(reporter=reporter))
        insert, sealed = self._insert(reports), self._sealed(report)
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
        """Return those who can be told the outcome."""
        known = ~reports.c.reporter.startswith(_FORGOTTEN)
        query = select(reports.c.reporter).where(_of(group, case), known)
        return list(await self._connection.scalars(query))

    async def made_by(self, reporter: str) -> list[FiledReport]:
        query = select(reports.c.group_id, reports.c.case, reports.c.time, reports.c.sealed)
        rows = await self._connection.execute(query.where(reports.c.reporter == reporter))
        return [
            FiledReport(group, case, time, self._report(sealed))
            for group, case, time, sealed in rows
        ]

    async def forget(self, group: int, case: int, reporter: str, kept: Report) -> None:
        """Replace a reporter's id with a hash, and what they said with what is to be kept.

        The hash keeps erasure from lifting the hourly limit, or making one reporter count as two.
        """
        await self._connection.execute(
            update(reports)
            .where(_by(group, case, reporter))
            .values(reporter=self._hash(reporter), sealed=self._sealed(kept))
        )

    async def count_since(self, reporter: str, moment: float) -> int:
        theirs = reports.c.reporter.in_((reporter, self._hash(reporter)))
        query = select(func.count()).where(theirs, reports.c.time > moment)
        return await self._connection.scalar(query) or 0

    def _hash(self, reporter: str) -> str:
        return _FORGOTTEN + self._cipher.keyed_hash(f"reporter:{reporter}")

    def _sealed(self, report: Report) -> bytes | None:
        return self._cipher.encrypt(_REPORT.dump_json(report)) if report.reason else None

    def _report(self, sealed: bytes | None) -> Report:
        body = self._cipher.read(sealed)
        return _REPORT.validate_json(body) if body else Report()


def _of(group: int, case: int) -> ColumnElement[bool]:
    return (reports.c.group_id == group) & (reports.c.case == case)


def _by(group: int, case: int, reporter: str) -> ColumnElement[bool]:
    return _of(group, case) & (reports.c.reporter == reporter)
