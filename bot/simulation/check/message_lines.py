"""The file of messages, one a line, that `rifq check --file` reads."""

import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from classifiers.batches import BATCH_SIZE, batches
from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE, open_input, open_text, read_lines


def read_messages(path: Path) -> Iterator[list[str]]:
    """Yield the lines of a file, or of standard input for `-`, in batches."""
    if str(path) == "-":
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
        try:
            yield from _batches(read_lines(sys.stdin), 1 if sys.stdin.isatty() else BATCH_SIZE)
        except UnicodeError:
            raise InputError("standard input is not UTF-8; give the file to --file") from None
        return
    with open_input(path) as file, open_text(file) as text:
        yield from _batches(read_lines(text), BATCH_SIZE)


def _batches(lines: Iterable[str], size: int) -> Iterator[list[str]]:
    messages = (line.rstrip("\r\n") for line in lines if not line.isspace())
    return batches(messages, MEGABYTE, size=size)
