"""`rifq run` and the peer's bot, each as a process against a local server."""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from statistics import median, quantiles

import tomli_w

from benchmarks.speed.results import Measurement
from tests.servers.base import Server
from tests.servers.discord import DiscordServer
from tests.servers.telegram import TelegramServer

GROUPS, MEMBERS = 10, 300
STEADY_RATE, STEADY_SECONDS = 500, 20
INSULT = "يا كلب يا حقير يا ابن الكلب"  # one that both bots delete


class Crowd:
    """Groups full of members on a server."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._chance = Random(0)
        self._groups = [server.group() for _ in range(GROUPS)]
        self._members = [
            (group, server.join(group, f"عضو {number}"))
            for group in self._groups
            for number in range(MEMBERS)
        ]
        for group in self._groups:
            server.add_bot(group)

    def say(self, text: str) -> object:
        return self.server.post(*self._chance.choice(self._members), text)

    async def catch_up(self) -> None:
        """Return once the bot has got through everything: its last deletion is in each group."""
        server = self.server
        last = [server.post(group, server.join(group, "Last"), INSULT) for group in self._groups]
        await server.until(lambda: all(message.deleted for message in last), seconds=300)


@asynccontextmanager
async def started(servers: Sequence[Server], peer: Path | None = None) -> AsyncIterator[int]:
    """Run Rifq, or the peer's bot, and give its process id once it is listening."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        settings = {server.platform: server.settings for server in servers}
        folders = {"data_dir": folder, "key_dir": folder}
        config.write_text(tomli_w.dumps(folders | settings))  # noqa: ASYNC240
        command = [sys.executable, "-m", "bot", "run", "--config", config]
        if peer:
            script, (server,) = Path(__file__).with_name("peer_bot.py"), servers
            command = [
                peer,
                "-P",
                "-W",
                "ignore",
                script,
                server.platform,
                json.dumps(server.settings),
            ]
        process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
        try:
            for server in servers:
                await server.settled(quiet=1, seconds=60)
            yield process.pid
        finally:
            process.kill()
            await process.wait()


async def rate(platform: type[Server], texts: Sequence[str], peer: Path | None) -> float:
    async with platform() as server:
        crowd = Crowd(server)
        async with started([server], peer):
            await crowd.catch_up()
            for text in texts:  # the server sends nothing until this loop ends
                crowd.say(text)
            start = time.perf_counter()
            await crowd.catch_up()
            return len(texts) / (time.perf_counter() - start)


async def slow_deletion(platform: type[Server], texts: Sequence[str]) -> float:
    """Give the 99th percentile from message to delete call under a steady load, in ms."""
    async with platform() as server:
        crowd = Crowd(server)
        async with started([server]):
            await crowd.catch_up()
            start, sent = time.perf_counter(), []
            for number, text in enumerate(texts[: STEADY_RATE * STEADY_SECONDS]):
                await asyncio.sleep(start + number / STEADY_RATE - time.perf_counter())
                sent.append(crowd.say(text))
            await crowd.catch_up()
    delays = [message.deleted_at - message.sent_at for message in sent if message.deleted]
    return 1000 * quantiles(delays, n=100)[-1]


async def idle_megabytes() -> float:
    async with TelegramServer() as telegram, DiscordServer() as discord:
        crowds = [Crowd(telegram), Crowd(discord)]
        async with started([telegram, discord]) as process:
            for crowd in crowds:
                await crowd.catch_up()
            status = await asyncio.to_thread(Path(f"/proc/{process}/status").read_text)
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def measure(texts: Sequence[str], peer: Path, rounds: int) -> list[Measurement]:
    rows = []
    for platform in (TelegramServer, DiscordServer):
        name = platform.platform.title()
        ours = median([await rate(platform, texts, None) for _ in range(rounds)])
        theirs = median([await rate(platform, texts, peer) for _ in range(rounds)])
        rows.append(
            Measurement(f"`rifq run` on {name}", "/s", ours, ("peer bot", theirs), at_least=5)
        )
        p99 = median([await slow_deletion(platform, texts) for _ in range(rounds)])
        rows.append(
            Measurement(f"Message to delete call at 500/s, p99, {name}", " ms", p99, under=50)
        )
    return [
        *rows,
        Measurement("Idle memory, both platforms", " MB", await idle_megabytes(), under=200),
    ]
