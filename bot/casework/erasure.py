"""Erasing what is kept about a member, short of what protects others from them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.domain.cases import INCIDENTS, Appeal, Case, Status
from bot.domain.groups import Group
from bot.store.database import Transaction
from policies.decision import Action


async def erase_member(store: Transaction, groups: Mapping[int, Group], member: str) -> None:
    """Erase a member's cases, or only their words and names where a case still counts."""
    now = time.time()
    theirs = await store.cases.of_member(member, limit=None)
    own = [case for case in theirs if case.group in groups and case.status is not Status.OPEN]
    incidents = await _open_incidents(store, groups, own, now)
    gone, bare = [], []
    for case in own:
        if not _still_counts(case, groups[case.group], now):
            gone.append(case)
        elif case.offence.void or (case.group, case.offence.target) not in incidents:
            # An appeal with nothing left to judge would be an easy way out of a strike.
            waived = case.appeal is Appeal.NONE and case.penalised and not case.offence.void
            appeal = Appeal.WAIVED if waived else case.appeal
            bare.append(replace(case.without_evidence(), appeal=appeal))
    await store.cases.erase(gone)
    await store.cases.revise(bare)
    await store.cases.save(
        [
            replace(case, evidence=replace(case.evidence, target_name=""))
            for case in await store.cases.naming(member)
            if case.group in groups and case.status is not Status.OPEN
        ]
    )
    for concern in await store.concerns.of_member(member):
        if concern.group in groups:
            await store.concerns.erase(concern)
    for group in await store.groups.subscriptions(member):
        if group in groups:
            await store.groups.unsubscribe(group, member)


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
    """Return the groups and targets, among those of some cases, with an incident under way."""
    found: set[tuple[int, str | None]] = set()
    for group, target in {(c.group, c.offence.target) for c in cases if c.offence.target}:
        recent = await store.cases.aimed_at(group, target, now - groups[group].policy.memory, now)
        if any(INCIDENTS.intersection(c.offence.patterns) and not c.offence.void for c in recent):
            found.add((group, target))
    return found
