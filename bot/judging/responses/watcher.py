"""Picking out the messages that may show how a member took something that was said to them."""

from typing import NamedTuple

from bot.judging.conversation import Line
from bot.judging.readings.reading import Reading
from bot.judging.responses.awaited import AwaitedMembers
from bot.judging.responses.doubts import may_object, objected_to
from policies.decision import Offence

_RESPONSES_READ = 4
_MOST_INSULTED = 20_000
_MOST_DOUBTED = 5_000  # fewer, since a line can be objected to only while it is in a conversation


class Response(NamedTuple):
    """A line that may show how its author took something that was said to them."""

    line: Line
    insulted: bool
    passed: Line | None  # an earlier line that was let through, and that an objection would reopen


class ResponseWatcher:
    """Knows whose messages are responses, so that no others need be read as such."""

    def __init__(self) -> None:
        self._insulted = AwaitedMembers(_MOST_INSULTED, _RESPONSES_READ)
        self._doubted = AwaitedMembers(_MOST_DOUBTED, 1)  # possible targets of lines that passed

    def expect(self, line: Line, reading: Reading) -> None:
        """Wait for the response of the member whom a line was, or may have been, aimed at."""
        message, target = line.message, reading.target.id if reading.target else None
        if reading.passes:
            line.doubted = True
            if target:
                self._doubted.add(message.chat, target, message.author.id, message.time)
        elif reading.can_be_settled and (reading.target or reading.context.playful):
            self._insulted.add(message.chat, target, message.author.id, message.time)

    def resume(self, chat: str, held: Offence) -> None:
        self._insulted.add(chat, held.target, held.author, held.time)

    def response_in(self, line: Line) -> Response | None:
        insulted, doubted = self._insulted.take(line.message), self._doubted.take(line.message)
        passed = objected_to(line) if doubted or may_object(line) else None
        return Response(line, insulted, passed) if insulted or passed else None
