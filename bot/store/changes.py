"""The log of changes to each group's settings, encrypted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import delete, func, insert, select

from bot.domain.groups import Settings
from bot.store.repository import Repository
from bot.store.tables import changes
from policies.message import Person

CHANGES_KEPT = 50
CHANGE_BYTES_KEPT = 4 * 2**20  # the log is read whole, and each change holds two whole policies


@dataclass(frozen=True, slots=True)
class Change:
    """One change to a group's settings."""

    by: Person
    time: float
    summary: str
    before: Settings
    after: Settings

    @property
    def undoable(self) -> bool:
        """Whether it changed a setting. Linking a review chat is logged, but changes none."""
        return self.before != self.after


_CHANGE = TypeAdapter(Change)


class Changes(Repository):
    """Adding a change drops the oldest that no longer fit."""

    async def add(self, group: int, change: Change) -> int:
        in_group = changes.c.group_id == group
        last = await self._connection.scalar(select(func.max(changes.c.number)).where(in_group))
        number: int = (last or 0) + 1
        sealed = self._cipher.encrypt(_CHANGE.dump_json(change))
        await self._connection.execute(
            insert(changes),
            {"group_id": group, "number": number, "member": change.by.id, "sealed": sealed},
        )
        sizes = await self._connection.scalars(
            select(func.length(changes.c.sealed)).where(in_group).order_by(changes.c.number.desc())
        )
        fitting = sum(total <= CHANGE_BYTES_KEPT for total in accumulate(sizes))
        kept = min(max(1, fitting), CHANGES_KEPT)
        await self._connection.execute(
            delete(changes).where(in_group, changes.c.number <= number - kept)
        )
        return number

    async def of_group(self, group: int) -> dict[int, Change]:
        """Return a group's changes by number, the latest first."""
        rows = await self._connection.execute(
            select(changes.c.number, changes.c.sealed)
            .where(changes.c.group_id == group)
            .order_by(changes.c.number.desc())
        )
        return dict(self._readable(rows))

    async def made_by(self, member: str) -> list[tuple[int, Change]]:
        rows = await self._connection.execute(
            select(changes.c.group_id, changes.c.sealed).where(changes.c.member == member)
        )
        return list(self._readable(rows))

    def _readable(self, rows: Iterable[Any]) -> Iterator[tuple[int, Change]]:
        for number, sealed in rows:
            if body := self._cipher.read(sealed):
                yield number, _CHANGE.validate_json(body)
