"""Dates and times in figures, as phones write them: in any digits, and in either calendar."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal

from hijridate import Hijri

from bot.simulation.exports.entry import Moment
from classifiers.tables.columns import fold
from policies.durations import DAY, HOUR, MINUTE

DateOrder = Literal["dmy", "mdy"]

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_GAP = rf"[\s{DIRECTION_MARKS}]{{0,4}}+"
_SEPARATOR = rf"{_GAP}[./-]{_GAP}"
NUMERIC_TIME = (
    rf"(?P<date>\d{{1,4}}{_SEPARATOR}\d\d?{_SEPARATOR}\d{{1,4}}+(?:{_GAP}(?:هـ?|AH))?)"
    rf"{_GAP}(?:[,،.]|م،?|at|à|في)?{_GAP}"
    rf"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?P<period>[^\d\]\n–-]{{0,20}})"
)

_EPOCH = date(1970, 1, 1).toordinal()
_HIJRI_YEARS = range(1343, 1501)
# The hour at which the twelve hours that each word may stand for begin.
_PERIODS = {
    fold(word): start
    for start, words in {
        0: "am, ص, صباحا, فجرا, في الصباح, in the morning",
        11: "ظهرا, noon",
        12: "pm, م, مساء, عصرا, بعد الظهر, في المساء, in the afternoon, in the evening",
        18: "ليلا, منتصف الليل, at night, midnight",
    }.items()
    for word in words.split(",")
}


def moment_in(found: re.Match[str], order: DateOrder | None) -> Moment:
    """Read a match of `NUMERIC_TIME`, or raise `ValueError`."""
    written, hour, minute, second, period = found.group(
        "date", "hour", "minute", "second", "period"
    )
    minutes, seconds = int(minute), int(second or 0)
    if minutes > 59 or seconds > 59:
        raise ValueError(found[0])
    clock = _hour_of_day(hour, period) * HOUR + minutes * MINUTE + seconds
    return Moment.at(float(day_number(written, order) * DAY + clock))


@lru_cache(maxsize=1024)
def day_number(written: str, order: DateOrder | None) -> int:
    """Count the days from 1970 to a date, or raise `ValueError`."""
    first, second, last = map(int, re.findall(r"\d+", written))
    if first > 31:
        year, month, day = first, second, last
    else:
        year, month, day = (last, first, second) if order == "mdy" else (last, second, first)
    if year < 100:
        year += 2000 if written[-1].isdecimal() else 1400  # only a Hijri date names its era
    if year in _HIJRI_YEARS:  # a Saudi iPhone's calendar, unless its owner changes it
        return Hijri(year, month, day).to_gregorian().toordinal() - _EPOCH
    return date(year, month, day).toordinal() - _EPOCH


@lru_cache(maxsize=1024)
def _hour_of_day(written: str, period: str) -> int:
    hour, word = int(written), fold(period)
    if hour > 23 or (word and word not in _PERIODS):
        raise ValueError(written + period)
    if not word or hour > 12:
        return hour
    start = _PERIODS[word]
    return (start + (hour - start) % 12) % 24
