"""Following a group's rant about someone outside the chat."""

from collections.abc import Iterator
from itertools import takewhile

from bot.judging.conversation import NEARBY_LINES, TOPIC_SECONDS, Line
from bot.judging.readings.names import members_named
from classifiers.taxonomy import Signal
from policies.context import AimedAt
from policies.message import Person


def recent_abuse(line: Line) -> Iterator[Line]:
    return (each for each in line.going_back(TOPIC_SECONDS, NEARBY_LINES) if each.aimed_at)


def rant_before(line: Line) -> Line | None:
    """Return the first line of the rant about an outsider that this line follows, if any."""
    rant = takewhile(lambda each: each.aimed_at is not AimedAt.MEMBER, recent_abuse(line))
    about_another = [each for each in rant if each.assessment.aim is not Signal.AT_LISTENER]
    return about_another[-1] if about_another else None


def began_after(rant: Line, member: Person) -> bool:
    is_ranting = any(each.aimed_at for each in rant.before() if each.is_by(member))
    return rant.may_mean(member) and not is_ranting


def may_join_rant(line: Line) -> bool:
    """Say whether a line follows a rant, and the model is unsure that it says "you" at all."""
    if Signal.AT_LISTENER in line.assessment.sure_signals or not rant_before(line):
        return False
    return not (line.message.mentions or members_named(line))


def is_monologue(line: Line, rant: Line) -> bool:
    """Say whether a rant followed a member, and only its author has written since."""
    since = takewhile(lambda each: each.is_by(line.author), line.going_back())
    return rant in since and rant.target is not None


def replies_to_rant(line: Line) -> bool:
    """Say whether a "you" replies to a rant, and so may be said to the same outsider."""
    parent = None if line.message.mentions else line.parent
    return parent is not None and parent.aimed_at is AimedAt.OUTSIDER
