"""Prints the speed table."""

import asyncio
import os
import platform
from collections.abc import AsyncIterator, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from benchmarks.peer import peer_python
from benchmarks.speed import bots, exports, memory, offline, records
from benchmarks.speed.results import Measurement
from benchmarks.speed.texts import held_out_chat
from classifiers.classifier import Classifier


class Part(StrEnum):
    """Rows that can be measured by themselves."""

    BOTS = "bots"
    OFFLINE = "offline"
    EXPORTS = "exports"
    RECORDS = "records"
    MEMORY = "memory"


class Scale(NamedTuple):
    """How much is measured."""

    rounds: int  # a timing is the median of so many, or of a multiple if it is noisy
    cases: int  # in the large store
    messages: int  # over which memory is watched


FULL, QUICK = Scale(3, 1_000_000, 1_000_000), Scale(1, 100_000, 50_000)


def _rows(part: Part, texts: Sequence[str], peer: Path, scale: Scale) -> Iterable[Measurement]:
    match part:
        case Part.BOTS:
            return asyncio.run(_listed(bots.measure(texts, peer, scale.rounds)))
        case Part.OFFLINE:
            return offline.measure(texts, peer, scale.rounds)
        case Part.EXPORTS:
            return exports.measure(texts, scale.rounds)
        case Part.RECORDS:
            return asyncio.run(_listed(records.measure(scale.cases)))
        case Part.MEMORY:
            return asyncio.run(_listed(memory.measure(texts, scale.messages)))


async def _listed(rows: AsyncIterator[Measurement]) -> list[Measurement]:
    return [row async for row in rows]


def main(
    parts: Annotated[list[Part] | None, typer.Argument(help="All of them, unless named.")] = None,
    corpora: Annotated[Path | None, typer.Option(help="A folder; else they are fetched.")] = None,
    quick: Annotated[bool, typer.Option(help="One round, and fewer cases and messages.")] = False,
) -> None:
    texts = held_out_chat(corpora)
    peer = peer_python("python-telegram-bot~=22.8", "discord.py~=2.7.1")
    length = fmean(map(len, texts))
    flagged = fmean(found.abusive for found in Classifier.load().assess(texts))
    print(f"{len(texts):,} texts of {length:.0f} characters, {flagged:.1%} flagged;", end=" ")
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}\n", flush=True)
    print("| Measure | Rifq | Beside | Result | Target | Met |\n|---|---|---|---|---|---|")
    for part in parts or Part:
        print(*_rows(part, texts, peer, QUICK if quick else FULL), sep="\n", flush=True)


typer.run(main)
