"""What a phone number, and the talk before it, add to the model's suspicion of doxxing."""

from dataclasses import replace

from bot.judging.aim import addressee, members_named
from bot.judging.conversation import NEARBY_LINES, TURN_SECONDS, Line
from bot.judging.signals import SignalReader
from bot.text.phone_numbers import has_phone_number
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal

_EXPOSURE = frozenset({Signal.EXPOSURE})
_SEXUAL = frozenset({Category.SEXUAL, Category.PHYSICAL_SEXUAL})


def with_phone_numbers(assessment: Assessment, words: str) -> Assessment:
    """Raise the doxxing signal of an abusive text that holds a phone number.

    A number beside sure abuse confirms suspected doxxing, and one beside sexual abuse suggests it.
    Any other number is left alone, since it may be the writer's own or a shop's.
    """
    if Signal.EXPOSURE in assessment.signals:
        if assessment.sure and has_phone_number(words):
            return replace(assessment, sure_signals=assessment.sure_signals | _EXPOSURE)
    elif _SEXUAL.intersection(assessment.categories) and has_phone_number(words):
        return replace(assessment, signals=assessment.signals | _EXPOSURE)
    return assessment


def was_asked_for(line: Line, signals: SignalReader) -> bool:
    """Say whether details answer a member who took up their writer's offer, in a calm talk.

    Details that come with another member's name are never taken for the writer's own.
    """
    nearby = line.before(TURN_SECONDS, NEARBY_LINES)
    asking = line.last_by(addressee(line), TURN_SECONDS, NEARBY_LINES)
    if asking is None or asking.last_by(line.author, TURN_SECONDS, NEARBY_LINES) is None:
        return False
    if line.message.mentions or members_named(line) or any(each.aimed_at for each in nearby):
        return False
    return not signals.count(Signal.OBJECTION, nearby)


def less_exposed(assessment: Assessment) -> Assessment:
    """Make sure doxxing unsure, and unsure doxxing harmless."""
    if Signal.EXPOSURE in assessment.sure_signals:
        return replace(assessment, sure_signals=assessment.sure_signals - _EXPOSURE)
    return replace(assessment, signals=assessment.signals - _EXPOSURE)
