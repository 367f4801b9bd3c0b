"""Groups' ledgers of past offences, cached until the stored offences change."""

from collections.abc import Collection

from cachetools import LRUCache

from bot.domain.groups import Group
from bot.store.cases import MOST_OFFENCES
from bot.store.database import Transaction
from policies.history import Ledger
from policies.schema import LONGEST_MUTE

_CACHED_OFFENCES = 25_000  # more than the largest ledger that is kept
_LEDGER_OVERHEAD = 10  # an empty ledger weighs about as much as this many offences


def reach(group: Group) -> int:
    """Return for how many seconds an offence can affect later decisions."""
    return max(group.policy.memory, group.policy.strikes.expire_after, LONGEST_MUTE)


async def load_members_ledger(
    store: Transaction, group: Group, members: Collection[str], now: float, *, live: bool
) -> Ledger:
    """Load only what bears on some members, since a large group's whole ledger is slow to load."""
    since = now - reach(group)
    return Ledger(await store.cases.offences_involving(members, group.id, since, live=live))


class LedgerCache:
    """Saves reloading a busy group's ledger for each batch of messages."""

    def __init__(self) -> None:
        self._kept: LRUCache[tuple[int, bool], tuple[int, int, Ledger]] = LRUCache(
            _CACHED_OFFENCES, getsizeof=lambda kept: len(kept[2]) + _LEDGER_OVERHEAD
        )

    async def take(
        self, store: Transaction, group: Group, revision: int, now: float, *, live: bool
    ) -> Ledger:
        """Take a ledger out of the cache, or load it. Watch mode has a ledger of its own.

        The caller puts it back with `keep` after committing, so a rollback cannot leave it stale.
        """
        kept = self._kept.pop((group.id, live), None)
        if kept and kept[:2] == (revision, reach(group)):
            return kept[2]
        return Ledger(await store.cases.offences(group.id, now - reach(group), live=live))

    def keep(self, group: Group, revision: int, ledger: Ledger, *, live: bool) -> None:
        if len(ledger) <= 2 * MOST_OFFENCES:
            self._kept[group.id, live] = (revision, reach(group), ledger)
