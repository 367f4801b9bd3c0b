"""The trials in which the bot is killed or frozen, and must lose nothing."""

import asyncio
import signal
from collections import Counter
from pathlib import Path

from benchmarks.faults.chat import POLICY, TrialChat
from benchmarks.faults.trial import TrialResult
from tests.servers.base import Server
from tests.servers.postgres import Postgres
from tests.servers.process import Process, metrics

ALL_WELL = "nothing lost or doubled"


def _listed(wrong: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in wrong.items()) or ALL_WELL


async def kills(
    server: Server, folder: Path, seed: int, messages: int = 20_000, count: int = 50
) -> TrialResult:
    crowd = TrialChat(server, groups=max(2, messages // 200), seed=seed)
    chance, share = crowd.chance, messages // count // 10
    server.faults.at_random(0.1, seed=seed)
    async with Process(server, folder, policy=POLICY) as bot:
        for _ in range(count):
            crowd.chat(5 * share)
            await bot.start()
            if chance.random() > 0.1:  # the other kills fall while it starts
                await server.delivered(120)
            killing = asyncio.create_task(_kill_after(bot, chance.uniform(0, 1.5)))
            for _ in range(5):
                crowd.chat(share)
                await asyncio.wait([killing], timeout=0.2)
            crowd.order()
            await killing
            await server.until(lambda: not server.connected)
        await bot.start()
        wrong = await crowd.audit(bot, seconds=30 + messages / 50)
    failed = sum(call.status in (0, 429, 503) for call in server.calls)
    return TrialResult(
        not wrong,
        f"{len(crowd.insults) + len(crowd.harmless):,} messages, {len(crowd.insults):,} abusive, "
        f"{len(crowd.warned)} orders, {count} kills, {failed:,} of {len(server.calls):,} calls "
        f"failed: {_listed(wrong)}",
    )


async def _kill_after(bot: Process, seconds: float) -> None:
    await asyncio.sleep(seconds)
    await bot.stop(signal.SIGKILL)


async def failover(server: Server, folder: Path, seed: int, *, freeze: bool = False) -> TrialResult:
    """A frozen process keeps its connections open, as a machine that has lost power does."""
    crowd = TrialChat(server, groups=20, seed=seed)
    with Postgres() as postgres:
        settings = {"policy": POLICY, "database_url": postgres.database()}
        async with (
            Process(server, folder, **settings) as first,
            Process(server, folder, **settings) as second,
        ):
            await asyncio.gather(first.start(), second.start())
            await asyncio.gather(
                *(bot.until(lambda m: m["rifq_healthy"]) for bot in (first, second))
            )
            leads = (await metrics(first.port))["rifq_active"]
            active, standby = (first, second) if leads else (second, first)
            for _ in range(5):
                crowd.chat(100)
                await asyncio.sleep(crowd.chance.uniform(0, 0.2))
            active.send(signal.SIGSTOP if freeze else signal.SIGKILL)
            after = crowd.insult(crowd.groups[0])
            crowd.chat(500)
            await server.until(lambda: after.deleted, 60)
            await active.stop(signal.SIGKILL)
            wrong = await crowd.audit(standby, seconds=60)
    gap = after.deleted_at - after.sent_at
    return TrialResult(not wrong and gap < 10, f"resumed after {gap:.1f} s: {_listed(wrong)}")


async def freeze(server: Server, folder: Path, seed: int) -> TrialResult:
    return await failover(server, folder, seed, freeze=True)
