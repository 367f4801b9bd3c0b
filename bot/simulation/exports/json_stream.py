"""Taking the messages out of a JSON export one at a time, however large it is.

Only the objects and lists around the messages are walked here. Each message is parsed whole by
the standard library. ijson would build it from events, several times slower and with no bound on
one value's size.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from bot.simulation.exports.json_repair import repaired_chunks
from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE

MAX_DEPTH = 64
MAX_VALUE_LENGTH = 8 * MEGABYTE

Json = dict[str, Any]

_HOLD_CHATS = frozenset({"chats", "left_chats", "list"})
_DESCRIBE_CHAT = frozenset({"id", "name", "guild", "channel"})
_LONGEST_DESCRIPTION = 50_000
_TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels"
_NOT_SPACE = re.compile(r"\S")
_LONGEST_TOKEN = 32  # an error this near the buffer's end may only mean that a token was cut


def _number(written: str) -> float:
    """Read 12.0 as 12, since pandas writes ids so in a column that has gaps."""
    number = float(written)
    return int(number) if number.is_integer() else number


_parse_value = json.JSONDecoder(strict=False, parse_float=_number).raw_decode


class _BrokenJsonError(Exception):
    """Why the text cannot be read any further."""


class _Cursor:
    """A place in a JSON text, of which only the part just ahead is in memory."""

    def __init__(self, text: TextIO) -> None:
        self._chunks = repaired_chunks(text)
        self._source = ""
        self._at = 0
        self.last_length = 0  # of the text of the value that was read last

    def peek(self) -> str:
        """Move to the next character that is not a space and return it, or "" at the end."""
        while not (found := _NOT_SPACE.search(self._source, self._at)):
            self._at = len(self._source)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def take(self, expected: str) -> str:
        """Pass over one of the expected characters."""
        character = self.peek()
        if not character or character not in expected:
            cause = f"expected {' or '.join(expected)}" if character else "it is cut short"
            raise _BrokenJsonError(f"not valid JSON ({cause})")
        self._at += 1
        return character

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of a list or an object. The caller must read that item."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take("," + closing) == ",":
            yield

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _parse_value(self._source, self._at)
            except json.JSONDecodeError as error:
                near_end = len(self._source) - error.pos < _LONGEST_TOKEN
                is_cut = near_end or error.msg.startswith("Unterminated")
                if not (is_cut and self._read_more()):
                    cause = error.msg.removesuffix(" at")
                    raise _BrokenJsonError(f"not valid JSON ({cause})") from None
            except RecursionError:
                raise _BrokenJsonError(_TOO_DEEP) from None
            except ValueError:
                raise _BrokenJsonError("a number has too many digits") from None
            else:
                self.last_length, self._at = end - self._at, end
                return value

    def _read_more(self) -> bool:
        """Double what lies ahead, so that a long value is parsed again only a few times."""
        ahead = self._source[self._at :]
        if len(ahead) > MAX_VALUE_LENGTH:
            limit = MAX_VALUE_LENGTH // MEGABYTE
            raise _BrokenJsonError(f"one value is over the limit of {limit} MB")
        pieces, added = [ahead], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            added += len(chunk)
            if added > min(len(ahead), MAX_VALUE_LENGTH - len(ahead)):
                break
        self._source, self._at = "".join(pieces), 0
        return added > 0


class MessageStream:
    """Yields each message with its chat's fields. Those after the messages are added later."""

    def __init__(self, text: TextIO) -> None:
        self._cursor = _Cursor(text)
        self._has_messages = False
        self._count = 0
        self._latest: Json = {}

    @property
    def place(self) -> str:
        """Name the last message read."""
        known_as = f" (id {str(self._latest['id'])[:30]!r})" if "id" in self._latest else ""
        return f"message {self._count:,}{known_as}"

    def __iter__(self) -> Iterator[tuple[Json, Json]]:
        try:
            yield from self._chats(0)
            if self._cursor.peek():
                raise _BrokenJsonError("not valid JSON (there is more after its end)")
        except _BrokenJsonError as error:
            place = f"after {self.place}" if self._count else "before the first message"
            raise InputError(f"{place}: {error}; export the chat again") from None
        if not self._has_messages:
            raise InputError(
                'no "messages" list, so not a Telegram or Discord export; '
                "for rows of your own, write one JSON object a line"
            )

    def _chats(self, depth: int) -> Iterator[tuple[Json, Json]]:
        """Walk a chat, or a list of chats, or an object that holds such a list."""
        if depth > MAX_DEPTH:
            raise _BrokenJsonError(_TOO_DEEP)
        match self._cursor.peek():
            case "[":
                for _ in self._cursor.items("[", "]"):
                    yield from self._chats(depth + 1)
            case "{":
                yield from self._chat(depth)
            case _:
                self._cursor.value()

    def _chat(self, depth: int) -> Iterator[tuple[Json, Json]]:
        cursor = self._cursor
        fields: Json = {}
        for _ in cursor.items("{", "}"):
            key = str(cursor.value())
            cursor.take(":")
            if key == "messages" and cursor.peek() == "[":
                yield from self._messages(fields)
            elif key in _HOLD_CHATS:
                yield from self._chats(depth + 1)
            else:
                value = cursor.value()
                if key in _DESCRIBE_CHAT and cursor.last_length <= _LONGEST_DESCRIPTION:
                    fields[key] = value
                del value  # or two large ones would be in memory at once

    def _messages(self, chat: Json) -> Iterator[tuple[Json, Json]]:
        self._has_messages = True
        for _ in self._cursor.items("[", "]"):
            message = self._cursor.value()
            if not isinstance(message, dict):
                raise _BrokenJsonError("a message is not a JSON object")
            self._latest = message
            self._count += 1
            yield chat, message
