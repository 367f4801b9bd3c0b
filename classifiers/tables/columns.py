"""Finding columns under the names that people give them."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from classifiers.errors import InputError

_LETTERS = str.maketrans("ةى", "هي", "ـ")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class Row(NamedTuple):
    """A row's number in its file, and its cells by column name, less the columns that it lacks."""

    line: int
    cells: dict[str, str]


@dataclass(frozen=True, slots=True)
class Column:
    """A column to read, and the headings that it goes by, the likeliest first."""

    name: str
    headings: tuple[str, ...]
    required: bool = False

    def named(self, heading: str | None) -> Self:
        """Insist on the heading that the user gave, if they gave one."""
        return replace(self, headings=(heading,), required=True) if heading else self

    def needed(self) -> Self:
        return replace(self, required=True)


def column(name: str, other_headings: str) -> Column:
    return Column(name, (name, *other_headings.split()))


TEXT = column(
    "text",
    "message_text content message msg body comment comment_text tweet sentence post "
    "النص نص نص_الرسالة الرسالة رسالة المحتوى التعليق تعليق التغريدة الجملة",
).needed()
LABEL = column(
    "label",
    "abusive is_abusive offensive is_offensive toxic is_toxic bullying class "
    "التصنيف تصنيف الوسم مسيء مسيئة تنمر",
)
CATEGORIES = column("categories", "category الفئات الفئة")


def fold(text: str) -> str:
    """Drop what varies between spellings of a name: case, spaces, punctuation, vowels, hamzas."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(
        _LETTERS
    )


def locate(columns: Sequence[Column], headings: Sequence[str]) -> dict[str, int]:
    """Return the position of each column that is there. A heading matches one column at most."""
    free = {fold(heading): place for place, heading in reversed(list(enumerate(headings)))}
    places = {}
    for wanted in sorted(columns, key=lambda each: not each.required):
        found = next((name for name in map(fold, wanted.headings) if name in free), None)
        if found is not None:
            places[wanted.name] = free.pop(found)
    return places


def require(columns: Iterable[Column], found: Container[str], headings: Sequence[str]) -> None:
    for wanted in columns:
        if wanted.required and wanted.name not in found:
            listed = ", ".join(repr(heading[:30]) for heading in headings[:12] if heading)
            raise InputError(
                f"no {wanted.headings[0]!r} column among {listed or 'no headings'}; "
                f"rename one, or name it with --{wanted.name}-column"
            )
