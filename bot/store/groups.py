"""Groups and their settings. Members' names and allowed texts are not stored in clear."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import orjson
from pydantic import TypeAdapter
from sqlalchemy import delete, func, insert, inspect, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.groups import Group, Settings
from bot.store.cipher import Cipher
from bot.store.repository import Repository
from bot.store.tables import groups
from policies.allowed_texts import all_hashed


class Version(NamedTuple):
    """A group as it was stored at one time."""

    group: Group
    changed_at: float


_GROUP = TypeAdapter(Group)
_TIMES = select(groups.c.id, groups.c.changed_at)
_WHOLE = select(groups.c.body, groups.c.names)


def without_names(exemptions: dict[str, str]) -> dict[str, str]:
    """Label each exempt member with their id alone. Roles and channels keep their names."""
    return {
        scope: scope.removeprefix("member:") if scope.startswith("member:") else name
        for scope, name in exemptions.items()
    }


def with_texts_hashed(settings: Settings, cipher: Cipher) -> Settings:
    """Replace allowed texts with their hashes. They may be members' own messages."""
    document = settings.document
    if not (entries := document.get("allowed_texts")):
        return settings
    hashed = all_hashed(entries, cipher.digest)
    return replace(settings, document=document | {"allowed_texts": hashed})


def _with_exemptions(group: Group, exemptions: dict[str, str]) -> Group:
    return replace(group, settings=replace(group.settings, exemptions=exemptions))


async def find_group(connection: AsyncConnection, platform: str, chat: str) -> Group | None:
    """Read a group without the key, and so without its members' names."""
    if not await connection.run_sync(lambda plain: inspect(plain).has_table(groups.name)):
        return None
    query = select(groups.c.body).where(groups.c.platform == platform, groups.c.chat == chat)
    body = await connection.scalar(query)
    return _GROUP.validate_json(body) if body else None


class Groups(Repository):
    """Lists the groups that it saves or removes, so that `GroupCache` can update on commit."""

    def __init__(self, connection: AsyncConnection, cipher: Cipher) -> None:
        super().__init__(connection, cipher)
        self.saved: list[Version] = []
        self.removed: list[Group] = []

    async def changed_since(self, moment: float, known: Mapping[int, float]) -> list[Version]:
        """Return the changed groups, except those already `known` as they were last changed."""
        recent = await self._connection.execute(_TIMES.where(groups.c.changed_at >= moment))
        news = {group: changed_at for group, changed_at in recent if known.get(group) != changed_at}
        if not news:
            return []
        query = _WHOLE.add_columns(groups.c.id).where(groups.c.changed_at >= min(news.values()))
        # Streamed, since a stored group can be many times larger than a loaded one.
        async with self._connection.stream(query.execution_options(yield_per=20)) as rows:
            return [
                Version(self._group(body, names), news[group])
                async for body, names, group in rows
                if group in news
            ]

    async def count(self) -> int:
        return await self._connection.scalar(select(func.count()).select_from(groups)) or 0

    async def ids(self) -> set[int]:
        return set(await self._connection.scalars(select(groups.c.id)))

    async def get(self, group: int) -> Group:
        rows = await self._connection.execute(_WHOLE.where(groups.c.id == group).with_for_update())
        return self._group(*rows.one())

    async def add(self, group: Group) -> Group:
        row = {"platform": group.platform, "chat": group.chat, "body": "", "changed_at": 0}
        added = await self._connection.scalars(insert(groups).returning(groups.c.id), row)
        return await self.save(replace(group, id=added.one()))

    async def save(self, group: Group) -> Group:
        """Store a group, and return it as stored."""
        group = replace(group, settings=with_texts_hashed(group.settings, self._cipher))
        exemptions, now = group.settings.exemptions, clock.now()
        nameless = _with_exemptions(group, without_names(exemptions))
        await self._connection.execute(
            update(groups).where(groups.c.id == group.id),
            {
                "chat": group.chat,
                "body": _GROUP.dump_json(nameless).decode(),
                "names": self._cipher.encrypt(orjson.dumps(exemptions)) if exemptions else None,
                "changed_at": now,
            },
        )
        self.saved.append(Version(group, now))
        return group

    async def remove(self, group: Group) -> None:
        """Erase a group and everything kept about it."""
        await self._connection.execute(delete(groups).where(groups.c.id == group.id))
        self.removed.append(group)

    def _group(self, body: str, sealed_names: bytes | None) -> Group:
        group = _GROUP.validate_json(body)
        names = self._cipher.read(sealed_names)
        return _with_exemptions(group, orjson.loads(names)) if names else group
