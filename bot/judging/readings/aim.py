"""Finds whom abuse is aimed at.

The model gives the kind of target, and the conversation shows which member it is.
"""

from typing import NamedTuple

from bot.judging.conversation import NEARBY_LINES, TOPIC_SECONDS, TURN_SECONDS, Line
from bot.judging.readings import rants
from bot.judging.readings.names import members_named
from bot.judging.signals import SignalReader
from bot.judging.words.emoji import laughs
from bot.judging.words.wording import names_a_subject, names_no_subject
from classifiers.taxonomy import Signal
from policies.context import AimedAt
from policies.message import Person


class Aim(NamedTuple):
    """Whom abuse is aimed at.

    For an outsider, `member` is the member who might be the real target, in case they object.
    """

    at: AimedAt
    member: Person | None
    certain: bool = True


def find_aim(line: Line, signals: SignalReader) -> Aim:
    """Find an abusive line's target."""
    match line.assessment.aim:
        case Signal.AT_LISTENER if rants.may_join_rant(line):
            return Aim(AimedAt.OUTSIDER, line.addressee)
        case Signal.AT_LISTENER:
            return _listener(line)
        case Signal.AT_THIRD_PARTY if len(line.plain_words) == 1:
            return _listener(line)  # a single word cannot name a third party
        case Signal.AT_THIRD_PARTY:
            return _third_party(line, signals)
        case Signal.AT_IDENTITY:
            return Aim(AimedAt.IDENTITY, line.message.target)
        case Signal.AT_WRITER:
            return Aim(AimedAt.WRITER, line.addressee)
    return Aim(AimedAt.MEMBER, line.message.target)


def gesture_target(line: Line) -> Person | None:
    """Return whom a rude emoji is aimed at.

    Without a reply or a mention, that is the last speaker, but only if they are under attack.
    """
    if line.message.target or not line.is_turn:
        return line.stated_target
    speaker = line.last_speaker
    attacked = any(each.attacks(speaker) for each in line.before(TURN_SECONDS))
    return speaker if attacked else None


def pressed_target(line: Line) -> Person | None:
    """Return the member whom a line's author has just attacked, unless they took it in fun."""
    nearby = line.before(TOPIC_SECONDS, NEARBY_LINES)
    attack = next((each for each in nearby if each.is_by(line.author)), None)
    if attack is None or not attack.attacks(attack.target):
        return None
    target, stated = attack.target, line.stated_target
    if stated and not attack.attacks(stated):
        return None
    since = nearby[: nearby.index(attack)]
    joined_in = any(each.aimed_at or laughs(each.words) for each in since if each.is_by(target))
    return None if joined_in else target


def _listener(line: Line) -> Aim:
    if stated := line.stated_target:
        return Aim(AimedAt.MEMBER, stated, certain=not rants.replies_to_rant(line))
    namings = members_named(line)
    if named := next((each for each in namings if each.called), next(iter(namings), None)):
        return Aim(AimedAt.MEMBER, named.member)
    if rant := rants.rant_before(line):
        if rants.is_monologue(line, rant):
            return Aim(AimedAt.MEMBER, line.last_speaker, certain=False)
        return Aim(AimedAt.OUTSIDER, line.last_speaker)  # fans shout "you" at the screen
    if target := _ongoing_target(line):
        return Aim(AimedAt.MEMBER, target)
    return Aim(AimedAt.MEMBER, line.last_speaker, certain=not _may_be_exclamation(line))


def _may_be_exclamation(line: Line) -> bool:
    """Say whether unaddressed abuse, such as "Idiot!", may be about whoever is being discussed."""
    found = line.assessment
    if line.previous is None or Signal.AT_LISTENER in found.sure_signals:
        return False
    return Signal.AT_THIRD_PARTY in found.signals


def _third_party(line: Line, signals: SignalReader) -> Aim:
    stated, rant = line.stated_target, rants.rant_before(line)
    if stated and line.message.mentions and not rant:
        return Aim(AimedAt.MEMBER, stated)
    named = next((each.member for each in members_named(line) if not each.called), None)
    # During a rant about an outsider, a member's name probably means someone else of that name,
    # unless the rant began as an answer to that member.
    if named and (rant is None or rants.began_after(rant, named)):
        return Aim(AimedAt.MEMBER, named)
    topic = next(rants.recent_abuse(line), None)
    if topic and topic.attacks(line.author):
        # Whoever seemed to be attacked is abusing a third party too, so they may both be ranting.
        return Aim(AimedAt.OUTSIDER, topic.author)
    if topic and topic.attacks(topic.target) and not _explains_own_shout(line, topic):
        is_certain = _is_explicit(topic) and not _may_change_subject(line, topic)
        return Aim(AimedAt.MEMBER, topic.target, is_certain)
    if rant is None and _may_mean_addressee(line, signals):
        return Aim(AimedAt.MEMBER, line.addressee, certain=False)
    return Aim(AimedAt.OUTSIDER, named or line.addressee)


def _is_explicit(attack: Line) -> bool:
    """Say whether an attack stated its target, so that the target was not just a guess."""
    is_direct_reply = attack.message.target and attack.assessment.aim is Signal.AT_LISTENER
    return bool(is_direct_reply or attack.message.mentions or members_named(attack))


def _may_change_subject(line: Line, attack: Line) -> bool:
    """Say whether a bystander, addressing nobody, names a subject such as "the referee"."""
    is_bystander = not (attack.is_by(line.author) or line.stated_target)
    return is_bystander and names_a_subject(line.plain_words)


def _explains_own_shout(line: Line, attack: Line) -> bool:
    """Say whether a line shows that its author's unaddressed "you" was at a third party."""
    is_clear = Signal.AT_THIRD_PARTY in line.assessment.sure_signals
    is_addressed = line.stated_target or _is_explicit(attack)
    return is_clear and attack.is_by(line.author) and not is_addressed


def _may_mean_addressee(line: Line, signals: SignalReader) -> bool:
    """Say whether abuse of a third party follows something personal, or replies with only "her"."""
    if line.stated_target:
        return names_no_subject(line.plain_words) or Signal.PERSONAL in signals.of_parent(line)
    just_before = line.before(TOPIC_SECONDS, 1)
    others = [each for each in just_before if not each.is_by(line.author)]
    return signals.count(Signal.PERSONAL, others) > 0


def _ongoing_target(line: Line) -> Person | None:
    """Return the member whom its author, or the last speaker, was already attacking."""
    speaker = line.last_speaker
    for each in line.before(TURN_SECONDS, NEARBY_LINES):
        if each.aimed_at is not AimedAt.MEMBER or each.target is None:
            continue
        if line.is_by(each.target):
            return each.author
        joins_in = each.is_by(speaker) and not _is_quarrel(each)
        if joins_in or each.is_by(line.author):
            return each.target
    return None


def _is_quarrel(attack: Line) -> bool:
    """Say whether an attack's target had been abusive too, so that sides are not to be guessed."""
    return any(each.aimed_at for each in attack.before(TURN_SECONDS) if each.is_by(attack.target))
