"""Reading an xlsx file's cells as text, within a fixed amount of memory.

openpyxl reads which sheets and number formats there are. Rows and shared texts are streamed here,
since openpyxl puts no bound on one row's size, and takes several times as long over each.
calamine is quick, but allocates a sheet's whole rectangle, so one far cell can exhaust memory.
"""

import os
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from string import digits
from typing import Any, BinaryIO

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS
from openpyxl.xml.functions import fromstring

from classifiers.tables.files import MEGABYTE
from classifiers.tables.workbook_parts import (
    MAX_OTHER_BYTES,
    ROW,
    SHARED_TEXT,
    Attributes,
    Element,
    OtherContent,
    PartReader,
    refusal,
)

MAX_RATIO = 100  # real workbooks unzip to under 40 times their size
ANY_RATIO_BYTES = 8 * MEGABYTE
MAX_SHEETS = 200
MAX_TEXTS_BYTES = 96 * MEGABYTE

_ATTRIBUTES_AN_ELEMENT = 5  # so many take about as much memory as one element
_ESCAPED = re.compile(r"_x(00[0-9A-F]{2})_")  # such as _x000D_ for a carriage return

Sheet = Iterator[tuple[int, list[str]]]  # each row's number and cells


class _MeasuredArchive(zipfile.ZipFile):
    """Counts the parts that openpyxl reads, since it holds each of them whole."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self.other = OtherContent()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with self.open(name) as part:
            content = part.read(MAX_OTHER_BYTES + 1)
        elements = content.count(b"<") - content.count(b"</")
        self.other.add(len(content), elements + content.count(b"=") // _ATTRIBUTES_AN_ELEMENT)
        return content

    def records(self, name: str, record: str) -> Iterator[list[Element]]:
        with self.open(name) as part:
            yield from PartReader(record, self.other).read(part)


class Workbook:
    """The sheets of an xlsx file. Cells past `most_columns` are left out."""

    def __init__(self, file: BinaryIO, most_unzipped: int, most_columns: int) -> None:
        self._archive = _MeasuredArchive(file)
        self._most_columns = most_columns
        unzipped = sum(part.file_size for part in self._archive.infolist())
        if unzipped > most_unzipped:
            raise refusal(f"unzips to over the limit of {most_unzipped // MEGABYTE} MB")
        if unzipped > max(ANY_RATIO_BYTES, MAX_RATIO * file.seek(0, os.SEEK_END)):
            raise refusal(f"unzips to over the limit of {MAX_RATIO} times its size")

        reader: Any = ExcelReader(file, keep_links=False)  # its published types are incomplete
        reader.archive = self._archive
        reader.read_manifest()
        reader.read_workbook()
        self._sheets = [
            link.target
            for _, link in reader.parser.find_sheets()
            if link.target in reader.valid_files and "chartsheet" not in link.Type
        ]
        if len(self._sheets) > MAX_SHEETS:
            raise refusal(f"over the limit of {MAX_SHEETS} sheets")
        self._epoch = reader.wb.epoch
        self._date_styles = self._read_date_styles() if ARC_STYLE in reader.valid_files else set()
        texts = reader.package.find(SHARED_STRINGS)
        self._texts = self._read_texts(texts.PartName.removeprefix("/")) if texts else []

    def sheets(self) -> Iterator[Sheet]:
        return map(self._rows, self._sheets)

    def _read_date_styles(self) -> set[str]:
        tree: Any = fromstring(self._archive.read(ARC_STYLE))
        styles: Any = Stylesheet.from_tree(tree)
        return set(map(str, styles.date_formats))

    def _read_texts(self, name: str) -> list[str]:
        if self._archive.getinfo(name).file_size > MAX_TEXTS_BYTES:
            raise refusal(f"its texts are over the limit of {MAX_TEXTS_BYTES // MEGABYTE} MB")
        records = self._archive.records(name, SHARED_TEXT)
        return [_unescaped("".join(pieces)) for (_, pieces), *_ in records]

    def _rows(self, name: str) -> Sheet:
        number = 0
        for (row, _), *elements in self._archive.records(name, ROW):
            number = int(float(row["r"])) if "r" in row else number + 1
            cells: list[str] = []
            for cell, pieces in elements:
                # Empty cells may be left out, and then the next one gives its place, as in C7.
                column = column_index_from_string(cell["r"].rstrip(digits)) if "r" in cell else 0
                if column > self._most_columns or len(cells) == self._most_columns:
                    break
                if column > len(cells) + 1:
                    cells += [""] * (column - 1 - len(cells))
                cells.append(self._text(cell, "".join(pieces)) if pieces else "")
            yield number, cells

    def _text(self, cell: Attributes, value: str) -> str:
        """Spell a cell's value as a CSV file would."""
        match cell.get("t", "n"):
            case "s":
                return self._texts[int(value)]
            case "b":
                return str(value == "1")
            case "n" if cell.get("s", "0") in self._date_styles:
                return self._date(value)
            case "n":
                is_whole = not value.isdecimal() and float(value).is_integer()
                return str(int(float(value))) if is_whole else value
        return _unescaped(value)

    def _date(self, value: str) -> str:
        try:
            return _iso_date(float(value), self._epoch)
        except (OverflowError, ValueError):
            return value  # a number, such as an id, in a column that is formatted for dates


@lru_cache(maxsize=2048)  # enough for every minute of a day
def _iso_date(days: float, epoch: datetime) -> str:
    return str(from_excel(days, epoch).isoformat())


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return text.strip()
