"""Who each group's admins are, for exempting and mentioning them. It never authorises anyone."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from cachetools import TTLCache

from bot.domain.groups import Group
from bot.platforms.base import Platform, RefusedError
from policies.message import Person

FRESH_SECONDS = 300
GLANCE_SECONDS = 0.25


class AdminCache:
    """Looks each group up once in a while, however many are waiting for the answer."""

    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._lookups: TTLCache[str, asyncio.Task[dict[str, Person]]] = TTLCache(
            maxsize=20_000, ttl=FRESH_SECONDS
        )

    async def of(self, group: Group) -> dict[str, Person]:
        """Return the admins who are people, and so can be mentioned or written to."""
        admins = await self.with_aliases(group)
        return {id_: admin for id_, admin in admins.items() if not self._platform.is_alias(id_)}

    async def with_aliases(self, group: Group) -> dict[str, Person]:
        """Return the admins, and any channel that they post as."""
        lookup = self._lookups.get(group.chat)
        if lookup is None or _failed(lookup):
            lookup = self._start(group.chat)
        return await asyncio.shield(lookup)

    async def glance(self, groups: Iterable[Group]) -> None:
        """Give look-ups a moment, so that one slow chat cannot hold up a batch of others."""
        chats = {group.chat for group in groups}
        if started := [self._start(chat) for chat in chats if chat not in self._lookups]:
            await asyncio.wait(started, timeout=GLANCE_SECONDS)

    def knows_as_admin(self, group: Group, member: str) -> bool:
        return member in self._known(group)

    def knows_as_member(self, group: Group, member: str) -> bool:
        """Say whether the admins are known, and this is not one of them."""
        admins = self._known(group)
        return bool(admins) and member not in admins

    def forget(self, chat: str) -> None:
        self._lookups.pop(chat, None)

    def _known(self, group: Group) -> dict[str, Person]:
        lookup = self._lookups.get(group.chat)
        return lookup.result() if lookup and lookup.done() and not _failed(lookup) else {}

    def _start(self, chat: str) -> asyncio.Task[dict[str, Person]]:
        lookup = self._lookups[chat] = asyncio.create_task(self._look_up(chat))
        lookup.add_done_callback(_failed)  # marks the error as seen
        return lookup

    async def _look_up(self, chat: str) -> dict[str, Person]:
        with suppress(RefusedError):
            return {admin.id: admin for admin in await self._platform.admins(chat)}
        return {}


def _failed(lookup: asyncio.Task[dict[str, Person]]) -> bool:
    return lookup.done() and (lookup.cancelled() or lookup.exception() is not None)
