"""The times in a table, however a spreadsheet or a person spelled them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache

from babel.dates import get_month_names
from dateutil import parser

from bot.simulation.exports.entry import Moment, wall_clock
from bot.simulation.exports.numeric_times import NUMERIC_TIME, DateOrder, moment_in
from classifiers.errors import InputError
from policies.durations import DAY

_MAX_LENGTH = 80
_NUMERIC_TIME = re.compile(rf"\W{{0,2}}{NUMERIC_TIME}")
_PLAIN = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،٫", "01234567890123456789,.", "\u200e\u200f\u061c")
_ISO_TIME = re.compile(r"\d{4}-", re.ASCII)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})[./-](\d{1,2})[./-]\d{2,4}")
_HAS_DATE = re.compile(r"\d[/-]\d+[/-]\d|(?<![\d.,])\d{4}")
_DAY_FRACTION = re.compile(r"0(?:[.,]\d+)?")
_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00)?$")
_ZONE_NAME = re.compile(r"(?:UTC|GMT)(?=[+-])")  # dateutil would turn the sign after it round
_EXCEL_DAYS = (36_526, 73_051)  # the years 2000 to 2100
_EXCEL_EPOCH = 25_569
_MOST_SECONDS = 1e11  # a larger number counts milliseconds


def join_cells(date: str, time: str) -> str:
    """Make one cell of a row's date and time, unless its time has a date already."""
    if not (date and time) or _HAS_DATE.search(time):
        return time or date
    if _NUMBER.fullmatch(date) and _is_excel_day(date):
        date = str(wall_clock((_number(date) - _EXCEL_EPOCH) * DAY))
    if _DAY_FRACTION.fullmatch(time):
        time = str(wall_clock(round(_number(time) * DAY)).time())
    return f"{_MIDNIGHT.sub('', date)} {time}"


def read_times(
    lines: Sequence[int], cells: Sequence[str], order: DateOrder | None
) -> Iterator[Moment | None]:
    """Read a column of times.

    A date such as 25/01 in one row shows how to read 01/02 in another.
    """
    order = order or _find_order(lines, cells)
    in_days = all(_is_excel_day(cell) for cell in cells if _NUMBER.fullmatch(cell))
    for line, cell in zip(lines, cells, strict=True):
        try:
            yield _read(cell, order, in_days=in_days) if cell else None
        except (ValueError, OverflowError):
            raise InputError(
                f"line {line}: {cell[:40]!r} is not a time; write it as 2026-03-25 18:30:00"
            ) from None


def _read(cell: str, order: DateOrder | None, *, in_days: bool) -> Moment:
    if len(cell) > _MAX_LENGTH:
        raise ValueError(cell)
    if _ISO_TIME.match(cell):
        with suppress(ValueError):
            return Moment.of(datetime.fromisoformat(cell))
    if found := _NUMERIC_TIME.fullmatch(cell):  # dateutil takes twenty times as long
        with suppress(ValueError):
            return moment_in(found, order)
    if not cell.isascii():
        cell = _in_english(cell.translate(_PLAIN))
    if _NUMBER.fullmatch(cell):
        number = _number(cell)
        if in_days:
            return Moment.at(round((number - _EXCEL_EPOCH) * DAY))
        return Moment.at(number / 1000 if number > _MOST_SECONDS else number)
    with suppress(ValueError):
        return Moment.of(datetime.fromisoformat(cell))
    when = parser.parse(
        _ZONE_NAME.sub("", cell),
        default=wall_clock(DAY),
        dayfirst=order == "dmy" and bool(_YEAR_LAST.search(cell)),
        tzinfos=lambda _name, offset: offset or 0,
    )
    return Moment.of(when)


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _is_excel_day(cell: str) -> bool:
    return _EXCEL_DAYS[0] <= _number(cell) <= _EXCEL_DAYS[1]


def _find_order(lines: Sequence[int], cells: Sequence[str]) -> DateOrder | None:
    doubt = None
    for line, cell in zip(lines, cells, strict=True):
        if not _ISO_TIME.match(cell) and (date := _YEAR_LAST.search(cell.translate(_PLAIN))):
            first, second = int(date[1]), int(date[2])
            if max(first, second) > 12:
                return "dmy" if first > 12 else "mdy"
            if first != second:
                doubt = doubt or ambiguous_date(line, date[0])
    if doubt:
        raise order_needed(doubt)
    return None


def ambiguous_date(line: int, written: str) -> str:
    return f"line {line}: {written!r} could have the day or the month first"


def order_needed(doubt: str) -> InputError:
    return InputError(f"{doubt}; add --date-order dmy or --date-order mdy")


def _in_english(cell: str) -> str:
    for arabic, english in _arabic_words():
        cell = cell.replace(arabic, english)
    return cell


@cache
def _arabic_words() -> list[tuple[str, str]]:
    english = get_month_names(locale="en")
    months = [
        (name, english[number])
        for locale in ("ar", "ar_SY", "ar_MA", "ar_DZ")
        for number, name in get_month_names(locale=locale).items()
    ]
    halves = [("صباحًا", "AM"), ("صباحا", "AM"), ("مساءً", "PM"), ("مساء", "PM")]
    return [*months, *halves, ("ص", "AM"), ("م", "PM")]
