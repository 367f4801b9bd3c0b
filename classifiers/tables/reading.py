"""From a file in any of the formats to its rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, TextIO

import orjson

from classifiers.errors import InputError
from classifiers.tables.columns import Column, Row, locate, require
from classifiers.tables.files import open_input, open_text, read_lines
from classifiers.tables.grids import read_delimited, read_workbook

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(
    path: Path, columns: Sequence[Column], *, headings: Sequence[str] | None = None
) -> Iterator[Row]:
    """Stream the rows that are not empty.

    `headings` names the columns of a file that is tab-separated, with no header and no quoting.
    """
    with open_input(path) as file:
        yield from read_rows(file, columns, headings=headings)


def read_rows(
    file: BinaryIO, columns: Sequence[Column], *, headings: Sequence[str] | None = None
) -> Iterator[Row]:
    """Do as `read_table` does with an open file. Its content gives the format, not its name."""
    if is_zip(file):
        yield from read_workbook(file, columns)
        return
    with open_text(file) as text:
        opening = text.read(1024).lstrip()
        if not opening:
            raise InputError("the file is empty")
        if opening.startswith("{") and not headings:
            yield from _read_json_lines(text, columns)
        else:
            yield from read_delimited(text, columns, headings)


def is_zip(file: BinaryIO) -> bool:
    """Say whether a file is zipped, as a workbook is. An old Excel file is refused."""
    file.seek(0)
    signature = file.read(len(_ZIP))
    if signature == _OLD_EXCEL:
        raise InputError("an old or password-protected Excel file; save it as xlsx or CSV")
    return signature == _ZIP


def _read_json_lines(text: TextIO, columns: Sequence[Column]) -> Iterator[Row]:
    """Read one object a line. A required key may be missing from some, but not from all."""
    blanks = {wanted.name: "" for wanted in columns if wanted.required}
    keys: list[str] = []
    places: dict[str, int] = {}
    found: set[str] = set()
    for line, record in _json_objects(text):
        if list(record) != keys:
            keys = list(record)
            places = locate(columns, keys)
            found.update(places)
        cells = blanks.copy()
        for name, place in places.items():
            value = record[keys[place]]
            if not isinstance(value, dict):
                cells[name] = _cell_text(value).strip()
            elif name in blanks:
                raise InputError(
                    f"line {line}: {keys[place]!r} holds an object; give a plain value"
                )
        yield Row(line, cells)
    require(columns, found, keys)


def _cell_text(value: object) -> str:
    """Spell a JSON value as a CSV file would."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return ",".join(map(_cell_text, value))
    return str(value)


def _json_objects(text: TextIO) -> Iterator[tuple[int, dict[str, object]]]:
    text.seek(0)
    for line, source in enumerate(read_lines(text), 1):
        if source.isspace():
            continue
        try:
            record = orjson.loads(source)
        except orjson.JSONDecodeError as error:
            raise InputError(
                f"line {line}, column {error.colno}: {error.msg}; write one JSON object a line"
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"line {line}: not a JSON object; write one object a line")
        yield line, record
