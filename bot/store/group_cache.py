"""Every group, in memory, so that a harmless message costs no query."""

from collections import defaultdict
from collections.abc import Iterator

from bot import clock
from bot.domain.groups import Group
from bot.store.database import Database, Transaction

# Covers clocks that differ between machines, and commits that land late.
_OVERLAP_SECONDS = 10


class GroupCache:
    """Sees this process's changes as they commit, and other processes' changes on `refresh`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[int, Group] = {}
        self._by_chat: dict[tuple[str, str], Group] = {}
        self._by_review: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        self._changed_at: dict[int, float] = {}  # so that no version is loaded twice
        self._refreshed_at = 0.0
        self._clock_offset = clock.offset()
        database.on_commit.append(self._follow)

    def __iter__(self) -> Iterator[Group]:
        return iter(list(self._by_id.values()))

    def get(self, group: int) -> Group | None:
        return self._by_id.get(group)

    def find(self, platform: str, chat: str) -> Group | None:
        """Find a group by its platform id, or by the one it had before it migrated."""
        return self._by_chat.get((platform, chat))

    def reviewed_in(self, platform: str, channel: str) -> list[Group]:
        """List the groups that use a channel as their review chat."""
        return [self._by_id[group] for group in self._by_review.get((platform, channel), ())]

    async def refresh(self) -> None:
        if clock.offset() != self._clock_offset:  # `_refreshed_at` was taken on a wrong clock
            self._clock_offset, self._refreshed_at = clock.offset(), 0.0
        started = clock.now()

        async def read(store: Transaction) -> None:
            changed = await store.groups.changed_since(self._refreshed_at, self._changed_at)
            for version in changed:
                self._put(*version)
            # Every stored group is cached by now, so any extra ones have been removed.
            if await store.groups.count() < len(self._by_id):
                for removed in self._by_id.keys() - await store.groups.ids():
                    self._drop(removed)

        await self._database.transact(read)
        self._refreshed_at = started - _OVERLAP_SECONDS

    def _follow(self, store: Transaction) -> None:
        for group in store.groups.removed:
            self._drop(group.id)
        for version in store.groups.saved:
            self._put(*version)

    def _put(self, group: Group, changed_at: float) -> None:
        self._drop(group.id)
        self._changed_at[group.id] = changed_at
        self._by_id[group.id] = group
        for chat in filter(None, (group.chat, group.former_chat)):
            self._by_chat[group.platform, chat] = group
        if group.review and group.left_at is None:
            self._by_review[group.platform, group.review.channel].add(group.id)

    def _drop(self, group_id: int) -> None:
        if group := self._by_id.pop(group_id, None):
            del self._changed_at[group_id]
            for chat in filter(None, (group.chat, group.former_chat)):
                if self._by_chat.get((group.platform, chat)) is group:
                    del self._by_chat[group.platform, chat]
            if group.review:
                self._by_review[group.platform, group.review.channel].discard(group.id)
