"""Streaming the large parts of an xlsx file, its sheets and its shared texts, within limits."""

from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from openpyxl.xml.constants import SHEET_MAIN_NS

from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE

MAX_RECORDS = 1_500_000  # rows in a sheet, or shared texts
MAX_RECORD_BYTES = MEGABYTE
# For what is neither a row nor a text: styles, links, merged cells and names.
MAX_OTHER_BYTES, MAX_OTHER_ELEMENTS = 32 * MEGABYTE, 300_000

ROW, SHARED_TEXT = f"{SHEET_MAIN_NS} row", f"{SHEET_MAIN_NS} si"
_CELL, _PRONUNCIATION = f"{SHEET_MAIN_NS} c", f"{SHEET_MAIN_NS} rPh"
_HOLD_VALUES = frozenset({f"{SHEET_MAIN_NS} v", f"{SHEET_MAIN_NS} t"})
_CHUNK = 64 * 1024

Attributes = dict[str, str]
# An element's attributes, and the pieces of the value inside it.
Element = tuple[Attributes, list[str]]


def refusal(why: str) -> InputError:
    return InputError(f"{why}; save it as CSV")


class OtherContent:
    """A running total of all that is neither a row nor a text."""

    def __init__(self) -> None:
        self._bytes = self._elements = 0

    def add(self, size: int, elements: int) -> None:
        self._bytes += size
        self._elements += elements
        if self._bytes > MAX_OTHER_BYTES or self._elements > MAX_OTHER_ELEMENTS:
            raise refusal("holds too much besides its cells, such as styles or links")


class PartReader:
    """Yields each record of one part: the row or the text itself, and then any cells in it."""

    def __init__(self, record: str, other: OtherContent) -> None:
        self._record, self._other = record, other
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.buffer_text = True  # or each escaped letter would be a piece of its own
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._open: list[Element] = []
        self._finished: list[list[Element]] = []
        self._in_pronunciation = False
        self._records = 0
        self._counted = 0  # the offset where the open record starts, or up to which all is counted

    def read(self, part: IO[bytes]) -> Iterator[list[Element]]:
        while chunk := part.read(_CHUNK):
            self._parser.Parse(chunk)
            if part.tell() - self._counted > MAX_RECORD_BYTES:
                limit = MAX_RECORD_BYTES // MEGABYTE
                raise refusal(f"a row or a cell is over the limit of {limit} MB")
            yield from self._finished
            self._finished.clear()
        self._parser.Parse(b"", True)
        yield from self._finished

    def _start(self, name: str, attributes: Attributes) -> None:
        if not self._open:
            self._start_outside_a_record(name, attributes)
        elif name == _CELL:
            self._open.append((attributes, []))
        elif name in _HOLD_VALUES and not self._in_pronunciation:
            self._parser.CharacterDataHandler = self._open[-1][1].append
        elif name == _PRONUNCIATION:
            self._in_pronunciation = True

    def _start_outside_a_record(self, name: str, attributes: Attributes) -> None:
        is_record, offset = name == self._record, self._parser.CurrentByteIndex
        self._other.add(offset - self._counted, elements=not is_record)
        self._counted = offset
        if is_record:
            self._open.append((attributes, []))
            self._records += 1
            if self._records > MAX_RECORDS:
                raise refusal(f"over the limit of {MAX_RECORDS:,} rows or different texts")

    def _end(self, name: str) -> None:
        if name in _HOLD_VALUES:
            self._parser.CharacterDataHandler = None
        elif name == self._record and self._open:
            self._finished.append(self._open)
            self._open = []
            self._counted = self._parser.CurrentByteIndex
        elif name == _PRONUNCIATION:
            self._in_pronunciation = False

    def _doctype(self, *declaration: object) -> None:
        raise SyntaxError("no workbook has one, and its entities could expand")
