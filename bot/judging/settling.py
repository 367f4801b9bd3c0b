"""Deciding earlier messages again, once a later event shows how they were meant or taken."""

from collections.abc import Iterable

from bot.judging.conversation import TOPIC_SECONDS
from policies import corroboration, engine, holds, receptions
from policies.context import AMBIGUOUS, AT_NO_MEMBER, Circumstance, Reception
from policies.decision import Decision, Hold, Offence
from policies.history import Ledger
from policies.message import Message
from policies.schema import Policy


def on_reception(
    message: Message, reception: Reception | None, ledger: Ledger, policy: Policy
) -> list[Decision]:
    """Settle the insults that a message laughs at or objects to, if it does."""
    if reception is None:
        return []
    insults = receptions.received(message, reception, ledger.concerning(message.author.id))
    if reception.objects:
        return _release(insults, Circumstance.OBJECTED, ledger, policy, message.time)
    return _excuse(insults, Circumstance.LAUGHED, ledger)


def on_report(
    key: str, reporter: str, ledger: Ledger, policy: Policy, now: float
) -> list[Decision]:
    insults = receptions.reported(key, reporter, ledger.concerning(reporter))
    return _release(insults, Circumstance.REPORTED, ledger, policy, now)


def on_offence(offence: Offence, ledger: Ledger, policy: Policy) -> list[Decision]:
    """Settle the insults that a new offence answers or carries on.

    If it teases back, they lapse. If it is another attack on the same target, the held ones are
    acted on, and so are the unsure ones that it leaves in no doubt.
    """
    history = ledger.history_of(offence)
    if offence.hold is Hold.WAITING:
        return _excuse(receptions.returned(offence, history), Circumstance.TEASED_BACK, ledger)
    if not offence.counts or offence.retort or offence.aimed_at in AT_NO_MEMBER:
        return []
    series = corroboration.series_before(offence, history, policy)
    doubts = [each for each in series if each.doubtful]
    held = holds.unanswered(offence, history, policy)
    waiting = [each for each in held if each not in doubts and _carries_on(offence, each)]
    alone = all(each.author == offence.author for each in waiting)
    outcome, now = Circumstance.ONE_SIDED if alone else Circumstance.JOINED, offence.time
    return [
        *_release(waiting, outcome, ledger, policy, now),
        *_release(doubts, outcome, ledger, policy, now, corroborated=True),
    ]


def _carries_on(offence: Offence, held: Offence) -> bool:
    """Say whether an offence is evidence enough that a held insult was no joke.

    A faint one counts only just after its own author's insult.
    """
    if not offence.sure and not AMBIGUOUS.isdisjoint(offence.circumstances):
        return False
    if offence.faint:
        return held.author == offence.author and offence.time - held.time <= TOPIC_SECONDS
    return True


def _excuse(insults: Iterable[Offence], outcome: Circumstance, ledger: Ledger) -> list[Decision]:
    return [_entered(engine.excuse(each, outcome), ledger) for each in insults]


def _release(
    insults: Iterable[Offence],
    outcome: Circumstance,
    ledger: Ledger,
    policy: Policy,
    now: float,
    *,
    corroborated: bool = False,
) -> list[Decision]:
    decisions = []
    for insult in insults:
        history = ledger.history_of(insult)
        decision = engine.release(insult, outcome, policy, history, now, corroborated=corroborated)
        decisions.append(_entered(decision, ledger))
    return decisions


def _entered(decision: Decision, ledger: Ledger) -> Decision:
    if decision.offence:
        ledger.remember(decision.offence)
    return decision
