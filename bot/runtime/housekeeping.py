"""Periodic expiry: unreviewed cases lapse, and old evidence, cases and groups are erased."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot import clock
from bot.casework.rulings import settle
from bot.commands.stats import STATS_DAYS
from bot.config import Config
from bot.domain import concerns
from bot.domain.cases import Status
from bot.domain.groups import Group
from bot.store.database import Database, Transaction
from bot.store.group_cache import GroupCache
from bot.store.ledger_cache import reach
from bot.store.requests import PARKED_SECONDS
from bot.store.retention import BATCH
from policies.durations import DAY, HOUR, MINUTE

log = logging.getLogger(__name__)

SWEEP_EVERY = 10 * MINUTE
LAPSE_AFTER = 7 * DAY
KEEP_REQUESTS = 2 * DAY  # longer than a platform can deliver one again
KEEP_UNJUDGED = 2 * DAY  # after which Telegram no longer deletes a message
KEEP_REPORTS = HOUR  # the period over which a member's reports are limited
_GROUPS_AT_ONCE = 500
_UNLISTED = "unlisted"  # since when each group has been off `allowed_groups`


class Housekeeper:
    """Sweeps the whole store, in transactions small enough that moderation goes on between."""

    def __init__(self, config: Config, database: Database, groups: GroupCache) -> None:
        self._config, self._database, self._groups = config, database, groups
        self._turn = asyncio.Lock()
        self._swept_at = 0.0

    async def sweep_if_due(self) -> None:
        async with self._turn:
            now = clock.now()
            if clock.is_checked() and abs(now - self._swept_at) >= SWEEP_EVERY:
                self._swept_at = now
                # Erasing cannot be undone, so both clocks must agree that it is time.
                await self._sweep(min(now, clock.host_time()))
            await self._database.purge_log()

    async def _sweep(self, now: float) -> None:
        await self._groups.refresh()
        # Concerns go one sweep early, so that none is ever kept past its limit.
        concern_age = min(concerns.KEPT_FOR - SWEEP_EVERY, self._config.privacy.keep_evidence)
        await self._exhaust(lambda store: store.retention.drop_concerns(now - concern_age))
        await self._exhaust(partial(self._lapse, now - LAPSE_AFTER))
        await self._exhaust(partial(_expire, now - self._config.privacy.keep_evidence))
        await self._drop_old_cases(now)
        await self._exhaust(lambda store: store.retention.drop_reports(now - KEEP_REPORTS))
        await self._exhaust(lambda store: store.retention.drop_requests(now - KEEP_REQUESTS))
        await self._exhaust(lambda store: store.retention.drop_parked(now - PARKED_SECONDS))
        await self._exhaust(lambda store: store.retention.drop_overflow(now - KEEP_UNJUDGED))
        await self._exhaust(lambda store: store.retention.drop_tallies(now - STATS_DAYS * DAY))
        unlisted = await self._database.transact(partial(self._note_unlisted, now))
        for group in self._groups:
            if group.protected != group.protected_at(now):
                await self._database.transact(partial(_drop_ended_protection, group.id, now))
        for group in self._groups:
            since = group.left_at or float(unlisted.get(str(group.id)) or now)
            if now - since >= self._config.privacy.keep_after_removal:
                await self._exhaust(partial(self._erase_group, group))
        await self._database.transact(_leave_no_copies)

    async def _exhaust(self, step: Callable[[Transaction], Awaitable[int]]) -> None:
        while await self._database.transact(step) == BATCH:
            pass

    async def _lapse(self, before: float, store: Transaction) -> int:
        waiting = await store.cases.waiting_since(before, BATCH)
        for case in waiting:
            await settle(store, case, Status.LAPSED)
            group = self._groups.get(case.group)
            if group and (group.left_at or not group.is_among(self._config.allowed_groups)):
                await store.tasks.suspend(group.id)  # nobody can be told yet
        return len(waiting)

    async def _drop_old_cases(self, now: float) -> None:
        by_age: defaultdict[int, list[int]] = defaultdict(list)
        for group in self._groups:
            by_age[max(reach(group), self._config.privacy.keep_evidence)].append(group.id)
        for age, groups in by_age.items():
            for start in range(0, len(groups), _GROUPS_AT_ONCE):
                some = groups[start : start + _GROUPS_AT_ONCE]
                await self._exhaust(partial(_erase_cases, some, now - age))

    async def _note_unlisted(self, now: float, store: Transaction) -> dict[str, str]:
        noted = await store.state.read(_UNLISTED)
        unlisted = {
            str(group.id): noted.get(str(group.id), str(now))
            for group in self._groups
            if not group.is_among(self._config.allowed_groups)
        }
        for group in unlisted.keys() - noted.keys():
            log.warning("Group %s is not in allowed_groups, so its data will be erased", group)
            await store.tasks.suspend(int(group))
        for group in noted.keys() - unlisted.keys():
            relisted = self._groups.get(int(group))
            if relisted and relisted.left_at is None:
                await store.tasks.resume(relisted.id)
        if unlisted != noted:
            await store.state.write(_UNLISTED, dict.fromkeys(noted, "") | unlisted)
        return unlisted

    async def _erase_group(self, group: Group, store: Transaction) -> int:
        if self._groups.get(group.id) != group:
            return 0  # the bot has just been added again
        dropped = await store.retention.drop_cases(group.id)
        if dropped < BATCH:
            await store.groups.remove(group)
        return dropped


async def _drop_ended_protection(group_id: int, now: float, store: Transaction) -> None:
    group = await store.groups.get(group_id)
    await store.groups.save(replace(group, protected=group.protected_at(now)))


async def _leave_no_copies(store: Transaction) -> None:
    store.erases = True


async def _expire(before: float, store: Transaction) -> int:
    expired = await store.cases.with_evidence_since(before, BATCH)
    await store.cases.save([case.without_evidence() for case in expired])
    return len(expired)


async def _erase_cases(groups: list[int], before: float, store: Transaction) -> int:
    old = await store.cases.settled_before(before, groups, BATCH)
    await store.cases.erase(old)
    return len(old)
