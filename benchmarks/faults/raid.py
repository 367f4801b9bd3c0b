"""The raid trial: one group is flooded with insults while others' are timed."""

import asyncio
from pathlib import Path

from benchmarks.faults.chat import POLICY, TrialChat
from benchmarks.faults.trial import TrialResult
from tests.servers.base import Server
from tests.servers.process import Process

GROUPS = 11  # the raided one, and ten others


async def raid(server: Server, folder: Path, seed: int, size: int = 1_000) -> TrialResult:
    crowd = TrialChat(server, groups=GROUPS, seed=seed)
    raided, *others = crowd.groups
    async with Process(server, folder, policy=POLICY | {"strikes": {}}) as bot:
        await bot.start()
        await bot.until(lambda now: now["rifq_groups"] == GROUPS and now.get("rifq_backlog") == 0)
        server.rate_limits = True
        flood = [crowd.insult(raided) for _ in range(size)]
        for group in others:  # the first arrives behind the whole raid
            crowd.insult(group)
            await asyncio.sleep(0.2)
        await server.until(lambda: all(each.deleted for each in crowd.insults), 120)
        await bot.until(lambda now: now.get("rifq_backlog") == 0, 120)
    slowest = max(each.deleted_at - each.sent_at for each in crowd.insults[size:])
    return TrialResult(
        slowest < 1,
        f"{size:,} deleted in {max(each.deleted_at for each in flood) - flood[0].sent_at:.1f} s; "
        f"{len(server.called('delete')) - len(others)} calls, "
        f"{len(server.posts_in(raided)) - 1} notices, "
        f"{sum(call.status == 429 for call in server.calls)} refused for rate; "
        f"other groups waited {slowest:.2f} s at most",
    )
