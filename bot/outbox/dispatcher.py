"""Runs each group's lanes, and decides what a failure means."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence

from cachetools import TTLCache

from bot.backoff import backoff
from bot.core import Core
from bot.groups import Group
from bot.loops import halt
from bot.outbox import alerts, notices, sanctions
from bot.outbox.failures import record_failure
from bot.outbox.job import Job
from bot.outbox.pacing import Pacer
from bot.platforms.base import Refusal, RefusedError, TransientError
from bot.store.database import Transaction
from bot.tasks import LANE_OF, Kind, Lane, Task

log = logging.getLogger(__name__)

# Groups served at once. One that waits out a rate limit or the pace does not count.
MOST_AT_WORK = {Lane.SANCTIONS: 100, Lane.NOTICES: 25, Lane.ALERTS: 25}
LONGEST_WAIT = 300
# While the intake is behind, a group's deletions gather for this long and go in one call.
GATHER_SECONDS = 0.4
MOST_ATTEMPTS = 600  # two days of them, after which Telegram no longer deletes

_HANDLERS: dict[Kind, Callable[[Job], Awaitable[None]]] = {
    Kind.DELETE: sanctions.delete,
    Kind.MUTE: sanctions.mute,
    Kind.BAN: sanctions.ban,
    Kind.LIFT_MUTE: sanctions.lift_mute,
    Kind.UNMUTE: sanctions.unmute,
    Kind.UNBAN: sanctions.unban,
    Kind.CHECK_MUTE: sanctions.check_mute,
    Kind.TIDY: sanctions.delete,
    Kind.GREET: notices.greet,
    Kind.CHECK_RIGHTS: notices.check_rights,
    Kind.ANNOUNCE: notices.announce,
    Kind.NOTICE: notices.notify,
    Kind.ALERT: alerts.alert,
    Kind.REMIND: alerts.alert,
    Kind.DIGEST: alerts.digest,
    Kind.ADVISE: alerts.advise,
    Kind.AWAY: alerts.away,
    Kind.TELL_REPORTER: alerts.tell_reporter,
    Kind.TELL_APPELLANT: alerts.tell_appellant,
}
# How many tasks for one place go into one call; for any other kind, one.
_MERGED = {Kind.DELETE: 100, Kind.TIDY: 100, Kind.NOTICE: 500, Kind.ALERT: 500, Kind.REMIND: 500}

LaneKey = tuple[int, Lane]


class Dispatcher:
    """Keeps a worker for each lane that has work. The work itself waits in the store."""

    def __init__(self, core: Core, behind: Callable[[], bool]) -> None:
        self._core = core
        self._behind = behind
        self._workers: dict[LaneKey, asyncio.Task[None]] = {}
        self._woken: set[LaneKey] = set()
        self._pacer = Pacer(core.platform.pace)
        self._reached: TTLCache[int, set[str]] = TTLCache(maxsize=10_000, ttl=3_600)
        self._at_work: dict[Lane, set[int]] = {lane: set() for lane in Lane}
        self._in_line: dict[Lane, OrderedDict[int, None]] = {lane: OrderedDict() for lane in Lane}
        self._stopped = True
        core.database.on_commit.append(self._follow)

    @property
    def busy(self) -> bool:
        return bool(self._workers)

    @property
    def acting(self) -> bool:
        """Whether any lane is at work, and not just waiting for its turn."""
        return any(self._at_work.values())

    def start(self) -> None:
        self._stopped = False

    async def poll(self) -> None:
        """Pick up what has come due, was left by a crash, or was added by another process."""
        for key in await self._core.database.insist(lambda s: s.tasks.due_lanes(time.time())):
            self._wake(key)

    async def stop(self) -> None:
        self._stopped = True
        await halt(*self._workers.values())
        # A worker that was cancelled before it began has not removed itself.
        self._workers.clear()
        for lane in Lane:
            self._at_work[lane].clear()
            self._in_line[lane].clear()

    def _follow(self, transaction: Transaction) -> None:
        now = time.time()
        for task in transaction.tasks.added:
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
        core = self._core
        group = core.directory.get(key[0])
        return group if group and core.serves(group) and core.platform.serves(group.chat) else None

    async def _work(self, key: LaneKey) -> None:
        try:
            await self._core.platform.ready()
            served = None
            while key in self._woken:
                if wait := self._pacer.wait(key):
                    await self._rest(key, wait)
                self._woken.discard(key)
                # Read afresh each round, so that a pardon cancels what is still owed.
                due = await self._core.database.insist(lambda s: s.tasks.due(*key, time.time()))
                if due and (group := self._group(key)):
                    tasks = _next_call(due, served)
                    served = tasks[0].kind
                    await self._serve(key, group, tasks, len(due))
                if self._in_line[key[1]] and key in self._woken:
                    self._in_line[key[1]][key[0]] = None  # busy groups take turns with the rest
                    break
        except Exception:
            log.exception("Group %d: the %s lane failed, and will start again", *key)
        finally:
            del self._workers[key]
            self._make_way(*key)

    async def _rest(self, key: LaneKey, seconds: float) -> None:
        self._make_way(*key)
        await asyncio.sleep(seconds)
        self._at_work[key[1]].add(key[0])

    async def _serve(self, key: LaneKey, group: Group, tasks: Sequence[Task], due: int) -> None:
        first = tasks[0]
        job = Job(self._core, group, tasks, self._reached.setdefault(first.id, set()))
        cleared = await self._attempt(key, job) and len(job.tasks) == due
        if not cleared:
            self._woken.add(key)
        if key[1] is not Lane.SANCTIONS:
            self._pacer.spend(key)
        elif first.case is not None:
            self._wake((group.id, Lane.NOTICES))
            if cleared and self._behind():
                await asyncio.sleep(GATHER_SECONDS)

    async def _attempt(self, key: LaneKey, job: Job) -> bool:
        """Return whether the job's tasks are settled."""
        try:
            if await sanctions.excuse_admins(job):
                return False
            await _HANDLERS[job.task.kind](job)
        except RefusedError as error:
            record_failure(job, job.tasks, error.refusal)
        except Exception as error:
            if job.task.attempts < MOST_ATTEMPTS:
                await self._hold_off(key, job, error)
                return False
            record_failure(job, job.tasks, Refusal.TOO_LATE)

        async def finish(store: Transaction) -> None:
            await store.tasks.finish(job.tasks)
            for write in job.writes:
                await write(store)

        await self._core.database.insist(finish)
        self._reached.pop(job.task.id, None)
        return True

    async def _hold_off(self, key: LaneKey, job: Job, error: Exception) -> None:
        """A rate limit holds the whole lane. Any other fault holds only the tasks that met it."""
        if isinstance(error, TransientError) and error.after is not None:
            await self._rest(key, error.after)
            return
        wait = backoff(job.task.attempts, LONGEST_WAIT)
        log.warning(
            "Group %d: %s failed, and will be tried again in %.1f s",
            *(job.group.id, job.task.kind, wait),
            exc_info=None if isinstance(error, TransientError) else error,
        )
        due = time.time() + wait
        await self._core.database.insist(lambda store: store.tasks.postpone(job.tasks, due))
        asyncio.get_running_loop().call_later(wait, self._wake, key)


def _next_call(due: Sequence[Task], served: Kind | None) -> list[Task]:
    """Pick the tasks for one call.

    Deletions go first, but a steady trickle of them must not put off the mute that would end it.
    """
    first = due[0]
    if served is Kind.DELETE and sum(task.kind is served for task in due) < _MERGED[served]:
        first = next((task for task in due if task.kind in (Kind.MUTE, Kind.BAN)), first)
    alike = (first.kind, first.channel, first.topic)
    tasks = [task for task in due if (task.kind, task.channel, task.topic) == alike]
    return tasks[: _MERGED.get(first.kind, 1)]
