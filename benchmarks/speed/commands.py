"""Timing a command as a process of its own."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

RIFQ = Path(sys.executable).with_name("rifq")
ON_ONE_CORE = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))})


def seconds(rounds: int, *command: object) -> float:
    """Give the median time that a command takes on one core."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        output_of(*command)
        times.append(time.perf_counter() - start)
    return median(times)


def output_of(*command: object) -> bytes:
    words = list(map(str, command))
    return subprocess.run(words, check=True, capture_output=True, preexec_fn=ON_ONE_CORE).stdout
