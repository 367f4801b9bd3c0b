"""Finds whom abuse is aimed at.

The model gives the kind of target, and the conversation shows which member it is.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from bot.judging.conversation import Line
from bot.judging.names import Naming, named_in, plain_words
from classifiers.cleaning import stop_words
from classifiers.lexicon import shipped_lexicon
from classifiers.taxonomy import Signal
from policies.context import AimedAt
from policies.durations import MINUTE
from policies.message import Person

TURN_SECONDS = 10 * MINUTE  # how long after a member speaks a remark can still be an answer
_TOPIC_SECONDS = 3 * MINUTE  # how long a group goes on about the same person
_TOPIC_LINES = 6
_SAME_TURN = 30  # seconds


class Aim(NamedTuple):
    """Whom abuse is aimed at.

    For an outsider, `member` is the member who might be the real target, in case they object.
    """

    at: AimedAt
    member: Person | None
    certain: bool = True


def find_aim(line: Line, grammar: Signal | None, *, answers_personal: bool = False) -> Aim:
    """Find an abusive line's target. `grammar` is the model's aim signal, if any."""
    match grammar:
        case Signal.AT_LISTENER:
            return _listener(line)
        case Signal.AT_THIRD_PARTY if len(plain_words(line.words)) == 1:
            return _listener(line)  # a single word cannot name a third party
        case Signal.AT_THIRD_PARTY:
            return _third_party(line, answers_personal=answers_personal)
        case Signal.AT_IDENTITY:
            return Aim(AimedAt.IDENTITY, line.message.target)
        case Signal.AT_WRITER:
            return Aim(AimedAt.WRITER, addressee(line))
    return Aim(AimedAt.MEMBER, line.message.target)


def addressee(line: Line) -> Person | None:
    """Return whom a line replies to or mentions, or else the last other speaker."""
    return _stated_target(line) or _last_speaker(line)


def gesture_target(line: Line) -> Person | None:
    """Return whom a rude emoji is aimed at.

    Without a reply or a mention, that is the last speaker, but only if they are under attack.
    """
    if line.message.target or not line.is_turn:
        return _stated_target(line)
    speaker = _last_speaker(line)
    attacked = speaker and any(
        each.aimed_at is AimedAt.MEMBER and each.target and each.target.id == speaker.id
        for each in line.before(TURN_SECONDS)
    )
    return speaker if attacked else None


def _listener(line: Line) -> Aim:
    if stated := _stated_target(line):
        return Aim(AimedAt.MEMBER, stated)
    namings = _namings(line)
    if named := next((each for each in namings if each.called), next(iter(namings), None)):
        return Aim(AimedAt.MEMBER, named.member)
    if _rant_before(line):
        return Aim(AimedAt.OUTSIDER, _last_speaker(line))  # fans shout "you" at the screen
    return Aim(AimedAt.MEMBER, _ongoing_target(line) or _last_speaker(line))


def _third_party(line: Line, *, answers_personal: bool) -> Aim:
    stated, rant = _stated_target(line), _rant_before(line)
    if stated and line.message.mentions and not rant:
        return Aim(AimedAt.MEMBER, stated)
    named = next((each.member for each in _namings(line) if not each.called), None)
    # During a rant about an outsider, a member's name probably means someone else of that name,
    # unless the rant began as an answer to that member.
    if named and (rant is None or _began_after(rant, named)):
        return Aim(AimedAt.MEMBER, named)
    topic = next(_recent_abuse(line), None)
    if topic and topic.aimed_at is AimedAt.MEMBER and topic.target:
        is_victim = topic.target.id == line.author.id
        return Aim(AimedAt.MEMBER, topic.author if is_victim else topic.target, _is_explicit(topic))
    if stated and rant is None and (answers_personal or _names_no_subject(line)):
        return Aim(AimedAt.MEMBER, stated, certain=False)
    return Aim(AimedAt.OUTSIDER, named or addressee(line))


def _is_explicit(attack: Line) -> bool:
    """Say whether an attack stated its target, so that the target was not just a guess."""
    is_direct_reply = attack.message.target and attack.assessment.aim is Signal.AT_LISTENER
    return bool(is_direct_reply or attack.message.mentions or _namings(attack))


def _names_no_subject(line: Line) -> bool:
    """Say whether only words like "this" or "she" come before the insult.

    Such an insult may be about the author of the message replied to.
    """
    words = plain_words(line.words)
    starts = [start for start, _, entry in shipped_lexicon().scan(words) if entry.category]
    return bool(starts) and min(starts) > 0 and stop_words().issuperset(words[: min(starts)])


def _stated_target(line: Line) -> Person | None:
    target = line.message.target
    return target if target and target.id != line.author.id else None


def _last_speaker(line: Line) -> Person | None:
    speakers = (each.author for each in line.before(TURN_SECONDS))
    return next((each for each in speakers if each.id != line.author.id), None)


def _ongoing_target(line: Line) -> Person | None:
    """Return the member whom its author, or the last speaker, was already attacking."""
    speaker = _last_speaker(line)
    for each in line.before(TURN_SECONDS, _TOPIC_LINES):
        if each.aimed_at is not AimedAt.MEMBER or each.target is None:
            continue
        if each.target.id == line.author.id:
            return each.author
        joins_in = speaker is not None and each.author.id == speaker.id and not _is_quarrel(each)
        if joins_in or each.author.id == line.author.id:
            return each.target
    return None


def _is_quarrel(attack: Line) -> bool:
    """Say whether an attack's target had been abusive too, so that sides are not to be guessed."""
    target = attack.target and attack.target.id
    return any(each.aimed_at for each in attack.before(TURN_SECONDS) if each.author.id == target)


def _recent_abuse(line: Line) -> Iterator[Line]:
    return (each for each in line.before(_TOPIC_SECONDS, _TOPIC_LINES) if each.aimed_at)


def _rant_before(line: Line) -> Line | None:
    """Return the first line of the rant about an outsider that this line follows, if any."""
    rant = takewhile(lambda each: each.aimed_at is not AimedAt.MEMBER, _recent_abuse(line))
    about_another = [each for each in rant if each.assessment.aim is not Signal.AT_LISTENER]
    return about_another[-1] if about_another else None


def _began_after(rant: Line, member: Person) -> bool:
    is_ranting = any(each.aimed_at for each in rant.before() if each.author.id == member.id)
    return rant.target is not None and rant.target.id == member.id and not is_ranting


def _namings(line: Line) -> list[Naming]:
    """Return the recent speakers who are named in a line, or in its author's lines just before.

    If a member has used their own name too, it is taken to mean someone else, unless they are
    addressed by it.
    """
    others = [each for each in line.before() if each.author.id != line.author.id]
    members = {each.author.id: each.author for each in others}
    same_turn = takewhile(lambda each: each.author.id == line.author.id, line.before(_SAME_TURN))
    words = " ".join(each.words for each in (line, *same_turn))
    return [
        naming
        for naming in named_in(words, members.values())
        if naming.called
        or not any(
            each.author.id == naming.member.id and any(named_in(each.words, [naming.member]))
            for each in others
        )
    ]
