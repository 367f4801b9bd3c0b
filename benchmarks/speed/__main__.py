"""Prints the speed table."""

import asyncio
import os
import platform
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.peer import peer_python
from benchmarks.speed import bots, offline, records
from benchmarks.speed.results import Measurement
from benchmarks.speed.texts import held_out_chat
from classifiers.classifier import Classifier


def main(
    corpora: Annotated[Path | None, typer.Option(help="A folder; else they are fetched.")] = None,
    only: Annotated[str, typer.Option(help="bots, offline or records.")] = "",
    rounds: Annotated[int, typer.Option(help="Each figure is the median of so many.")] = 3,
) -> None:
    texts = held_out_chat(corpora)
    peer = peer_python("python-telegram-bot~=22.8", "discord.py~=2.7.1")
    length = sum(map(len, texts)) / len(texts)
    flagged = fmean(found.abusive for found in Classifier.load().assess(texts))
    print(f"{len(texts):,} messages of {length:.0f} characters, {flagged:.1%} flagged;", end=" ")
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Rifq | Beside | Result | Target | Met |\n|---|---|---|---|---|---|")
    rows: list[Measurement] = []
    if only in ("", "bots"):
        rows += asyncio.run(bots.measure(texts, peer, rounds))
    if only in ("", "offline"):
        rows += offline.measure(texts, peer, rounds)
    if only in ("", "records"):
        rows += asyncio.run(records.measure())
    print(*rows, sep="\n")


typer.run(main)
