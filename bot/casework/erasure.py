"""Erasing a member's data, except for what is still needed to protect other members."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot import clock
from bot.casework.friendships import end_friendships
from bot.casework.reporting import unsigned
from bot.domain.cases import INCIDENTS, Appeal, Case, Status
from bot.domain.groups import Group
from bot.domain.reports import Report
from bot.store.database import Transaction
from policies.decision import Action
from policies.message import Person


async def erase_member(store: Transaction, groups: Mapping[int, Group], member: Person) -> None:
    """Erase what some groups keep about a member, and leave no copy in the database's log."""
    store.erases = True
    await _erase_own_cases(store, groups, member.id)
    await _erase_name_as_target(store, groups, member)
    await _erase_as_reporter(store, groups, member)
    for concern in await store.concerns.of_member(member.id):
        if concern.group in groups:
            await store.concerns.erase(concern)
    for known in groups.values():
        await end_friendships(store, known, {member.id})
    for group in await store.subscribers.groups_of(member.id):
        if group in groups:
            await store.subscribers.remove(group, member.id)


async def _erase_own_cases(store: Transaction, groups: Mapping[int, Group], member: str) -> None:
    """Erase a member's settled cases. One that still counts loses only its words and names."""
    now = clock.now()
    theirs = await store.cases.of_member(member, limit=None)
    settled = [case for case in theirs if case.group in groups and case.status is not Status.OPEN]
    incidents = await _open_incidents(store, groups, settled, now)
    spent, emptied = [], []
    for case in settled:
        in_open_incident = (case.group, case.offence.target) in incidents and not case.offence.void
        if not _still_counts(case, groups[case.group], now):
            spent.append(case)
        elif not in_open_incident:
            emptied.append(_emptied(case))
    await store.cases.erase(spent)
    await store.cases.revise(emptied)


def _emptied(case: Case) -> Case:
    # An appeal with nothing left to judge would be an easy way out of a strike.
    appealable = case.appeal is Appeal.NONE and case.penalty_stands
    return replace(case.without_evidence(), appeal=Appeal.WAIVED if appealable else case.appeal)


async def _erase_name_as_target(
    store: Transaction, groups: Mapping[int, Group], member: Person
) -> None:
    """Erase the member's name from cases aimed at them, by id or by @handle."""
    ids = [member.id, store.cipher.handle_id(member.handle)] if member.handle else [member.id]
    await store.cases.save(
        [
            replace(case, evidence=replace(case.evidence, target_name=""))
            for case in await store.cases.naming(ids)
            if case.group in groups and case.status is not Status.OPEN
        ]
    )


async def _erase_as_reporter(
    store: Transaction, groups: Mapping[int, Group], member: Person
) -> None:
    """Make a member's reports nameless. Their words stay only if a moderator has yet to rule."""
    for group, number, _, report in await store.reports.made_by(member.id):
        if group in groups:
            case = await store.cases.get(group, number)
            is_waiting = case is not None and case.status is Status.OPEN
            kept = unsigned(report.reason, member) if is_waiting else Report()
            await store.reports.forget(group, number, member.id, kept)


def _still_counts(case: Case, group: Group, now: float) -> bool:
    offence, age = case.offence, now - case.offence.time
    if case.mute_end > now:  # even if pardoned: lifting the mute needs the case
        return True
    return not offence.void and (
        age <= group.policy.memory  # as a warning, or towards a pattern
        or (case.live and offence.strike and age <= group.policy.strikes.expire_after)
        or Action.BAN in case.imposed
    )


async def _open_incidents(
    store: Transaction, groups: Mapping[int, Group], cases: Sequence[Case], now: float
) -> set[tuple[int, str | None]]:
    """Return each (group, target) of these cases that has an incident under way."""
    found: set[tuple[int, str | None]] = set()
    for group, target in {(c.group, c.offence.target) for c in cases if c.offence.target}:
        recent = await store.cases.aimed_at(group, target, now - groups[group].policy.memory, now)
        if any(INCIDENTS.intersection(c.offence.patterns) and not c.offence.void for c in recent):
            found.add((group, target))
    return found
