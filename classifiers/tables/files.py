"""Opening a file that a user names."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from classifiers.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 2048 * MEGABYTE
MAX_LINE_LENGTH = 1_000_000
DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256")
_SAMPLE_BYTES = 200_000


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """Open a file that can be read twice, and put its name on any complaint about it."""
    try:
        if path.exists() and not path.is_file():
            raise InputError("not a regular file; give the path of a saved file")
        with path.open("rb") as file:
            check_size(path, MAX_FILE_BYTES)
            yield file
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except UnicodeError:
        raise InputError(f"{path}: not text in one encoding; save it again as UTF-8") from None


def check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise InputError(f"over the limit of {limit // MEGABYTE:,} MB; split it")


@contextmanager
def open_text(file: BinaryIO) -> Iterator[TextIO]:
    """Read a file from its start as UTF-8, UTF-16 or Windows-1256, and leave it open."""
    file.seek(0)
    sample = file.read(_SAMPLE_BYTES)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if found["encoding"] == "Windows-1256" and "ا".encode() in sample:
        raise UnicodeError  # damaged UTF-8, whose insults would all pass as harmless gibberish
    file.seek(0)
    text = io.TextIOWrapper(file, encoding=found["encoding"] or "utf-8", newline="")
    try:
        yield text
    finally:
        if not file.closed:
            text.detach()


def read_lines(text: TextIO) -> Iterator[str]:
    number = 0
    while line := text.readline(MAX_LINE_LENGTH + 1):
        number += 1
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {number}: over the limit of {MAX_LINE_LENGTH:,} characters")
        yield line
