"""Waiting to see how an everyday insult is taken, before anything is done about it."""

from collections.abc import Iterable, Sequence

from policies.context import VOUCHED_FOR, Circumstance, Context
from policies.decision import Hold, Offence
from policies.durations import DAY, MINUTE
from policies.history import History
from policies.receptions import unsettled
from policies.schema import Policy

_RAPPORT_SECONDS = 30 * MINUTE  # how long after a shared laugh an insult still counts as teasing
_GRUDGE_SECONDS = DAY  # how long after a real insult the next one cannot be held as a joke
CLEARED_SECONDS = DAY  # how long a moderator's dismissal of an incident holds
_ROUND_SECONDS = 3 * MINUTE
_SAME_TURN_SECONDS = 15
_MOST_UNANSWERED = 2


def reason_to_hold(
    offence: Offence, context: Context, history: History, policy: Policy
) -> Circumstance | None:
    """Say why an everyday insult may be a joke between its author and its target, if it may."""
    between = _between(offence, history)
    if offence.taken_badly or _has_complaint(offence, between):
        return None
    if vouched := _moderators_word(offence, context):
        return vouched
    if not policy.hold_banter or any(_is_grudge(past, offence, policy) for past in between):
        return None

    waiting = unanswered(offence, history, policy)
    if len(waiting) >= _MOST_UNANSWERED:
        return None
    if context.teasing or _have_rapport(offence, between, history):
        return Circumstance.PLAYFUL if context.playful else Circumstance.TEASING
    if _is_under_attack(offence, history, policy):
        return None
    if _is_one_joke_more(offence, context, waiting):
        return Circumstance.PLAYFUL
    return (
        Circumstance.FAMILIAR if not waiting and _are_familiar(offence, between, policy) else None
    )


def is_cleared(offence: Offence, history: History) -> bool:
    """Say whether a moderator's dismissal still keeps an insult from opening a new incident."""
    in_force = offence.everyday and offence.time < history.cleared_until
    return in_force and not _has_complaint(offence, _between(offence, history))


def unanswered(offence: Offence, history: History, policy: Policy) -> list[Offence]:
    """Return the held insults that an attack continues.

    They have the same target, and are either by the same author or recent enough for a pile-on.
    """

    def is_continued(past: Offence) -> bool:
        age, patterns = offence.time - past.time, policy.patterns
        if past.author == offence.author:
            return age <= (patterns.repeated_targeting.within if past.target else _RAPPORT_SECONDS)
        return past.target is not None and age <= patterns.pile_on.within

    return [
        past
        for past in unsettled(history.offences)
        if past.hold is Hold.WAITING
        and past.target == offence.target
        and VOUCHED_FOR.isdisjoint(past.circumstances)
        and not past.faint
        and is_continued(past)
    ]


def _between(offence: Offence, history: History) -> list[Offence]:
    """Return the past offences between an offence's author and its target.

    They include the target's insults at no known member, which this one may be answering.
    """
    pairs = ({offence.author, offence.target}, {offence.target, None})
    return [past for past in history.offences if {past.author, past.target} in pairs]


def _moderators_word(offence: Offence, context: Context) -> Circumstance | None:
    if context.friends:
        return Circumstance.FRIENDS
    in_fun = context.playful or context.teasing
    return Circumstance.CLEARED if offence.cleared_until and in_fun else None


def _have_rapport(offence: Offence, between: Iterable[Offence], history: History) -> bool:
    shared_a_joke = any(_is_rapport(past, offence) for past in between)
    return shared_a_joke or _is_in_high_spirits(offence, history)


def _are_familiar(offence: Offence, between: Iterable[Offence], policy: Policy) -> bool:
    """Say whether each of the two has lately taken the other's insult well, and none badly.

    It must go both ways, since a victim may laugh along.
    """
    since = offence.time - policy.patterns.repeated_targeting.within
    lately = [past for past in between if past.time >= since and past.target]
    teasers = {past.author for past in lately if past.taken_well}
    is_mutual = teasers == {offence.author, offence.target}
    return is_mutual and not any(past.taken_badly for past in lately)


def _is_one_joke_more(offence: Offence, context: Context, waiting: Sequence[Offence]) -> bool:
    """Say whether an insult may wait, although its target has shown no sign of joining in.

    One may, if it looks playful. So may a second, if it only finishes the first, or if it is
    playful and either the target invited the first or is not being pressed.
    """
    if any(_is_same_turn(past, offence) for past in waiting):
        return True
    uninvited = [past for past in waiting if Circumstance.TEASING not in past.circumstances]
    return context.playful and not any(_is_pressed(past, offence, context) for past in uninvited)


def _has_complaint(offence: Offence, between: Iterable[Offence]) -> bool:
    return any(
        past.counts and past.taken_badly and offence.time - past.time <= _GRUDGE_SECONDS
        for past in between
    )


def _is_attack(past: Offence) -> bool:
    """Say whether a past offence was clearly hostile: not just unsure, and not laughed off."""
    is_clear = past.sure or past.hold is Hold.RELEASED or bool(past.patterns)
    return past.counts and is_clear and not past.taken_well


def _is_grudge(past: Offence, offence: Offence, policy: Policy) -> bool:
    """Say whether the author's earlier attack rules out holding this insult.

    It does so for a day. If it was released from a hold or was part of a pattern, it does so for
    the whole window of repeated targeting.
    """
    used_up = past.hold is Hold.RELEASED or bool(past.patterns)
    lasts = policy.patterns.repeated_targeting.within if used_up else _GRUDGE_SECONDS
    return past.author == offence.author and _is_attack(past) and offence.time - past.time <= lasts


def _is_under_attack(offence: Offence, history: History, policy: Policy) -> bool:
    return offence.target is not None and any(
        past.target == offence.target
        and _is_attack(past)
        and offence.time - past.time <= policy.patterns.pile_on.within
        for past in history.offences
    )


def _is_rapport(past: Offence, offence: Offence) -> bool:
    was_light = past.hold is Hold.WAITING or (
        past.everyday and past.counts and not _is_attack(past)
    )
    invited = was_light and past.author == offence.target
    return (invited or past.taken_well) and offence.time - past.time <= _RAPPORT_SECONDS


def _is_in_high_spirits(offence: Offence, history: History) -> bool:
    """Say whether the target has just shared a joke with anyone, and no attack came with it."""
    latest = [
        past
        for past in history.offences
        if offence.target in (past.author, past.target)
        and offence.target is not None
        and offence.time - past.time <= _ROUND_SECONDS
    ]
    laughed_off = any(past.taken_well for past in latest)
    return laughed_off and not any(_is_attack(past) for past in latest)


def _is_same_turn(past: Offence, offence: Offence) -> bool:
    return past.author == offence.author and offence.time - past.time <= _SAME_TURN_SECONDS


def _is_pressed(held: Offence, offence: Offence, context: Context) -> bool:
    """Say whether a recent tease is repeated by its author, or while its target is silent."""
    is_pressed = held.author == offence.author or context.target_spoke_at <= held.time
    return is_pressed and offence.time - held.time <= _RAPPORT_SECONDS
