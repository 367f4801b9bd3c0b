"""Watching an insulted member's next messages, to see whether they laugh or object."""

from typing import NamedTuple

from bot.judging.awaited import AwaitedMembers
from bot.judging.conversation import Line
from bot.judging.doubts import may_object, objected_to
from bot.judging.emoji import is_upset, laughs
from bot.judging.reading import Reading
from bot.judging.signals import SignalReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal
from policies.context import Reception
from policies.decision import Offence

_RESPONSES_READ = 4


class Response(NamedTuple):
    """A line that may show how its author took something that was said to them."""

    line: Line
    insulted: bool
    passed: Line | None  # an earlier line that was let through, and that an objection would reopen

    @property
    def needs_signals(self) -> bool:
        return not self.line.message.form.is_emoji


class ResponseWatcher:
    """Knows whose messages are responses, so that no others need be read as such."""

    def __init__(self) -> None:
        self._insulted = AwaitedMembers(_RESPONSES_READ)
        self._doubted = AwaitedMembers(1)  # the possible targets of lines that passed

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


def reception_in(response: Response, reader: SignalReader) -> Reception | None:
    """Read how a response takes an insult. None if it shows nothing either way."""
    line = response.line
    signals = reader.of(line) if response.needs_signals else frozenset()
    assessment = line.assessment
    joking = laughs(line.words) or Signal.PLAYFUL in signals
    # With words, a sad face may be about anything.
    only_upset = is_upset(line.words) and not line.plain_words
    complains = _complains(assessment, signals)
    is_amused = joking or (Signal.AMUSEMENT in signals and Signal.OBJECTION not in signals)
    if (
        Signal.DISTRESS in signals
        or (only_upset and not laughs(line.words))
        or (complains and not joking)
    ):
        objects = True
    elif is_amused and not complains:
        objects = False
    else:
        return None
    is_plain = joking or Signal.AMUSEMENT in assessment.sure_signals
    target = line.stated_target
    return Reception(objects, is_plain, target.id if target else None)


def reopens(response: Response, reader: SignalReader) -> bool:
    """Say whether a response objects to the line that was let through.

    A curse may only join a rant, so it counts if the two lines reply to each other's authors.
    Distress counts if that line was rude.
    """
    line, passed = response.line, response.passed
    reception = reception_in(response, reader)
    if not (passed and reception and reception.objects):
        return False
    signals = reader.of(line)
    if Signal.OBJECTION in signals:
        return True
    if Signal.DISTRESS in signals:
        return passed.assessment.abusive
    return passed.addresses(line.author) and line.addresses(passed.author)


def _complains(assessment: Assessment, signals: frozenset[Signal]) -> bool:
    """Say whether a response is a complaint.

    Friends tease back with "shut up, you", which sounds like an objection. So a sure insult counts
    only if it is a curse or a sure objection.
    """
    objects = Signal.OBJECTION in signals and Signal.AMUSEMENT not in signals
    if not assessment.abusive:
        return objects
    is_curse = Category.CURSE in assessment.categories[:1]
    curses = is_curse and assessment.aim is not Signal.AT_THIRD_PARTY
    return (
        curses or Signal.OBJECTION in assessment.sure_signals or (objects and not assessment.sure)
    )
