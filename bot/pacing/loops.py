"""Work that goes on until it is stopped."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

log = logging.getLogger(__name__)


async def repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await work()
        except Exception:
            log.exception("A periodic task failed")
        await asyncio.sleep(seconds)


async def halt(*tasks: asyncio.Task[Any], patience: float = 0.5) -> None:
    """Cancel tasks, and again each `patience` seconds until they end.

    Before Python 3.12, a library's `wait_for` loses a cancellation that arrives with its result.
    """
    running = set(tasks)
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=patience)
    await asyncio.gather(*tasks, return_exceptions=True)
