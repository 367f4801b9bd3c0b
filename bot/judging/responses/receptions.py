"""Reading whether a member's response to an insult laughs or objects."""

from bot.judging.conversation import Line
from bot.judging.signals import SignalReader
from bot.judging.words.emoji import is_upset, laughs
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal
from policies.context import Reception


def reception_in(line: Line, reader: SignalReader) -> Reception | None:
    """Read how a response takes an insult. None if it shows nothing either way."""
    signals, target = reader.of(line), line.stated_target
    addressee, laughing = target.id if target else None, laughs(line.words)
    joking = laughing or Signal.PLAYFUL in signals
    complains = _complains(line.assessment, signals)
    # Beside words, a sad face may be about anything.
    looks_upset = is_upset(line.words) and not (line.plain_words or laughing)
    if Signal.DISTRESS in signals or looks_upset or (complains and not joking):
        return Reception(objects=True, addressee=addressee)
    seems_amused = Signal.AMUSEMENT in signals and Signal.OBJECTION not in signals
    if complains or not (joking or seems_amused):
        return None
    is_plain = joking or Signal.AMUSEMENT in line.assessment.sure_signals
    return Reception(objects=False, is_plain=is_plain, addressee=addressee)


def reopens(line: Line, passed: Line, reader: SignalReader) -> bool:
    """Say whether a response objects to the line that was let through.

    A curse may only join a rant, so it counts if the two lines reply to each other's authors.
    Distress counts if that line was rude.
    """
    reception = reception_in(line, reader)
    if not (reception and reception.objects):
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
    if is_curse and assessment.aim is not Signal.AT_THIRD_PARTY:
        return True
    return Signal.OBJECTION in assessment.sure_signals or (objects and not assessment.sure)
