"""Gives each group's lanes their turns."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Sequence

from cachetools import TTLCache

from bot import clock
from bot.casework.context import PlatformContext
from bot.domain.groups import Group
from bot.domain.tasks import LANE_OF, Lane, Task
from bot.outbox.attempts import attempt, next_call
from bot.outbox.batch import TaskBatch
from bot.pacing.loops import halt
from bot.pacing.rate_limit import RateLimit
from bot.pacing.workload import Workload
from bot.store.database import Transaction

log = logging.getLogger(__name__)

# Groups served at once. One that waits out a rate limit or the pace does not count.
MOST_AT_WORK = {Lane.SANCTIONS: 100, Lane.NOTICES: 25, Lane.ALERTS: 25}
# While the intake is behind, a group's deletions gather for up to this long and go in one call.
GATHER_SECONDS = 0.4
# A lane posts a few times at the platform's pace, then slower. What waits shares one post.
BURST, SLOWDOWN = 5, 5
# Rate limits on a group's sanctions that add up to this, with none getting through, are a fault.
TOO_LONG_LIMITED = 60

LaneKey = tuple[int, Lane]


class Dispatcher:
    """Keeps a worker for each lane that has work. The work itself waits in the store."""

    def __init__(self, context: PlatformContext, workload: Workload) -> None:
        self._context = context
        self._workload = workload
        self._workers: dict[LaneKey, asyncio.Task[None]] = {}
        self._woken: set[LaneKey] = set()
        pace = context.platform.pace
        self._post_limits = (RateLimit(pace), RateLimit(SLOWDOWN * pace, BURST))
        self._reached: TTLCache[int, set[str]] = TTLCache(maxsize=10_000, ttl=3_600)
        self._at_work: dict[Lane, set[int]] = {lane: set() for lane in Lane}
        self._in_line: dict[Lane, OrderedDict[int, None]] = {lane: OrderedDict() for lane in Lane}
        self._limited: dict[LaneKey, float] = {}  # seconds of rate limits since a call got through
        self._warnings = RateLimit.per_minute(1)
        self._stopped = True
        context.database.on_commit.append(self._follow)

    @property
    def busy(self) -> bool:
        return bool(self._workers)

    @property
    def acting(self) -> bool:
        """Whether any lane is at work, and not just waiting for its turn."""
        return any(self._at_work.values())

    @property
    def rate_limited(self) -> int:
        """How many groups' sanctions the platform keeps turning away as too frequent."""
        return sum(
            lane is Lane.SANCTIONS and seconds >= TOO_LONG_LIMITED
            for (_, lane), seconds in self._limited.items()
        )

    def start(self) -> None:
        self._stopped = False

    async def poll(self) -> None:
        """Pick up what has come due, was left by a crash, or was added by another process."""
        for key in await self._context.database.transact(
            lambda store: store.tasks.due_lanes(clock.now())
        ):
            self._wake(key)

    async def stop(self) -> None:
        self._stopped = True
        await halt(*self._workers.values())
        # A worker that was cancelled before it began has not removed itself.
        self._workers.clear()
        for lane in Lane:
            self._at_work[lane].clear()
            self._in_line[lane].clear()

    def _follow(self, store: Transaction) -> None:
        now = clock.now()
        for task in store.tasks.added:
            if task.due <= now:
                self._wake((task.group, LANE_OF[task.kind]))

    def _wake(self, key: LaneKey) -> None:
        if self._stopped or self._group(key) is None:
            return
        self._woken.add(key)
        if key not in self._workers:
            self._in_line[key[1]][key[0]] = None
            self._admit(key[1])

    def _admit(self, lane: Lane) -> None:
        """Thousands at once would fill memory, and queue for the database ahead of the intake."""
        line, at_work = self._in_line[lane], self._at_work[lane]
        while line and len(at_work) < MOST_AT_WORK[lane] and not self._stopped:
            group, _ = line.popitem(last=False)
            at_work.add(group)
            self._workers[group, lane] = asyncio.create_task(self._work((group, lane)))

    def _make_way(self, group: int, lane: Lane) -> None:
        self._at_work[lane].discard(group)
        self._admit(lane)

    def _group(self, key: LaneKey) -> Group | None:
        group = self._context.groups.get(key[0])
        return group if group and self._context.acts_in(group) else None

    async def _work(self, key: LaneKey) -> None:
        try:
            await self._context.platform.ready()
            served = None
            while key in self._woken:
                if wait := self._wait_to_post(key):
                    await self._rest(key, asyncio.sleep(wait))
                self._woken.discard(key)
                # Read afresh each round, so that a pardon cancels what is still owed.
                due = await self._context.database.transact(
                    lambda store: store.tasks.due(*key, clock.now())
                )
                if due and (group := self._group(key)):
                    tasks = next_call(due, served)
                    served = tasks[0].kind
                    await self._serve(key, group, tasks, len(due))
                if self._in_line[key[1]] and key in self._woken:
                    self._in_line[key[1]][key[0]] = None  # busy groups take turns with the rest
                    break
        except Exception:
            log.exception("Group %d: the %s lane failed, and will start again", *key)
        finally:
            del self._workers[key]
            if key not in self._woken:
                self._limited.pop(key, None)
            self._make_way(*key)

    def _note_limit(self, key: LaneKey, seconds: float) -> None:
        self._limited[key] = total = self._limited.get(key, 0) + seconds
        routine = key[1] is not Lane.SANCTIONS and total < TOO_LONG_LIMITED
        if not routine and self._warnings.take(key, time.monotonic()):
            log.warning("Group %d: rate limits have held up its %s for %.0f s", *key, total)

    def _wait_to_post(self, key: LaneKey) -> float:
        return max(limit.wait(key, time.monotonic()) for limit in self._post_limits)

    async def _rest(self, key: LaneKey, wait: Awaitable[None]) -> None:
        self._make_way(*key)
        await wait
        self._at_work[key[1]].add(key[0])

    async def _serve(self, key: LaneKey, group: Group, tasks: Sequence[Task], due: int) -> None:
        first = tasks[0]
        batch = TaskBatch(self._context, group, tasks, self._reached.setdefault(first.id, set()))
        result = await attempt(batch)
        if result.settled:
            self._reached.pop(first.id, None)
        if result.retry_in:
            asyncio.get_running_loop().call_later(result.retry_in, self._wake, key)
        if result.limited_for:
            self._note_limit(key, result.limited_for)
            await self._rest(key, asyncio.sleep(result.limited_for))
        else:
            self._limited.pop(key, None)
        cleared = result.settled and len(batch.tasks) == due
        if not cleared:
            self._woken.add(key)
        if key[1] is not Lane.SANCTIONS:
            for limit in self._post_limits:
                limit.spend(key, time.monotonic())
        elif first.case is not None:
            self._wake((group.id, Lane.NOTICES))
            if cleared and self._workload.behind:
                await self._rest(key, self._workload.catch_up(GATHER_SECONDS))
