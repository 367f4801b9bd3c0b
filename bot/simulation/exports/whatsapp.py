"""WhatsApp's *Export chat*, from Android or iOS.

A message starts with its time and sender, and goes on until the next one does:

    14/03/2026, 18:05 - Fadi: text
    [14/03/2026, 6:05:02 PM] Fadi: text
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import TextIO

from bot.simulation.exports.entry import (
    Chat,
    ExportEntry,
    Skip,
    check_length,
    file_name,
    person,
    plain_name,
)
from bot.simulation.exports.numeric_times import (
    DIRECTION_MARKS,
    NUMERIC_TIME,
    DateOrder,
    day_number,
    moment_in,
)
from bot.simulation.exports.times import ambiguous_date, order_needed
from bot.simulation.exports.whatsapp_notices import is_notice, without_placeholders
from classifiers.errors import InputError
from classifiers.tables.files import read_lines
from policies.message import MemberMention, Passage, Person

_START = rf"[\ufeff {DIRECTION_MARKS}]{{0,4}}"
_ANDROID = re.compile(rf"{_START}{NUMERIC_TIME}[–-]\s")
_IOS = re.compile(rf"{_START}\[{_START}{NUMERIC_TIME}\]\s?")
_SENDER = re.compile(r"(.{1,100}?):(?:\s|$)|([^:]{1,100}):")
_MENTION = re.compile(r"@\u2068(?P<name>[^\u2068\u2069\n]{1,100})\u2069|(?<!\w)@\+?\d{7,15}\b")
_PHONE_NUMBER = re.compile(r"\+[\d ()‑-]+")
_FILE_NAME = re.compile(r"WhatsApp Chat (?:with|-) (.+)|.*(?:واتساب|WhatsApp) (?:مع|avec) (.+)")
_MOST_TITLE_LINES = 5
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")


def is_whatsapp(opening: str) -> bool:
    return _heading_style(opening) is not None


def _heading_style(opening: str) -> re.Pattern[str] | None:
    """Return the pattern, Android's or iOS's, that starts the first message.

    Only that pattern is then used, so lines pasted from the other kind of phone start no message.
    """
    for line in opening.lstrip().splitlines()[: _MOST_TITLE_LINES + 1]:
        if style := next((each for each in (_ANDROID, _IOS) if each.match(line)), None):
            return style
        if re.search(r'[,;\t"{<]', line):
            break  # a table or a page, and not a title
    return None


class WhatsAppChat:
    """One exported chat. It has no ids and no replies, so a member is known by their name."""

    def __init__(self, text: TextIO, path: Path, order: DateOrder | None) -> None:
        self.assumptions: list[str] = []
        self._text = text
        self._heading = _heading_style(text.read(4096).lstrip()) or _ANDROID
        named = _FILE_NAME.fullmatch(plain_name(file_name(path.stem)))
        self._chat = Chat("", named[1] or named[2] if named else "")
        self._order = order or self._find_order()

    def __iter__(self) -> Iterator[ExportEntry]:
        for number, (line, heading, body) in enumerate(self._messages(), 1):
            try:
                yield self._entry(str(number), heading, body)
            except ValueError:
                raise InputError(
                    f"line {line}: {plain_name(heading[0])!r} is not a time; check --date-order, "
                    "or export the chat from a phone that is set to Arabic or English"
                ) from None

    def _messages(self) -> Iterator[tuple[int, re.Match[str], str]]:
        """Yield each message's line number, the match of its heading, and all that follows that."""
        self._text.seek(0)
        start, heading, body = 0, None, ""
        for number, line in enumerate(read_lines(self._text), 1):
            if next_heading := self._heading.match(line):
                if heading:
                    yield start, heading, body
                start, heading, body = number, next_heading, line[next_heading.end() :].rstrip()
            elif heading:
                body += "\n" + line.rstrip()
                check_length(f"at line {start}", len(body))
        if heading:
            yield start, heading, body

    def _entry(self, message_id: str, heading: re.Match[str], body: str) -> ExportEntry:
        sender = _SENDER.match(body)
        author = _member(sender[1] or sender[2]) if sender else None
        written = body[sender.end() :] if sender else ""
        if author is None or (self._heading is _IOS and is_notice(written)):
            return ExportEntry(self._chat, message_id, skip=Skip.SERVICE)
        text, mentions = _with_mentions(without_placeholders(written))
        moment = moment_in(heading, self._order)
        return ExportEntry(self._chat, message_id, author, moment, text, mentions=mentions)

    def _find_order(self) -> DateOrder:
        """Find whether the day or the month comes first.

        Take the order in which every date is valid or, if both are, the one in which the dates
        never go backwards.
        """
        days: dict[DateOrder, list[int]] = {order: [] for order in _ORDERS}
        doubt, is_arabic = "", False
        for written, messages in groupby(self._messages(), key=lambda each: each[1]["date"]):
            line, heading, _ = next(messages)
            readings = _readings(written)
            if len(readings) < len(_ORDERS):
                return next(iter(readings), "dmy")
            for order, day in readings.items():
                days[order].append(day)
            if readings["dmy"] != readings["mdy"]:
                doubt = doubt or ambiguous_date(line, plain_name(written))
            is_arabic = is_arabic or bool(re.search("[\u0600-\u06ff\u200f]", heading[0]))
        if is_arabic or not doubt:
            return "dmy"  # as every Arabic locale has it
        in_sequence = [order for order in _ORDERS if days[order] == sorted(days[order])]
        if len(in_sequence) == 1:
            return in_sequence[0]
        if len(days["dmy"]) > 1:
            raise order_needed(doubt)
        # All of it is on one day, so the order changes the date shown and no decision.
        self.assumptions.append(f"{doubt}; the day was taken, and --date-order mdy changes that")
        return "dmy"


def _readings(written: str) -> dict[DateOrder, int]:
    readings = {}
    for order in _ORDERS:
        try:
            readings[order] = day_number(written, order)
        except ValueError:
            continue
    return readings


@lru_cache(maxsize=100_000)
def _member(written: str) -> Person | None:
    """Return who a name stands for, or None if it is a notice that quotes a title with a colon."""
    if sum(map(written.count, '"“”«»')) % 2:
        return None
    name = plain_name(written).removeprefix("~").strip() or written  # ~ marks a non-contact
    if _PHONE_NUMBER.fullmatch(name):  # older exports mention a member as @ and these digits
        return person(name, name, "".join(str(int(each)) for each in name if each.isdecimal()))
    return person(name, name)


def _with_mentions(text: str) -> tuple[str, tuple[MemberMention, ...] | None]:
    """Find the mentions that WhatsApp marked, and write each as @ and the member's name."""
    if "@" not in text:
        return text, ()
    plain, mentions, end = "", [], 0
    for found in _MENTION.finditer(text):
        member = _member(found["name"]) if found["name"] else None
        shown = f"@{member.name}" if member else found[0].replace("+", "")
        plain += text[end : found.start()]
        passage = Passage(len(plain), len(plain) + len(shown))
        mentions.append(MemberMention(passage, member or Person.by_handle(shown)))
        plain += shown
        end = found.end()
    return plain + text[end:], tuple(mentions) or None
