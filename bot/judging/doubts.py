"""Finding the line that a member objects to, among those that were let through."""

from itertools import takewhile

from bot.judging.conversation import Line
from bot.judging.names import named_in
from policies.context import AimedAt
from policies.holds import RECEPTION_SECONDS
from policies.message import Person

_NEARBY_LINES = 4


def follows_talk_of_its_author(line: Line) -> bool:
    """Say whether a line's author was named in recent abuse that seemed aimed at an outsider.

    That happens when a member had not spoken yet. They may now be objecting.
    """
    doubted = [each for each in line.before(RECEPTION_SECONDS, _NEARBY_LINES) if each.doubted]
    return bool(doubted) and any(_names(each, line.author) for each in doubted)


def objected_to(objection: Line) -> Line | None:
    """Return the let-through line that an objection is about, if any.

    Only lines sent since the objecting member last spoke are considered.
    """
    member, addressee = objection.author, objection.message.target
    since = takewhile(lambda line: not line.is_by(member), objection.before(RECEPTION_SECONDS))
    doubted = [line for line in since if line.doubted]
    answers_them = addressee is None or any(line.is_by(addressee) for line in doubted)
    for line in doubted:
        followed_them = line.target is not None and line.target.id == member.id
        if (answers_them and followed_them) or _names(line, member):
            return line
    return None


def _names(line: Line, member: Person) -> bool:
    return line.aimed_at is AimedAt.OUTSIDER and any(named_in(line.plain_words, [member]))
