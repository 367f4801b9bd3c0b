"""Ending an incident that a moderator has dismissed."""

from collections.abc import Sequence
from dataclasses import replace

from bot.casework.rulings import settle
from bot.domain.cases import INCIDENTS, Case, Status
from bot.store.database import Transaction
from policies.holds import CLEARED_SECONDS


def opens_incident(case: Case, others: Sequence[Case]) -> bool:
    """Say whether a case raised the alert. Dismissing a later one says nothing of the rest."""
    own = INCIDENTS.intersection(case.offence.patterns)
    earlier = (other for other in others if other.number < case.number)
    return bool(own.difference(*(other.offence.patterns for other in earlier)))


def falls_with_incident(case: Case) -> bool:
    """Say whether a case owes its penalty, or its place in the queue, to its incident alone."""
    in_question = bool(INCIDENTS.intersection(case.offence.patterns)) or not case.penalised
    return in_question and case.offence.everyday and case.reviewable and not case.reported


async def end_incident(
    store: Transaction, dismissed: Case, others: Sequence[Case], by: str, now: float
) -> Case:
    """Let nothing in an incident count towards another, and keep teasing from reopening it."""
    cleared = [
        replace(case, offence=replace(case.offence, cleared_until=now + CLEARED_SECONDS))
        for case in (dismissed, *others)
    ]
    await store.cases.revise(cleared)
    for case in filter(falls_with_incident, cleared[1:]):
        await settle(store, case, Status.DISMISSED, by)
    return cleared[0]
