"""The outbox: tasks that are owed."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from functools import cache

from sqlalchemy import bindparam, delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.tasks import LANE_OF, LANES, Kind, Lane, Task
from bot.store.cipher import Cipher
from bot.store.repository import Repository, Upsert, insert_for
from bot.store.tables import tasks

BATCH = 500

_FIELDS = [field.name for field in fields(Task) if field.name not in ("group", "kind")]
_WRITTEN = [name for name in _FIELDS if name != "id"]
_sanction = tasks.alias("sanction")
# A notice says what was done, so it waits until its case's sanctions have succeeded or failed.
_HELD = (tasks.c.kind == Kind.NOTICE) & exists().where(
    _sanction.c.group_id == tasks.c.group_id,
    _sanction.c.case == tasks.c.case,
    _sanction.c.lane == Lane.SANCTIONS,
)
_ACTIVE = ~tasks.c.suspended
_READY = (tasks.c.due <= bindparam("now")) & ~_HELD & _ACTIVE
_DUE = (
    select(tasks.c.group_id, tasks.c.kind, *(tasks.c[name] for name in _FIELDS))
    .where(tasks.c.group_id == bindparam("group"), tasks.c.lane == bindparam("lane"), _READY)
    .order_by(tasks.c.rank, tasks.c.id)
    .limit(BATCH)
)
_SUSPEND = update(tasks).where(tasks.c.group_id == bindparam("group"))
_FINISH = delete(tasks).where(tasks.c.id.in_(bindparam("ids")))


@cache
def _add(dialect: str) -> Upsert:
    return insert_for(dialect, tasks).on_conflict_do_nothing()


class Tasks(Repository):
    """Lists the tasks that it adds, so that the dispatcher can wake their workers on commit."""

    def __init__(self, connection: AsyncConnection, cipher: Cipher) -> None:
        super().__init__(connection, cipher)
        self.added: list[Task] = []

    async def add(self, *new: Task) -> None:
        if not new:
            return
        rows = [
            {
                "group_id": task.group,
                "kind": task.kind,
                "lane": LANE_OF[task.kind],
                "rank": LANES[LANE_OF[task.kind]].index(task.kind),
                **{name: getattr(task, name) for name in _WRITTEN},
            }
            for task in new
        ]
        await self._connection.execute(_add(self._connection.dialect.name), rows)
        self.added += new

    async def due(self, group: int, lane: Lane, now: float) -> list[Task]:
        rows = await self._connection.execute(_DUE, {"group": group, "lane": lane, "now": now})
        return [Task(group, Kind(kind), *rest) for group, kind, *rest in rows]

    async def due_lanes(self, now: float) -> list[tuple[int, Lane]]:
        query = select(tasks.c.group_id, tasks.c.lane).where(_READY).distinct()
        rows = await self._connection.execute(query, {"now": now})
        return [(group, Lane(lane)) for group, lane in rows]

    async def backlog(self, now: float) -> int:
        """Count the tasks that are due or being retried."""
        waiting = (tasks.c.due <= now) | (tasks.c.attempts > 0)
        return await self._connection.scalar(select(func.count()).where(waiting, _ACTIVE)) or 0

    async def stuck(self, attempts: int) -> int:
        """Count the sanctions that have failed at least so many times."""
        query = select(func.count()).where(
            tasks.c.lane == Lane.SANCTIONS, tasks.c.attempts >= attempts, _ACTIVE
        )
        return await self._connection.scalar(query) or 0

    async def finish(self, done: Sequence[Task]) -> None:
        await self._connection.execute(_FINISH, {"ids": [task.id for task in done]})

    async def postpone(self, failed: Sequence[Task], due: float) -> None:
        await self._connection.execute(
            update(tasks)
            .where(tasks.c.id.in_([task.id for task in failed]))
            .values(due=due, attempts=tasks.c.attempts + 1)
        )

    async def suspend(self, group: int) -> None:
        """Keep a group's tasks without carrying them out, while the bot is not serving it."""
        await self._connection.execute(_SUSPEND, {"group": group, "suspended": True})

    async def resume(self, group: int) -> None:
        await self._connection.execute(_SUSPEND, {"group": group, "suspended": False})

    async def drop_shared(self, group: int, other: int) -> None:
        """Drop a group's named tasks that another group has too."""
        names = select(tasks.c.once).where(tasks.c.group_id == other)
        await self._connection.execute(
            delete(tasks).where(tasks.c.group_id == group, tasks.c.once.in_(names))
        )

    async def move(self, source: int, destination: int) -> None:
        await self._connection.execute(
            update(tasks).where(tasks.c.group_id == source).values(group_id=destination)
        )

    async def owes(self, group: int, member: str, kind: Kind) -> bool:
        owed = exists().where(
            tasks.c.group_id == group, tasks.c.member == member, tasks.c.kind == kind
        )
        return bool(await self._connection.scalar(select(owed)))

    async def holds(self, group: int, once: str) -> bool:
        """Say whether the task of a name is still to be done."""
        held = exists().where(tasks.c.group_id == group, tasks.c.once == once)
        return bool(await self._connection.scalar(select(held)))

    async def cancel(
        self,
        group: int,
        kinds: Collection[Kind] = tuple(Kind),
        *,
        case: int | None = None,
        member: str | None = None,
    ) -> list[Task]:
        """Drop tasks that are still owed, and return them."""
        query = delete(tasks).where(tasks.c.group_id == group, tasks.c.kind.in_(kinds))
        if case is not None:
            query = query.where(tasks.c.case == case)
        if member is not None:
            query = query.where(tasks.c.member == member)
        rows = await self._connection.execute(query.returning(tasks.c.kind, tasks.c.case))
        return [Task(group, Kind(kind), number) for kind, number in rows]
