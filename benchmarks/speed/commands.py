"""Timing commands, each as a process of its own on one core."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

RIFQ = Path(sys.executable).with_name("rifq")
ON_ONE_CORE = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))})


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Give each measure's median. They take turns, since a shared machine's speed drifts."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(each) for each in zip(*results, strict=True)]


def rate(count: int, one: Path, all_of_them: Path, *command: object) -> float:
    """Give the messages a second that a command reads from a file, its start-up aside."""
    return count / (seconds(*command, all_of_them) - seconds(*command, one))


def seconds(*command: object) -> float:
    start = time.perf_counter()
    output_of(*command)
    return time.perf_counter() - start


def output_of(*command: object) -> bytes:
    words = list(map(str, command))
    return subprocess.run(words, check=True, capture_output=True, preexec_fn=ON_ONE_CORE).stdout
