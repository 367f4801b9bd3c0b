"""What the bot says, in a form that each adapter escapes and renders in its own markup."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from string import Formatter

from bot.text.catalogues import Catalogue, isolate, without_overrides
from bot.text.phone_numbers import hide_phone_numbers
from policies.message import Person

NAME_LENGTH = 32
NO_GROUP = 0  # for a button that concerns none
_NEVER_CUT = 80  # a span this short is a name or the bot's own words
_LONGEST_PHONE_NUMBER = 40  # characters, with spaces between its digits


@dataclass(frozen=True, slots=True)
class Bold:
    """A heading."""

    text: str


@dataclass(frozen=True, slots=True)
class Spoiler:
    """A member's words, hidden until tapped."""

    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """A link that the bot made itself."""

    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Mention:
    """The only span that may notify someone."""

    text: str
    user: str
    neutral: bool = False  # the member's own name must not be shown
    harmless_name: bool = False  # it was read just now, so it may be shown if a ping needs that


Span = str | Bold | Spoiler | Link | Mention
Text = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Button:
    """A command, run as whoever presses it.

    Its data is a command line. Anyone could forge that, so rights are checked on each press.
    """

    label: str
    group: int
    command: str  # ASCII words, 48 characters at most
    in_private: bool = False  # on Telegram, a link that runs it in the presser's private chat

    @property
    def data(self) -> str:
        return f"{self.group} {self.command}"


@dataclass(frozen=True, slots=True)
class File:
    """A small text file to attach."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Post:
    """One message from the bot, with up to five rows of up to five buttons."""

    text: Text
    buttons: tuple[tuple[Button, ...], ...] = ()
    file: File | None = None
    silent: bool = False  # it arrives without a sound

    @property
    def plain(self) -> str:
        return "".join(map(words_of, self.text))


def words_of(span: Span) -> str:
    return span if isinstance(span, str) else span.text


def fitted(text: Iterable[Span], size: Callable[[Span], int], limit: int) -> list[Span]:
    """Shorten the longest span, or else drop the last, until their sizes add up to the limit."""
    spans = list(text)
    sizes = list(map(size, spans))
    while sum(sizes) > limit:
        index = max(range(len(spans)), key=lambda each: len(words_of(spans[each])))
        span, words = spans[index], words_of(spans[index])
        if len(words) > _NEVER_CUT:
            words = shorten(words, len(words) * 9 // 10)
            spans[index] = words if isinstance(span, str) else replace(span, text=words)
            sizes[index] = size(spans[index])
        else:
            del spans[-1], sizes[-1]
    return spans


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def name_of(person: Person) -> str:
    name = " ".join(without_overrides(person.name).split())
    return shorten(name or person.id, NAME_LENGTH)


def quoted_name(person: Person) -> str:
    """Name a member as the platform gave them. A stored name has its numbers hidden already."""
    return name_of(replace(person, name=hide_phone_numbers(person.name)))


def mention(person: Person) -> Mention:
    return Mention(name_of(person), person.id)


def spoiler(text: str, length: int) -> Spoiler:
    """Quote a member. Phone numbers are left out, since a spoiler is only one tap from clear."""
    words = " ".join(without_overrides(text).split())[: length + _LONGEST_PHONE_NUMBER]
    return Spoiler(shorten(hide_phone_numbers(words), length))


def say(catalogue: Catalogue, key: str, /, **values: Span | Text | int) -> Text:
    """Fill a catalogue entry in. Each value is isolated, so the sentence reads in order."""
    spans: list[Span] = []
    for literal, name, _, _ in Formatter().parse(catalogue.template(key, values.get("count"))):
        spans.append(literal)
        value = () if name is None else values[name]
        if isinstance(value, tuple):
            spans += value
        elif isinstance(value, str | int):
            spans.append(isolate(str(value)))
        else:
            spans += ("\u2068", value, "\u2069")
    return tuple(span for span in spans if span)


def joined(separator: str, spans: Iterable[Span]) -> Text:
    """List spans, each isolated."""
    return tuple(part for span in spans for part in (separator, "\u2068", span, "\u2069"))[1:]


def lines(*rows: Text | None) -> Text:
    """Stack texts one under another, leaving out each None."""
    spans = [span for row in rows if row is not None for span in (*row, "\n")]
    return tuple(spans[:-1])


def rows_of(buttons: Iterable[Button], width: int) -> tuple[tuple[Button, ...], ...]:
    flat = tuple(buttons)
    return tuple(flat[start : start + width] for start in range(0, len(flat), width))
