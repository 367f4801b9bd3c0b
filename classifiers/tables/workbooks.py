"""Opening an xlsx file within a fixed amount of memory.

openpyxl streams rows, but holds each row, every shared text and all else whole. A small archive
can make any of those huge, so each part is measured before openpyxl parses it.
"""

import os
import zipfile
from typing import IO, Any, BinaryIO
from xml.parsers import expat

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHEET_MAIN_NS

from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE

MAX_RATIO = 100  # real workbooks unzip to under 40 times their size
ANY_RATIO_BYTES = 8 * MEGABYTE
MAX_SHEETS = 200
MAX_RECORDS = 1_500_000  # rows in a sheet, or shared texts
MAX_RECORD_BYTES = MEGABYTE
MAX_TEXTS_BYTES = 96 * MEGABYTE
# For what is neither a row nor a text: styles, links, merged cells and names.
MAX_OTHER_BYTES, MAX_OTHER_ELEMENTS = 32 * MEGABYTE, 300_000
_ROW, _TEXT = f"{SHEET_MAIN_NS} row", f"{SHEET_MAIN_NS} si"
_CHUNK = 64 * 1024


def open_workbook(file: BinaryIO, most_unzipped: int) -> Workbook:
    archive = _MeasuredArchive(file)
    unzipped = sum(part.file_size for part in archive.infolist())
    if unzipped > most_unzipped:
        raise _refusal(f"unzips to over the limit of {most_unzipped // MEGABYTE} MB")
    if unzipped > max(ANY_RATIO_BYTES, MAX_RATIO * file.seek(0, os.SEEK_END)):
        raise _refusal(f"unzips to over the limit of {MAX_RATIO} times its size")
    reader = _MeasuredReader(file, archive)
    reader.read()
    return reader.wb


class _MeasuredArchive(zipfile.ZipFile):
    """openpyxl calls `read` for a part that it holds whole, and `open` for one that it streams."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self.record = _ROW  # the element that openpyxl now drops once it has read it
        self._other = _OtherContent()
        self._measured: set[tuple[str, str]] = set()
        self._opened = 0

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with super().open(name) as part:
            content = part.read(MAX_OTHER_BYTES + 1)
        self._other.add(len(content), content.count(b"<") - content.count(b"</"))
        return content

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        self._opened += 1
        if self._opened > 2 * MAX_SHEETS + 1:  # each sheet twice, and the texts
            raise _refusal(f"over the limit of {MAX_SHEETS} sheets")
        if (name, self.record) not in self._measured:
            self._measured.add((name, self.record))
            if self.record == _TEXT and self.getinfo(name).file_size > MAX_TEXTS_BYTES:
                raise _refusal(f"its texts are over the limit of {MAX_TEXTS_BYTES // MEGABYTE} MB")
            with super().open(name) as part:
                _PartMeter(self.record, self._other).measure(part)
        return super().open(name)


class _MeasuredReader(ExcelReader):
    def __init__(self, file: BinaryIO, archive: _MeasuredArchive) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.archive = self._measured = archive

    def read_strings(self) -> None:
        self._measured.record = _TEXT
        super().read_strings()
        self._measured.record = _ROW


class _OtherContent:
    """A running total of all that is neither a row nor a text."""

    def __init__(self) -> None:
        self._bytes = self._elements = 0

    def add(self, size: int, elements: int) -> None:
        self._bytes += size
        self._elements += elements
        if self._bytes > MAX_OTHER_BYTES or self._elements > MAX_OTHER_ELEMENTS:
            raise _refusal("holds too much besides its cells, such as styles or links")


class _PartMeter:
    """Goes through a streamed part without keeping any of it."""

    def __init__(self, record: str, other: _OtherContent) -> None:
        self._record, self._other = record, other
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._records = 0
        self._depth = 0  # inside a record
        self._counted = 0  # the offset where the open record starts, or up to which all is counted

    def measure(self, part: IO[bytes]) -> None:
        try:
            while chunk := part.read(_CHUNK):
                self._parser.Parse(chunk)
                if part.tell() - self._counted > MAX_RECORD_BYTES:
                    limit = MAX_RECORD_BYTES // MEGABYTE
                    raise _refusal(f"a row or a cell is over the limit of {limit} MB")
        except expat.ExpatError as error:
            raise SyntaxError(str(error)) from None  # as openpyxl's own parser would

    def _start(self, name: str, attributes: object) -> None:
        if self._depth:
            self._depth += 1
            return
        is_record, offset = name == self._record, self._parser.CurrentByteIndex
        self._other.add(offset - self._counted, elements=not is_record)
        self._counted = offset
        if is_record:
            self._depth = 1
            self._records += 1
            if self._records > MAX_RECORDS:
                raise _refusal(f"over the limit of {MAX_RECORDS:,} rows or different texts")

    def _end(self, name: str) -> None:
        if self._depth:
            self._depth -= 1
            if not self._depth:
                self._counted = self._parser.CurrentByteIndex

    def _doctype(self, *declaration: object) -> None:
        raise SyntaxError("no workbook has one, and its entities could expand")


def _refusal(why: str) -> InputError:
    return InputError(f"{why}; save it as CSV")
