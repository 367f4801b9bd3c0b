"""Finding the line that a member objects to, among those that were let through."""

from itertools import takewhile

from bot.judging.conversation import Line
from bot.judging.readings.names import named_in
from policies.context import AimedAt
from policies.message import Person
from policies.receptions import RECEPTION_SECONDS

_NEARBY_LINES = 4


def may_object(line: Line) -> bool:
    """Say whether a line takes up recent abuse that seemed aimed at an outsider.

    It replies to that abuse, or its author was named in it before they had spoken.
    """
    for each in line.going_back(RECEPTION_SECONDS, _NEARBY_LINES):
        if each.doubted and _takes_up(line, each):
            return True
    return False


def objected_to(objection: Line) -> Line | None:
    """Return the let-through line that an objection is about, if any.

    Only lines sent since the objecting member last spoke are considered.
    """
    member, addressee = objection.author, objection.message.target
    since = takewhile(lambda line: not line.is_by(member), objection.going_back(RECEPTION_SECONDS))
    doubted = [line for line in since if line.doubted]
    answers_them = addressee is None or any(line.is_by(addressee) for line in doubted)
    for line in doubted:
        if (answers_them and line.may_mean(member)) or _takes_up(objection, line):
            return line
    return None


def wronged_by(passed: Line, objection: Line) -> Person | None:
    """Return the objecting member, unless they may be speaking up for someone else."""
    member = objection.author
    return member if passed.may_mean(member) or _names(passed, member) else None


def _takes_up(line: Line, earlier: Line) -> bool:
    parent = line.message.parent
    replies = parent is not None and parent.id == earlier.message.id
    return (replies and earlier.aimed_at is AimedAt.OUTSIDER) or _names(earlier, line.author)


def _names(line: Line, member: Person) -> bool:
    return line.aimed_at is AimedAt.OUTSIDER and any(named_in(line.plain_words, [member]))
