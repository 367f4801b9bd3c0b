"""What the conversation around a message says about it. The judge reads it; the engine uses it."""

from enum import StrEnum

from policies.values import value


class AimedAt(StrEnum):
    """Whom abuse is aimed at."""

    MEMBER = "member"  # someone in the chat, even if it is not known who
    OUTSIDER = "outsider"  # a referee, a government, a company
    IDENTITY = "identity"  # a whole people, faith or gender
    WRITER = "writer"


AT_NO_MEMBER = frozenset({AimedAt.OUTSIDER, AimedAt.WRITER})


class Circumstance(StrEnum):
    """A reason why a message drew more, or less, than its text alone would."""

    # How it was read.
    OUTSIDER = "outsider"
    UNCLEAR = "unclear"  # it may be aimed at a member, or at an outsider
    GAME = "game"
    ANSWER = "answer"
    BARE = "bare"  # an animal's name alone, which may be an answer
    SENTENCE = "sentence"  # a rude word that ends a harmless sentence, sent in pieces
    ASKED = "asked"  # contact details that their writer was asked for
    FRAGMENTS = "fragments"
    BARBED = "barbed"
    FOLLOW_UP = "follow_up"  # harmless alone, but it carries on its author's attack
    GESTURE = "gesture"
    RESENTED = "resented"  # it was let through, and then a member objected to it
    RETORT = "retort"
    PROTEST = "protest"  # a retort that only complains or curses

    # Why it was held.
    PLAYFUL = "playful"
    TEASING = "teasing"
    FAMILIAR = "familiar"  # each has lately taken the other's teasing well
    FRIENDS = "friends"
    CLEARED = "cleared"  # a moderator has just dismissed an incident between the two

    # How the hold ended.
    LAUGHED = "laughed"
    TEASED_BACK = "teased_back"
    OBJECTED = "objected"
    REPORTED = "reported"
    ONE_SIDED = "one_sided"
    JOINED = "joined"


# Abuse that was read like this has an innocent reading too, so it is no evidence about another.
AMBIGUOUS = frozenset({Circumstance.BARE, Circumstance.UNCLEAR})
# Insults held for these reasons rest on a moderator's word. Only the target's complaint releases
# them.
VOUCHED_FOR = frozenset({Circumstance.FRIENDS, Circumstance.CLEARED})


@value
class Context:
    """What the conversation shows about a message. By default, it shows nothing."""

    aimed_at: AimedAt = AimedAt.MEMBER
    circumstances: tuple[Circumstance, ...] = ()
    playful: bool = False  # it looks like a joke
    teasing: bool = False  # its author and its target have just been joking with each other
    friends: bool = False  # a moderator has marked the two as friends
    protected: bool = False  # a moderator has put its target under protection
    objects: bool = False  # it protests at how its author is being spoken to
    target_spoke_at: float = 0.0
    pieces: tuple[str, ...] = ()  # the keys of the earlier messages that it was read together with


@value
class Reception:
    """How a member who has just been insulted seems to take it."""

    objects: bool  # otherwise they are amused
    is_plain: bool = False  # they laugh or joke, and do not just seem amused
    addressee: str | None = None  # whom they reply to or mention
