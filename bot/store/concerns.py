"""Stored concerns. Even the member's id is encrypted, and is found by a keyed hash."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Select, delete, select

from bot.domain.concerns import Concern
from bot.store.repository import Repository
from bot.store.tables import concerns

MOST_READ = 200  # for one group, so that a raid cannot make each message slower

_CONCERN = TypeAdapter(Concern)
_BODIES = select(concerns.c.body).order_by(concerns.c.time.desc())


class Concerns(Repository):
    """Each list has the latest first."""

    async def save(self, changed: Iterable[Concern]) -> None:
        insert = self._insert(concerns)
        upsert = insert.on_conflict_do_update(
            index_elements=list(concerns.primary_key), set_={"body": insert.excluded.body}
        )
        if rows := list(map(self._row, changed)):
            await self._connection.execute(upsert, rows)

    async def get(self, group: int, concern: str) -> Concern | None:
        query = _BODIES.where(_one(group, concern)).with_for_update()
        return next(iter(await self._load(query)), None)

    async def in_group(self, group: int) -> list[Concern]:
        query = _BODIES.where(concerns.c.group_id == group).limit(MOST_READ)
        return await self._load(query.with_for_update())

    async def of_member(self, member: str) -> list[Concern]:
        """Return a member's concerns, in any group on any platform."""
        unhashed = concerns.c.member_hash.is_(None)  # from before the column was added
        theirs = concerns.c.member_hash == self._hash(member)
        found = await self._load(_BODIES.where(theirs | unhashed))
        return [concern for concern in found if concern.member.id == member]

    async def move(self, source: int, destination: int) -> None:
        moved = await self._load(_BODIES.where(concerns.c.group_id == source))
        await self.save(replace(concern, group=destination) for concern in moved)
        await self._connection.execute(delete(concerns).where(concerns.c.group_id == source))

    async def erase(self, concern: Concern) -> None:
        await self._connection.execute(delete(concerns).where(_one(concern.group, concern.id)))

    async def _load(self, query: Select[Any]) -> list[Concern]:
        bodies = map(self._cipher.read, await self._connection.scalars(query))
        return [_CONCERN.validate_json(body) for body in bodies if body]

    def _row(self, concern: Concern) -> dict[str, Any]:
        return {
            "group_id": concern.group,
            "id": concern.id,
            "time": concern.opened_at,
            "body": self._cipher.encrypt(_CONCERN.dump_json(concern)),
            "member_hash": self._hash(concern.member.id),
        }

    def _hash(self, member: str) -> str:
        return self._cipher.keyed_hash(f"concern:{member}")


def _one(group: int, concern: str) -> ColumnElement[bool]:
    return (concerns.c.group_id == group) & (concerns.c.id == concern)
