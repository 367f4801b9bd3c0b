"""Crashes, a raid, a failover and a hostile group, against the local servers.

    python -m benchmarks.faults [kills] [raid] [failover] [freeze] [neighbour]

Each trial runs `rifq run` with the shipped model, on both platforms unless --platform names one.
The exit status is 1 if one misses its target.
"""

import argparse
import asyncio
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.neighbour import neighbour
from benchmarks.trial import INSULT, TrialResult
from bot.store.opening import open_database
from bot.store.tallies import Measure
from tests.servers.base import Server
from tests.servers.discord import DiscordServer
from tests.servers.postgres import Postgres
from tests.servers.process import Process, metrics
from tests.servers.telegram import TelegramServer
from tests.servers.world import Group, Message, User

SERVERS = {server.platform: server for server in (TelegramServer, DiscordServer)}
# What each message is owed must not depend on the model's opinion. A doubled strike mutes longer.
POLICY = {
    "rules": [],
    "blocked_words": ["حمار"],
    "blocked": {"actions": ["delete", "warn"], "strike": True},
    "strikes": {"ladder": [{"at": 1, "mute": "1h"}, {"at": 2, "mute": "1d"}]},
}
ALL_WELL = "nothing lost or doubled"
FIRST_MUTE = 3_600


class TrialChat:
    """Groups in which each insult comes from a new member, and so is owed exactly one strike."""

    def __init__(self, server: Server, groups: int, seed: int) -> None:
        self.server, self.chance = server, random.Random(seed)
        self.groups = [server.group() for _ in range(groups)]
        for group in self.groups:
            server.add_bot(group)
        self.insults: list[Message] = []
        self.harmless: list[Message] = []
        self.warned: list[User] = []
        self._regulars = {group: server.join(group, "Regular") for group in self.groups}

    def insult(self, group: Group) -> Message:
        author = self.server.join(group, f"Offender {len(self.insults):05}")
        text = f"{INSULT} {len(self.insults)}"  # a repeated one would be scored only once
        self.insults.append(self.server.post(group, author, text))
        return self.insults[-1]

    def chat(self, count: int) -> None:
        for _ in range(count):
            group, draw = self.chance.choice(self.groups), self.chance.random()
            if draw < 0.1:
                self.insult(group)
            else:
                text = f"صباح الخير {len(self.harmless)}"
                self.harmless.append(self.server.post(group, self._regulars[group], text))

    def order(self) -> None:
        """Have an admin warn someone. Only Telegram keeps a command for a bot that is down."""
        if self.server.platform == "telegram":
            group = self.chance.choice(self.groups)
            self.warned.append(self.server.join(group, "Warned"))
            self.server.command(group, group.owner, "warn", member=self.warned[-1])

    async def audit(self, bot: Process, seconds: float) -> Counter[str]:
        """Let the bot catch up, stop it, and count what is missing or was done twice."""
        with suppress(TimeoutError):
            await self.server.until(lambda: all(each.deleted for each in self.insults), seconds)
            await self.server.delivered(seconds)
            await bot.until(lambda now: now.get("rifq_backlog") == 0, seconds)
        wrong = Counter({"unclean exits": await bot.stop() != 0})
        wrong["innocent messages deleted"] = sum(each.deleted for each in self.harmless)
        async with open_database(bot.config) as database, database.transaction() as store:
            for member in (*self.warned, *(each.author for each in self.insults)):
                cases = await store.cases.of_member(member.id)
                wrong["cases lost"] += not cases
                wrong["strikes lost"] += not any(case.offence.strike for case in cases)
                wrong["strikes doubled"] += sum(case.strikes for case in cases) > 1
            tallies = [await store.tallies.since(group, 0) for group in await store.groups.ids()]
        decided = sum(each[Measure.ACTION]["delete"] for each in tallies)
        wrong["decided twice"] = max(0, decided - len(self.insults))
        for each in self.insults:
            group = each.channel.group
            until = group.muted_until(each.author)
            wrong["deletions lost"] += not each.deleted
            wrong["mutes lost or too long"] += not until or until > time.time() + FIRST_MUTE + 2
        named = {member for post in self.server.posts for member in post.pings}
        wrong["notices lost"] = sum(each.author.id not in named for each in self.insults)
        return +wrong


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


async def raid(server: Server, folder: Path, seed: int, size: int = 1_000) -> TrialResult:
    crowd = TrialChat(server, groups=11, seed=seed)
    raided, *others = crowd.groups
    async with Process(server, folder, policy=POLICY | {"strikes": {}}) as bot:
        await bot.start()
        await bot.until(lambda now: now["rifq_groups"] == 11 and now.get("rifq_backlog") == 0)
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


TRIALS = {trial.__name__: trial for trial in (kills, raid, failover, freeze, neighbour)}


async def run(trial: str, platform: str, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        async with SERVERS[platform]() as server:
            result = await TRIALS[trial](server, Path(folder), seed)
    print(f"{trial}, {platform}: {'met' if result.met else 'MISSED'}. {result.figures}", flush=True)
    return result.met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=list(TRIALS), metavar="|".join(TRIALS))
    parser.add_argument("--platform", choices=SERVERS)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    platforms = [arguments.platform] if arguments.platform else SERVERS
    met = [
        asyncio.run(run(trial, platform, arguments.seed))
        for trial in arguments.trials
        for platform in platforms
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
