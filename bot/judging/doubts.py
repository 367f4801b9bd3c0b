"""Looking again at a line that had the benefit of the doubt, once a member objects to it."""

from bot.judging.conversation import Line
from bot.judging.names import named_in
from policies.context import AimedAt
from policies.holds import RECEPTION_SECONDS
from policies.message import Person

_NEARBY_LINES = 4


def follows_talk_of_its_author(line: Line) -> bool:
    """A member who had not yet spoken was taken for an outsider, and may now be speaking up."""
    nearby = line.before(RECEPTION_SECONDS, _NEARBY_LINES)
    return any(each.doubted and _names(each, line.author) for each in nearby)


def objected_to(objection: Line) -> Line | None:
    """Return the doubted line, since the member last spoke, that their objection is about."""
    member, addressee = objection.author, objection.message.target
    for line in objection.before(RECEPTION_SECONDS):
        if line.author.id == member.id:
            return None
        answered = addressee is None or addressee.id == line.author.id
        followed_them = line.target is not None and line.target.id == member.id
        if line.doubted and ((answered and followed_them) or _names(line, member)):
            return line
    return None


def _names(line: Line, member: Person) -> bool:
    return line.aimed_at is AimedAt.OUTSIDER and any(named_in(line.words, [member]))
