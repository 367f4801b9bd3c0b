"""Queues of jobs. Each queue runs its jobs in order, and no queue waits for another."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable

from bot.pacing.loops import halt

log = logging.getLogger(__name__)
Job = Callable[[], Awaitable[None]]


class JobQueues:
    """A queue exists only while it has jobs."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, deque[Job]] = {}
        self._workers: set[asyncio.Task[None]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._workers)

    def waiting(self, queue: Hashable) -> int:
        return len(self._queues.get(queue, ()))

    def add(self, queue: Hashable, job: Job) -> None:
        if queue not in self._queues:
            self._queues[queue] = deque()
            worker = asyncio.create_task(self._work(queue))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._queues[queue].append(job)

    async def stop(self) -> None:
        while self._workers:  # a job that outlives its cancellation may open another queue
            await halt(*self._workers)
        self._queues.clear()

    async def _work(self, queue: Hashable) -> None:
        jobs = self._queues[queue]
        while jobs:
            try:
                await jobs.popleft()()
            except Exception:
                log.exception("A request could not be handled")
        del self._queues[queue]
