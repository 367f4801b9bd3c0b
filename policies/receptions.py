"""Which earlier insults a laugh, an objection, a tease or a report responds to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from policies.context import Circumstance, Reception
from policies.decision import Hold, Offence
from policies.durations import DAY, MINUTE
from policies.history import History
from policies.message import Message

# How soon a laugh or an objection must follow an insult to be about it.
RECEPTION_SECONDS = 10 * MINUTE
UNAIMED_RECEPTION_SECONDS = 2 * MINUTE  # if the insult's target is not known
REPLY_SECONDS = DAY  # if the response is a reply to the insult's author


def returned(tease: Offence, history: History) -> list[Offence]:
    """Return the earlier insults to which a tease is the target's joking answer."""
    return [
        past
        for past in unsettled(history.offences)
        if past.everyday
        and (past.author, past.target) == (tease.target, tease.author)
        and (past.hold is Hold.WAITING or tease.time - past.time <= RECEPTION_SECONDS)
    ]


def received(message: Message, reception: Reception, offences: Iterable[Offence]) -> list[Offence]:
    """Return the insults that a laugh or an objection responds to.

    Each is returned with the responding member as its target.
    """
    member, addressee = message.author.id, reception.addressee
    insults = [
        past
        for past in unsettled(offences)
        if past.target in (member, None) and past.author != member and past.time <= message.time
        if _is_settled_by(reception, past)
    ]

    def is_answered(past: Offence) -> bool:
        if past.target is None:
            return message.time - past.time <= UNAIMED_RECEPTION_SECONDS
        reach = REPLY_SECONDS if past.author == addressee else RECEPTION_SECONDS
        return message.time - past.time <= reach

    answered = [past for past in insults if is_answered(past)]
    teasers = {past.author for past in answered}
    if addressee is not None and addressee not in teasers:
        return []
    if not reception.objects:
        # A laugh shows that the same members' older teasing did no harm either.
        older = (past for past in insults if past.hold is Hold.WAITING and not is_answered(past))
        answered += [past for past in older if past.author in teasers and past.target]
    return [replace(past, target=member) for past in answered]


def reported(key: str, reporter: str, offences: Sequence[Offence]) -> list[Offence]:
    """Return the insults that a report settles, if the reporter is the message's target."""
    subject = next((past for past in offences if past.key == key and not past.void), None)
    if subject is None or subject.author == reporter or subject.target not in (reporter, None):
        return []
    others = [
        past
        for past in unsettled(offences)
        if past.hold is Hold.WAITING
        and past.target == reporter
        and past is not subject
        and abs(subject.time - past.time) <= REPLY_SECONDS
    ]
    is_new = subject.undecided and Circumstance.REPORTED not in subject.circumstances
    return [*others, replace(subject, target=reporter)] if is_new else others


def unsettled(offences: Iterable[Offence]) -> list[Offence]:
    """Return the everyday or unsure abuse that its target has not answered, the oldest first."""
    abuse = (past for past in offences if past.everyday or past.doubtful)
    found = (
        past
        for past in abuse
        if not (past.void or past.retort or past.taken_well or past.taken_badly)
    )
    return sorted(found, key=lambda past: past.time)


def _is_settled_by(reception: Reception, insult: Offence) -> bool:
    """Say whether a response is clear enough to settle an insult.

    A hurt member's meek "OK" can seem amused, so seeming amused excuses only what looked playful.
    """
    if not insult.everyday and insult.target is None:
        return False
    if reception.objects:
        return True
    is_amused = reception.is_plain or Circumstance.PLAYFUL in insult.circumstances
    return is_amused and not insult.laughed_at
