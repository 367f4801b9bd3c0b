"""Showing how far a long replay has got, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

SECONDS_BETWEEN_LINES = 3

# Takes the share of the export that has been read, and the number of messages judged.
ShowProgress = Callable[[float, int], None]


@contextmanager
def showing_progress() -> Iterator[ShowProgress]:
    """Draw a bar on a terminal. Anywhere else, such as in a log, print a line now and then."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _ProgressLines()
        return
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda share, messages: bar.update(
            task, total=1, completed=share, description=f"Replayed {messages:,} messages"
        )


class _ProgressLines:
    def __init__(self) -> None:
        self._last_line = time.monotonic()

    def __call__(self, share: float, messages: int) -> None:
        if time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            print(f"Replayed {messages:,} messages ({share:.0%})", file=sys.stderr, flush=True)
