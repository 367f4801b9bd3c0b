"""Crashes, a raid, a failover and a hostile group, against the local servers.

    python -m benchmarks.faults [kills] [raid] [failover] [freeze] [neighbour]

Each trial runs `rifq run` with the shipped model, on both platforms unless --platform names one.
The exit status is 1 if one misses its target.
"""

import asyncio
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.faults.crashes import failover, freeze, kills
from benchmarks.faults.neighbour import neighbour
from benchmarks.faults.raid import raid
from tests.servers.discord import DiscordServer
from tests.servers.telegram import TelegramServer

SERVERS = {server.platform: server for server in (TelegramServer, DiscordServer)}
TRIALS = {trial.__name__: trial for trial in (kills, raid, failover, freeze, neighbour)}
Platform = StrEnum("Platform", list(SERVERS))
Trial = StrEnum("Trial", list(TRIALS))


async def run(trial: str, platform: str, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        async with SERVERS[platform]() as server:
            result = await TRIALS[trial](server, Path(folder), seed)
    print(f"{trial}, {platform}: {'met' if result.met else 'MISSED'}. {result.figures}", flush=True)
    return result.met


def main(
    trials: Annotated[list[Trial] | None, typer.Argument(help="All of them, unless named.")] = None,
    platform: Annotated[Platform | None, typer.Option(help="Both, unless named.")] = None,
    seed: int = 1,
) -> None:
    """Run the trials, and exit with 1 if one misses its target."""
    platforms = [platform] if platform else Platform
    met = [asyncio.run(run(trial, each, seed)) for trial in trials or Trial for each in platforms]
    sys.exit(not all(met))


if __name__ == "__main__":
    typer.run(main)
