"""Deleting, muting and banning, and undoing that."""

import time
from collections.abc import Sequence
from dataclasses import replace

from bot.cases import Case, Status
from bot.casework.rulings import forget_mutes, settle
from bot.outbox.failures import record_failure
from bot.outbox.job import Job
from bot.platforms.base import Refusal, RefusedError, Restriction
from bot.store.database import Transaction
from bot.tasks import Kind, Task

# Platforms round the end of a mute.
_SAME_MOMENT = 2


async def excuse_admins(job: Job) -> bool:
    """Drop the cases of admins whom the intake did not know yet. Return whether there were any."""
    if not any(task.automatic for task in job.tasks):
        return False
    admins = await job.core.roster.admins(job.group)
    numbers = {task.case for task in job.tasks if task.automatic and task.member in admins}

    async def excuse(store: Transaction) -> None:
        for case in await store.cases.numbered(job.group.id, numbers):
            await settle(store, replace(case, live=False), Status.DISMISSED)

    if numbers:
        await job.core.database.insist(excuse)
    return bool(numbers)


async def delete(job: Job) -> None:
    await _delete(job, job.tasks)


async def _delete(job: Job, tasks: Sequence[Task]) -> None:
    try:
        await job.platform.delete(job.task.channel, [task.message_id for task in tasks])
    except RefusedError as error:
        if len(tasks) == 1 or error.refusal is not Refusal.OTHER:
            record_failure(job, tasks, error.refusal)
            return
        # One message that is too old must not save the rest.
        await _delete(job, tasks[: len(tasks) // 2])
        await _delete(job, tasks[len(tasks) // 2 :])


async def mute(job: Job) -> None:
    """Mute, unless that would shorten or replace what the member is already under."""
    case, record = await _record(job)
    if case.mute_end <= time.time():
        raise RefusedError(Refusal.TOO_LATE)
    current = await job.platform.restriction(job.group.chat, job.task.member)
    if current and _is_ours(current, record):
        if abs(current.until - case.mute_end) <= _SAME_MOMENT:
            return
        if current.until > case.mute_end:
            raise RefusedError(Refusal.ALREADY_RESTRICTED)
    elif current:
        if current.until >= case.mute_end or not current.silenced:
            raise RefusedError(Refusal.ALREADY_RESTRICTED)
        await job.core.database.insist(lambda store: _amend(store, case, admins=current.until))
    end = await job.platform.mute(job.group.chat, job.task.member, case.mute_end, _reason(job))
    if end > case.mute_end + _SAME_MOMENT:
        job.writes.append(lambda store: _amend(store, case, end=end))


async def lift_mute(job: Job) -> None:
    """End a pardoned case's mute, back to whatever else the member still has to serve."""
    _, record = await _record(job)
    current = await job.platform.restriction(job.group.chat, job.task.member)
    if current is None or not _is_ours(current, record):
        return
    remaining = max(
        max(case.admins_mute_end, 0 if case.offence.void else case.mute_end) for case in record
    )
    if remaining <= time.time():
        await job.platform.unmute(job.group.chat, job.task.member, _reason(job))
    elif remaining < current.until - _SAME_MOMENT:
        await job.platform.mute(job.group.chat, job.task.member, remaining, _reason(job))


async def check_mute(job: Job) -> None:
    """Notice that an admin has unmuted someone by hand."""
    group, member = job.group, job.task.member

    async def forget(store: Transaction) -> None:
        if not await store.tasks.owes(group.id, member, Kind.MUTE):
            await forget_mutes(store, group.id, member)

    if await job.platform.restriction(group.chat, member) is None:
        job.writes.append(forget)


async def ban(job: Job) -> None:
    await job.platform.ban(job.group.chat, job.task.member, _reason(job))


async def unmute(job: Job) -> None:
    await job.platform.unmute(job.group.chat, job.task.member, _reason(job))
    _announce(job)


async def unban(job: Job) -> None:
    await job.platform.unban(job.group.chat, job.task.member, _reason(job))
    _announce(job)


def _announce(job: Job) -> None:
    task = job.task
    if task.channel:
        job.then(
            Task(task.group, Kind.ANNOUNCE, channel=task.channel, topic=task.topic, note=task.kind)
        )


def _reason(job: Job) -> str:
    """Say why, for an audit log that all of a server's staff can read."""
    words = job.group.words
    return words("audit.case", number=job.task.case) if job.task.case else words("audit.order")


async def _record(job: Job) -> tuple[Case, list[Case]]:
    """Return the task's case, and its member's recent ones with it."""
    cases = await job.cases()
    if not cases:
        raise RefusedError(Refusal.TOO_LATE)
    others = await job.core.database.insist(
        lambda store: store.cases.of_member(job.task.member, job.group.id)
    )
    return cases[0], [case for case in (*cases, *others) if case.live or case is cases[0]]


def _is_ours(restriction: Restriction, record: Sequence[Case]) -> bool:
    return any(abs(case.mute_end - restriction.until) <= _SAME_MOMENT for case in record)


async def _amend(store: Transaction, case: Case, *, end: float = 0, admins: float = 0) -> None:
    for now in await store.cases.numbered(case.group, [case.number]):
        await store.cases.save(
            [
                replace(
                    now, mute_end=end or now.mute_end, admins_mute_end=admins or now.admins_mute_end
                )
            ]
        )
