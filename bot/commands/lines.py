"""Lines of jobs. Each line runs its jobs in order, and no line waits for another."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable

from bot.pacing.loops import halt

log = logging.getLogger(__name__)
Job = Callable[[], Awaitable[None]]


class JobLines:
    """A line exists only while it has jobs."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, deque[Job]] = {}
        self._workers: set[asyncio.Task[None]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._workers)

    def waiting(self, line: Hashable) -> int:
        return len(self._lines.get(line, ()))

    def add(self, line: Hashable, job: Job) -> None:
        if line not in self._lines:
            self._lines[line] = deque()
            worker = asyncio.create_task(self._work(line))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._lines[line].append(job)

    async def stop(self) -> None:
        while self._workers:  # a job that outlives its cancellation may open another line
            await halt(*self._workers)
        self._lines.clear()

    async def _work(self, line: Hashable) -> None:
        jobs = self._lines[line]
        while jobs:
            try:
                await jobs.popleft()()
            except Exception:
                log.exception("A request could not be handled")
        del self._lines[line]
