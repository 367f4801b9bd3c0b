"""`rifq run` and the peer's bot, each as a process against a local server."""

import asyncio
import gc
import json
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median, quantiles

import tomli_w

from benchmarks.speed.crowd import Crowd
from benchmarks.speed.results import Measurement
from benchmarks.speed.traffic import count_messages
from tests.servers.base import Server
from tests.servers.discord import DiscordServer
from tests.servers.telegram import TelegramServer

PLATFORMS = (TelegramServer, DiscordServer)
STEADY_RATE, STEADY_SECONDS = 500, 20
TIMED_EVERY = 50  # messages
PEER_TEXTS = 5_000  # its rate is steady by then, and all of them would take it half a minute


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
            turns = list(crowd.turns(texts))
            for turn in turns:  # the server sends nothing until this loop ends
                crowd.play(turn)
            start = time.perf_counter()
            await crowd.catch_up()
            return count_messages(turns) / (time.perf_counter() - start)


async def slow_deletion(platform: type[Server], texts: Sequence[str]) -> float:
    """Give the 99th percentile from message to delete call under a steady load, in ms."""
    async with platform() as server:
        crowd = Crowd(server)
        async with started([server]):
            await crowd.catch_up()
            gc.disable()  # a pause in the server, which is this process, would count as the bot's
            start, sent, timed = time.perf_counter(), 0, []
            for turn in crowd.turns(texts[: STEADY_RATE * STEADY_SECONDS]):
                await asyncio.sleep(start + sent / STEADY_RATE - time.perf_counter())
                crowd.play(turn)
                sent += not turn.is_reaction
                # The chat's own abuse is not timed, since some of it is held on purpose.
                if turn.number % TIMED_EVERY == 0:
                    timed.append(crowd.insult(turn.group))
            await crowd.catch_up()
            gc.enable()
    delays = [message.deleted_at - message.sent_at for message in timed]
    return 1000 * quantiles(delays, n=100, method="inclusive")[-1]


async def idle_megabytes() -> float:
    async with TelegramServer() as telegram, DiscordServer() as discord:
        crowds = [Crowd(telegram), Crowd(discord)]
        async with started([telegram, discord]) as process:
            for crowd in crowds:
                await crowd.catch_up()
            status = await asyncio.to_thread(Path(f"/proc/{process}/status").read_text)
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def measure(texts: Sequence[str], peer: Path, rounds: int) -> AsyncIterator[Measurement]:
    for platform in PLATFORMS:
        name = platform.platform.title()
        in_turns = [
            (await rate(platform, texts, None), await rate(platform, texts[:PEER_TEXTS], peer))
            for _ in range(2 * rounds)
        ]
        ours, theirs = map(median, zip(*in_turns, strict=True))
        yield Measurement(f"`rifq run` on {name}", "/s", ours, ("peer bot", theirs), at_least=10)
        p99 = median([await slow_deletion(platform, texts) for _ in range(rounds)])
        yield Measurement(f"Message to delete call at 500/s, p99, {name}", " ms", p99, under=50)
    yield Measurement("Idle memory, both platforms", " MB", await idle_megabytes(), under=300)
