"""Crashes, a raid, a failover and a hostile group, against the local servers.

    python -m benchmarks.faults [kills] [raid] [failover] [freeze] [neighbour]

Each trial runs `rifq run` with the shipped model, on both platforms unless --platform names one.
The exit status is 1 if one misses its target.
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from benchmarks.faults.crashes import failover, freeze, kills
from benchmarks.faults.neighbour import neighbour
from benchmarks.faults.raid import raid
from tests.servers.discord import DiscordServer
from tests.servers.telegram import TelegramServer

SERVERS = {server.platform: server for server in (TelegramServer, DiscordServer)}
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
