"""Telling a member's own contact details from doxxing, by the talk before them."""

from dataclasses import replace

from bot.judging.conversation import NEARBY_LINES, TURN_SECONDS, Line
from bot.judging.readings.names import members_named
from bot.judging.signals import SignalReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Signal

_EXPOSURE = frozenset({Signal.EXPOSURE})


def was_asked_for(line: Line, signals: SignalReader) -> bool:
    """Say whether details answer a member who took up their writer's offer, in a calm talk.

    Details that come with another member's name are never taken for the writer's own.
    """
    nearby = line.before(TURN_SECONDS, NEARBY_LINES)
    asking = line.last_by(line.addressee, TURN_SECONDS, NEARBY_LINES)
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
