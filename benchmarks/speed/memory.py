"""The memory of `rifq run` while many groups talk."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from itertools import cycle
from pathlib import Path

from benchmarks.faults.trial import MEGABYTE
from benchmarks.speed.bots import PLATFORMS
from benchmarks.speed.crowd import Crowd
from benchmarks.speed.results import Measurement
from tests.servers.base import Server
from tests.servers.process import Process

MESSAGES_A_GROUP, MEMBERS = 100, 20
STEPS = 200
FLAT = 1.05  # the most that it may grow over the second half
PATIENCE = 900  # seconds


async def _megabytes(server: Server, texts: Sequence[str], count: int) -> list[float]:
    """Give the bot's size after each step. Texts are numbered, so that none repeats."""
    groups = count // MESSAGES_A_GROUP
    crowd = Crowd(server, groups, MEMBERS)
    turns = crowd.turns(f"{text} {number}" for number, text in enumerate(cycle(texts)))
    sizes, messages, events = [], 0, 0  # the bot counts a reaction as a message too
    with tempfile.TemporaryDirectory() as folder:
        async with Process(server, Path(folder)) as bot:
            await bot.start()
            await bot.until(lambda now: now["rifq_groups"] == groups, PATIENCE)
            for step in range(1, STEPS + 1):
                earlier = events
                while messages < count * step // STEPS:
                    crowd.play(turn := next(turns))
                    messages, events = messages + (not turn.is_reaction), events + 1
                # It stays a step behind, so that the server and the bot work at once.
                now = await bot.until(
                    lambda now, n=earlier: now["rifq_messages_total"] >= n, PATIENCE
                )
                sizes.append(now["process_resident_memory_bytes"] / MEGABYTE)
                server.calls.clear()
    return sizes


async def measure(texts: Sequence[str], count: int) -> AsyncIterator[Measurement]:
    for platform in PLATFORMS:
        async with platform() as server:
            sizes = await _megabytes(server, texts, count)
        name = platform.platform.title()
        load = f"{count:,} messages from {count // MESSAGES_A_GROUP:,} groups"
        yield Measurement(f"Most memory, {load}, {name}", " MB", max(sizes), under=500)
        halfway = ("halfway", max(sizes[: STEPS // 2]))
        yield Measurement(f"Memory at their end, {name}", " MB", sizes[-1], halfway, under=FLAT)
