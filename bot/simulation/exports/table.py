"""A chat as a table: CSV, xlsx or JSON Lines. DiscordChatExporter's CSV is one of them."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import BinaryIO, TypeVar

from bot.simulation.exports import discord_csv
from bot.simulation.exports.discord_json import DELETED_USER
from bot.simulation.exports.entry import (
    Chat,
    ExportEntry,
    Moment,
    name_key,
    person,
    plain_name,
)
from bot.simulation.exports.numeric_times import DateOrder
from bot.simulation.exports.times import join_cells, read_times
from classifiers.errors import InputError
from classifiers.tables import LABEL, TEXT, Column, Row, parse_label, read_rows
from classifiers.tables.columns import column
from classifiers.tables.files import MEGABYTE
from classifiers.tables.reading import is_zip
from policies.message import NOBODY, Person

Named = TypeVar("Named")

_ID = column("id", "message_id msg_id رقم_الرسالة المعرف الرقم رقم")
_CHAT = column("chat", "chat_id group group_id المجموعة المحادثة القروب")
_AUTHOR = column(
    "author",
    "sender from user username member name author_name "
    "المرسل اسم_المرسل الكاتب العضو المستخدم اسم_المستخدم الاسم من",
)
_AUTHOR_ID = column("author_id", "sender_id user_id from_id معرف_المرسل")
_TIME = column(
    "time", "timestamp datetime date_time created_at sent_at الوقت التاريخ_والوقت الساعة"
)
_DATE = column("date", "التاريخ تاريخ")
_REPLY_TO = column("reply_to", "reply_to_id reply_to_message_id in_reply_to رد_على الرد_على")

_MOST_BYTES_LOADED = 32 * MEGABYTE  # a larger file is read twice instead
_MISSING = frozenset({"NaN", "nan", "NaT", "NULL", "null", "N/A", "n/a", "#N/A", "-"})
_LEAST_ROUNDED_BY_EXCEL = 1e11
_WITH_EXPONENT = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class TableOptions:
    """What a user may have to say about their table."""

    text: str | None = None
    label: str | None = None
    author: str | None = None
    time: str | None = None
    labels: Mapping[str, bool] = field(default_factory=dict)
    date_order: DateOrder | None = None

    @property
    def columns(self) -> list[Column]:
        return [
            TEXT.named(self.text),
            LABEL.named(self.label),
            _AUTHOR.named(self.author),
            _TIME.named(self.time),
            *(_ID, _CHAT, _AUTHOR_ID, _DATE, _REPLY_TO),
            *discord_csv.OWN_COLUMNS,
        ]


class _ByName(dict[str, Named]):
    """A column's members or chats, by each way that their names are typed. The first is shown."""

    def __init__(self, create: Callable[[str, str], Named]) -> None:
        self._create = create  # from an id and a name
        self._first: dict[str, Named] = {}

    def __missing__(self, written: str) -> Named:
        name = plain_name(written)
        self[written] = self._first.setdefault(name_key(name), self._create(name, name))
        return self[written]


class ChatTable:
    """A table's rows in order of time. The times are read first, to learn that order."""

    def __init__(self, file: BinaryIO, size: int, options: TableOptions) -> None:
        self.progress = 0.0
        self._file, self._options = file, options
        self._chats, self._members = _ByName(Chat), _ByName(Person)
        # A workbook is slow to read twice, and its texts are all in memory in any case.
        loads_whole = size <= _MOST_BYTES_LOADED or is_zip(file)
        self._loaded = list(_read_rows(file, options)) if loads_whole else None
        lines, cells = array("Q"), []
        for row in self._rows():
            lines.append(row.line)
            cells.append(join_cells(row.cells.get("date", ""), row.cells.get("time", "")))
        self._moments = list(read_times(lines, cells, options.date_order))
        self._last_time = max((moment.time for moment in self._moments if moment), default=0)

    def __iter__(self) -> Iterator[ExportEntry]:
        for done, entry in enumerate(self._in_order(), 1):
            self.progress = done / len(self._moments)
            yield entry

    def _rows(self) -> Iterable[Row]:
        return _read_rows(self._file, self._options) if self._loaded is None else self._loaded

    def _in_order(self) -> Iterable[ExportEntry]:
        rows = zip(self._rows(), self._moments, strict=True)
        entries = (self._entry(number, *row) for number, row in enumerate(rows, 1))
        times = [moment.time for moment in self._moments if moment]
        if all(earlier <= later for earlier, later in pairwise(times)):
            return entries
        newest_first = all(earlier >= later for earlier, later in pairwise(times))
        unsorted = list(entries)[:: -1 if newest_first else 1]
        return sorted(unsorted, key=lambda entry: entry.moment.time if entry.moment else 0)

    def _entry(self, number: int, row: Row, moment: Moment | None) -> ExportEntry:
        cells = row.cells
        skip = discord_csv.reason_to_skip(cells, self._last_time)
        return ExportEntry(
            self._chats[cells.get("chat", "")],
            _identifier(cells.get("id", "")) or str(number),
            NOBODY if skip else self._author(cells.get("author_id", ""), cells.get("author", "")),
            moment,
            cells["text"],
            reply_to=_identifier(cells.get("reply_to", "")),
            row=row.line,
            label=self._label(row) if cells.get("label") else None,
            skip=skip,
        )

    def _author(self, author_id: str, name: str) -> Person:
        if author_id == DELETED_USER:
            return NOBODY
        author_id = _identifier(author_id)
        return person(author_id, plain_name(name)) if author_id else self._members[name]

    def _label(self, row: Row) -> bool:
        try:
            return parse_label(row.cells["label"], self._options.labels)
        except InputError as error:
            raise InputError(f"line {row.line}: {error}") from None


def _read_rows(file: BinaryIO, options: TableOptions) -> Iterator[Row]:
    """Yield the rows, with an empty cell for each NaN or N/A that is not a message."""
    for row in read_rows(file, options.columns):
        if not _MISSING.isdisjoint(row.cells.values()):
            for name, cell in row.cells.items():
                if cell in _MISSING and name != "text":
                    row.cells[name] = ""
        yield row


def _identifier(cell: str) -> str:
    """Read ١٢ and pandas' 12.0 as 12, and drop Excel's 1.32E+18, which many ids round to."""
    if not cell.isascii():
        cell = re.sub(r"\d", lambda digit: str(int(digit[0])), plain_name(cell))
    if not cell or cell.isdecimal():
        return cell
    if _WITH_EXPONENT.fullmatch(cell):
        number = float(cell.replace(",", "."))
        return str(round(number)) if number < _LEAST_ROUNDED_BY_EXCEL else ""
    return cell.removesuffix(".0")
