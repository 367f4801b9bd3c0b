"""Ending an incident that a moderator has dismissed."""

from collections.abc import Sequence
from dataclasses import replace

from bot.casework.rulings import reopen, settle
from bot.domain.cases import INCIDENTS, Case, Status
from bot.store.database import Transaction
from policies.holds import CLEARED_SECONDS
from policies.message import Person


def opens_incident(case: Case, others: Sequence[Case]) -> bool:
    """Say whether a case began its incident. Only that case's dismissal ends the incident."""
    own = INCIDENTS.intersection(case.offence.patterns)
    earlier = (other for other in others if other.number < case.number)
    return bool(own.difference(*(other.offence.patterns for other in earlier)))


def falls_with_incident(case: Case) -> bool:
    """Say whether a case was punished or queued only because it was part of an incident."""
    in_question = bool(INCIDENTS.intersection(case.offence.patterns)) or not case.penalised
    return in_question and case.offence.everyday and case.reviewable and not case.reported


async def end_incident(
    store: Transaction, dismissed: Case, others: Sequence[Case], by: Person, now: float
) -> Case:
    """Mark an incident's cases as cleared, and dismiss those that depended on the incident."""
    cleared = [
        replace(case, offence=replace(case.offence, cleared_until=now + CLEARED_SECONDS))
        for case in (dismissed, *others)
    ]
    await store.cases.revise(cleared)
    for case in filter(falls_with_incident, cleared[1:]):
        await settle(store, case, Status.DISMISSED, by)
    return cleared[0]


async def ended_with(store: Transaction, case: Case, memory: int) -> list[Case]:
    """Return the other cases of the incident that this one's dismissal ended."""
    offence = case.offence
    if not (case.counted_as_mistake and offence.cleared_until and offence.target):
        return []
    since, until = offence.time - memory, offence.time + memory
    return [
        other
        for other in await store.cases.aimed_at(case.group, offence.target, since, until)
        if other.number != case.number and other.offence.cleared_until == offence.cleared_until
    ]


async def resume_incident(store: Transaction, ended: Sequence[Case]) -> None:
    """Undo `end_incident` for the other cases that it touched."""
    for case in ended:
        if case.status is Status.DISMISSED and not case.counted_as_mistake:
            await reopen(store, case)
        else:
            await store.cases.revise(
                [replace(case, offence=replace(case.offence, cleared_until=0))]
            )
