"""The types that a command's arguments can have, and how each is read."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from bot.commands.call import Call, ObjectionError
from bot.commands.keywords import keyword_in
from policies.durations import MINUTE, split_duration
from policies.message import Message, Person

_ID = re.compile(r"-?[0-9]{3,20}")
_NUMBER = re.compile(r"#?(\d{1,9})")


def split_word(text: str) -> tuple[str, str]:
    word, rest = [*text.split(maxsplit=1), "", ""][:2]
    return word, rest


def number_in(word: str) -> int | None:
    found = _NUMBER.fullmatch(word)
    return int(found[1]) if found else None


class ArgumentType(ABC):
    """Reads one argument of a command."""

    @abstractmethod
    async def take(self, call: Call, text: str) -> tuple[Any, str]:
        """Take a value off the front of typed text. Return it, or None, and the text left over."""

    async def read(self, call: Call, given: str) -> Any:
        """Read a value that was given under this argument's name, as Discord's options are."""
        value, _ = await self.take(call, given.strip())
        if value is None:
            raise self.objection(call)
        return value

    def objection(self, call: Call) -> ObjectionError:
        """Say what was expected, when the value is missing or cannot be read."""
        return ObjectionError("refuse.incomplete")


class RestType(ArgumentType):
    """All the text that the arguments before it have left."""

    async def take(self, call: Call, text: str) -> tuple[str | None, str]:
        return text or None, ""

    async def read(self, call: Call, given: str) -> str:
        return given.strip()


class WordType(ArgumentType):
    """One word."""

    async def take(self, call: Call, text: str) -> tuple[str | None, str]:
        word, rest = split_word(text)
        return word or None, rest


@dataclass(frozen=True)
class KeywordType(ArgumentType):
    """One of a few fixed words."""

    choices: tuple[str, ...]

    async def take(self, call: Call, text: str) -> tuple[str | None, str]:
        word, rest = split_word(text)
        keyword = keyword_in(word, self.choices)
        return keyword, rest if keyword else text


class NumberType(ArgumentType):
    """A whole number, such as a case's."""

    async def take(self, call: Call, text: str) -> tuple[int | None, str]:
        word, rest = split_word(text)
        number = number_in(word)
        return number, text if number is None else rest

    def objection(self, call: Call) -> ObjectionError:
        return ObjectionError("refuse.number")


@dataclass(frozen=True)
class DurationType(ArgumentType):
    """A number of seconds. Text that starts with a digit and is no duration is refused."""

    longest: int
    may_be_off: bool = False  # "off" is accepted, as 0

    async def take(self, call: Call, text: str) -> tuple[int | None, str]:
        word, rest = split_word(text)
        if self.may_be_off and keyword_in(word, ["off"]):
            return 0, rest
        seconds, rest = split_duration(text)
        if seconds is None and not text[:1].isdigit():
            return None, text
        if seconds is None or not MINUTE <= seconds <= self.longest:
            raise self.objection(call)
        return seconds, rest

    async def read(self, call: Call, given: str) -> int:
        seconds, rest = await self.take(call, given.strip())
        if seconds is None or rest:
            raise self.objection(call)
        return seconds

    def objection(self, call: Call) -> ObjectionError:
        return ObjectionError("refuse.duration", longest=call.catalogue.duration(self.longest))


@dataclass(frozen=True)
class MemberType(ArgumentType):
    """Whom a command is about: the member mentioned or picked, replied to, or given by id."""

    on_record: bool = False  # a number counts as an id only if that member has a case here

    async def take(self, call: Call, text: str) -> tuple[Person | None, str]:
        if person := call.request.person:
            return (person if person.identified else await _by_handle(call, person.handle)), text
        if call.subject:
            return call.subject.author, text
        word, rest = split_word(text)
        if not _ID.fullmatch(word):
            return None, text
        known = await call.read(lambda store: store.cases.of_member(word, call.group.id, limit=1))
        if known:
            return known[0].author, rest
        return (None, text) if self.on_record else (Person(word), rest)

    def objection(self, call: Call) -> ObjectionError:
        return ObjectionError("refuse.whom")


async def _by_handle(call: Call, handle: str) -> Person:
    """Look in the group's cases for a handle that the platform could not resolve."""
    case = await call.read(lambda store: store.cases.member_by_handle(call.group.id, handle))
    if case is None:
        raise ObjectionError("refuse.unknown_handle")
    return case.author


class MessageType(ArgumentType):
    """The text that follows the command, or else the message that it replies to."""

    async def take(self, call: Call, text: str) -> tuple[Message | None, str]:
        message = Message.of_text(text) if text else call.subject
        return (message if message and message.text else None), ""

    def objection(self, call: Call) -> ObjectionError:
        return ObjectionError("check.usage")


class Scope(NamedTuple):
    """A role, channel or topic."""

    kind: str
    id: str
    name: str


@dataclass(frozen=True)
class ScopeType(ArgumentType):
    """A role or a channel, picked from the platform's list."""

    kind: str

    async def take(self, call: Call, text: str) -> tuple[Scope | None, str]:
        kind, _, id_ = call.request.scope.partition(":")
        return (Scope(kind, id_, call.request.scope_name) if kind == self.kind else None), text


class AttachmentType(ArgumentType):
    """An attached file, as `Platform.download` knows it."""

    async def take(self, call: Call, text: str) -> tuple[str | None, str]:
        return call.request.attachment or None, text


NOT_IN_MENU = "not in menu"  # marks an argument that only typed text or a button can give

Member = Annotated[Person, MemberType()]
MemberOnRecord = Annotated[Person, MemberType(on_record=True)]
TextOrReply = Annotated[Message, MessageType()]
Role = Annotated[Scope, ScopeType("role")]
Channel = Annotated[Scope, ScopeType("channel")]
Attachment = Annotated[str, AttachmentType()]
Word = Annotated[str, WordType(), NOT_IN_MENU]
Leftover = Annotated[str, NOT_IN_MENU]
