"""Daily counts for /stats. They name no member."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from sqlalchemy import delete, func, select

from bot.store.repository import Repository, Upsert, insert_for
from bot.store.tables import tallies
from policies.durations import DAY


class Measure(StrEnum):
    """What is counted, each by name."""

    ACTION = "action"
    WATCHED = "watched"  # an action that would have been taken
    CATEGORY = "category"
    RULE = "rule"
    OVERTURNED_RULE = "overturned_rule"
    OVERTURNED_TERM = "overturned_term"


TallyKey = tuple[int, Measure, str]  # a group, a measure and a name


@cache
def _add(dialect: str) -> Upsert:
    insert = insert_for(dialect, tallies)
    return insert.on_conflict_do_update(
        index_elements=list(tallies.primary_key),
        set_={"count": tallies.c["count"] + insert.excluded["count"]},
    )


class Tallies(Repository):
    """Adds to today's counts, and sums recent days."""

    async def add(self, counted: Iterable[TallyKey], now: float, step: int = 1) -> None:
        rows = [
            {
                "group_id": group,
                "day": int(now // DAY),
                "measure": measure,
                "name": name,
                "count": n * step,
            }
            for (group, measure, name), n in Counter(counted).items()
        ]
        if rows:
            await self._connection.execute(_add(self._connection.dialect.name), rows)

    async def move(self, source: int, destination: int) -> None:
        """Add one group's counts to another's."""
        moved = await self._connection.execute(
            delete(tallies).where(tallies.c.group_id == source).returning(tallies)
        )
        if rows := [{**row, "group_id": destination} for row in moved.mappings()]:
            await self._connection.execute(_add(self._connection.dialect.name), rows)

    async def since(self, group: int, moment: float) -> dict[Measure, Counter[str]]:
        rows = await self._connection.execute(
            select(tallies.c.measure, tallies.c.name, func.sum(tallies.c["count"]))
            .where(tallies.c.group_id == group, tallies.c.day > int(moment // DAY))
            .group_by(tallies.c.measure, tallies.c.name)
            .having(func.sum(tallies.c["count"]) > 0)
        )
        totals: dict[Measure, Counter[str]] = defaultdict(Counter)
        for measure, name, count in rows:
            totals[Measure(measure)][name] = count
        return totals
