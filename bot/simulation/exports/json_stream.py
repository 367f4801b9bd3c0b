"""Taking the messages out of a JSON export one at a time, however large it is."""

from collections.abc import Iterator
from typing import Any, TextIO

import ijson

from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE

MAX_DEPTH = 64
MAX_VALUE_LENGTH = 8 * MEGABYTE

Json = dict[str, Any]

_OPENINGS = frozenset({"start_map", "start_array"})
_HOLD_CHATS = frozenset({"chats", "left_chats", "list"})


class MessageStream:
    """Yields each message with the fields that came before its list: those of its chat."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._length = 0  # characters read since the last message
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(self, use_float=True)
        self._has_messages = False
        self._count = 0
        self._latest: Json = {}

    @property
    def place(self) -> str:
        """Name the last message read."""
        known_as = f" (id {str(self._latest['id'])[:30]!r})" if "id" in self._latest else ""
        return f"message {self._count:,}{known_as}"

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size)
        self._length += len(chunk)
        if self._length > MAX_VALUE_LENGTH:
            raise self._broken(f"one value is over the limit of {MAX_VALUE_LENGTH // MEGABYTE} MB")
        return chunk.encode()

    def __iter__(self) -> Iterator[tuple[Json, Json]]:
        try:
            for event, _ in self._events:
                yield from self._chats(event, 0)
        except ijson.JSONError as error:
            detail = error.args[0]
            cause = detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)
            raise self._broken(f"not valid JSON ({cause.splitlines()[0].strip('. ')})") from None
        if not self._has_messages:
            raise InputError(
                'no "messages" list, so not a Telegram or Discord export; '
                "for rows of your own, write one JSON object a line"
            )

    def _broken(self, cause: str) -> InputError:
        place = f"after {self.place}" if self._count else "before the first message"
        return InputError(f"{place}: {cause}; export the chat again")

    def _chats(self, opening: str, depth: int) -> Iterator[tuple[Json, Json]]:
        """Walk a chat, or a list of chats, or an object that holds such a list."""
        self._check(depth)
        if opening == "start_array":
            for event, _ in self._events:
                if event == "end_array":
                    return
                yield from self._chats(event, depth + 1)
        elif opening == "start_map":
            fields: Json = {}
            for event, key in self._events:
                if event == "end_map":
                    return
                event, value = next(self._events)
                if key == "messages" and event == "start_array":
                    yield from self._messages(fields, depth)
                elif key in _HOLD_CHATS:
                    yield from self._chats(event, depth + 1)
                else:
                    fields[key] = self._build(event, depth) if event in _OPENINGS else value

    def _messages(self, chat: Json, depth: int) -> Iterator[tuple[Json, Json]]:
        self._has_messages = True
        for event, _ in self._events:
            if event == "end_array":
                return
            if event != "start_map":
                raise self._broken("a message is not a JSON object")
            self._latest = self._build(event, depth)
            self._count += 1
            self._length = 0
            yield chat, self._latest

    def _build(self, opening: str, depth: int) -> Any:
        # ijson's own builder has no limit on nesting, and its cost grows with the depth squared.
        self._check(depth)
        events = self._events
        if opening == "start_array":
            items: list[Any] = []
            for event, value in events:
                if event == "end_array":
                    break
                items.append(self._build(event, depth + 1) if event in _OPENINGS else value)
            return items
        fields: Json = {}
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            fields[key] = self._build(event, depth + 1) if event in _OPENINGS else value
        return fields

    def _check(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._broken(f"nested past the limit of {MAX_DEPTH} levels")
