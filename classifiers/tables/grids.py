"""Tables with a row of headings: delimited text and spreadsheets."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, TextIO
from xml.parsers.expat import ExpatError

from classifiers.errors import InputError
from classifiers.tables.columns import Column, Row, locate, require
from classifiers.tables.files import DAMAGED_ZIP, MEGABYTE, read_lines

MAX_TITLE_ROWS = 30
MAX_COLUMNS = 500
MAX_SHEET_ROWS = 1_048_576  # Excel's own
MAX_UNZIPPED_BYTES = 512 * MEGABYTE
_DAMAGED_XML = (ExpatError, LookupError, OverflowError, SyntaxError, TypeError, ValueError)
_DAMAGED_WORKBOOK = (*DAMAGED_ZIP, *_DAMAGED_XML)

# The first separator occurs in no text. It reads a one-column table without splitting at commas.
_SEPARATORS = "\x1f,;\t|؛"

Record = tuple[int, Sequence[str]]


class _Header(NamedTuple):
    line: int
    headings: Sequence[str]
    places: dict[str, int]

    @property
    def fit(self) -> tuple[int, int, int]:
        """A key that ranks candidate header rows by how many wanted columns they name.

        If none names any, the best is the row that is most useful to quote in the error.
        """
        width = len(self.headings)
        return len(self.places), width if self.places else min(width, 2), -self.line


def read_delimited(
    text: TextIO, columns: Sequence[Column], headings: Sequence[str] | None
) -> Iterator[Row]:
    if headings:
        header, separator = _Header(0, headings, locate(columns, headings)), "\t"
        records = _split(text, separator, quoted=False)
    else:
        headers = {each: _find_header(_preview(text, each), columns) for each in _SEPARATORS}
        separator = max(headers, key=lambda each: headers[each].fit)
        header = headers[separator]
        require(columns, header.places, header.headings)
        # Excel quotes the cells of a tab-separated file; most other programs do not.
        records = _split(text, separator, quoted=separator in ",;؛" or _is_quoted(text, separator))
    for line, cells in records:
        if line > header.line and "".join(cells[len(header.headings) :]).strip():
            raise InputError(
                f"line {line}: {len(cells)} cells under {len(header.headings)} headings; "
                f"put double quotes around a text that holds {separator!r}"
            )
        if row := _row(line, cells, header):
            yield row


def read_workbook(file: BinaryIO, columns: Sequence[Column]) -> Iterator[Row]:
    """Read the sheet whose headings fit best."""
    # openpyxl is slow to import, and most files are not spreadsheets.
    from classifiers.tables.workbooks import Workbook

    try:
        sheets = Workbook(file, MAX_UNZIPPED_BYTES, MAX_COLUMNS).sheets()
        found = (_sheet_with_header(sheet, columns) for sheet in sheets)
        header, rest = max(found, key=lambda each: len(each[0].places))
        require(columns, header.places, header.headings)
        yield from filter(None, (_row(line, cells, header) for line, cells in rest))
    except _DAMAGED_WORKBOOK:
        raise InputError("not a readable xlsx workbook; unzip it, or save it again") from None


def _sheet_with_header(
    sheet: Iterable[Record], columns: Sequence[Column]
) -> tuple[_Header, Iterator[Record]]:
    records = _filled_rows(sheet)
    top = list(islice(records, MAX_TITLE_ROWS))
    return _find_header(top, columns), chain(top, records)


def _filled_rows(sheet: Iterable[Record]) -> Iterator[Record]:
    for line, cells in sheet:
        if line > MAX_SHEET_ROWS:
            raise InputError(f"over the limit of {MAX_SHEET_ROWS:,} rows; save it as CSV")
        if any(cells):
            yield line, cells


def _split(text: TextIO, separator: str, *, quoted: bool) -> Iterator[Record]:
    text.seek(0)
    reader = csv.reader(
        read_lines(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; check this row's double quotes") from None


def _preview(text: TextIO, separator: str) -> Iterator[Record]:
    """Split the first rows leniently, since the separator is only a guess."""
    text.seek(0)
    reader = csv.reader(read_lines(text), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        yield from islice(((reader.line_num, cells) for cells in reader if cells), MAX_TITLE_ROWS)


def _is_quoted(text: TextIO, separator: str) -> bool:
    try:
        for _ in _split(text, separator, quoted=True):
            pass
    except InputError:
        return False
    return True


def _find_header(records: Iterable[Record], columns: Sequence[Column]) -> _Header:
    """Pick the row that names most columns: any above it are titles."""
    candidates = (
        _Header(line, cells, locate(columns, cells[:MAX_COLUMNS])) for line, cells in records
    )
    return max(candidates, key=lambda header: header.fit, default=_Header(0, (), {}))


def _row(line: int, cells: Sequence[str], header: _Header) -> Row | None:
    if line <= header.line or cells == header.headings or not any(map(str.strip, cells)):
        return None
    width = len(cells)
    found = {name: cells[at].strip() if at < width else "" for name, at in header.places.items()}
    return Row(line, found)
