"""Deleting, muting and banning, and undoing that."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter

from bot import clock
from bot.casework.rulings import forget_mutes, give_withheld, settle
from bot.domain.cases import Case, Status
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.outbox.batch import TaskBatch
from bot.outbox.failures import record_failure
from bot.platforms.base import RefusedError, Restriction
from bot.store.database import Transaction

# Platforms round the end of a mute.
_SAME_MOMENT = 2


async def excuse_admins(batch: TaskBatch) -> bool:
    """Drop the cases of admins whom the intake did not know yet. Return whether there were any."""
    if not any(task.automatic for task in batch.tasks):
        return False
    admins = await batch.context.admins.with_aliases(batch.group)
    numbers = {task.case for task in batch.tasks if task.automatic and task.member in admins}

    async def excuse(store: Transaction) -> None:
        for case in await store.cases.numbered(batch.group.id, numbers):
            await settle(store, replace(case, live=False), Status.DISMISSED)

    if numbers:
        await batch.context.database.transact(excuse)
    return bool(numbers)


async def delete(batch: TaskBatch) -> None:
    """Delete messages, and reactions, whose tasks have the emoji as their note."""
    if messages := [task for task in batch.tasks if not task.note]:
        await _delete(batch, messages)
    for task in filter(attrgetter("note"), batch.tasks):
        try:
            await batch.platform.remove_reaction(
                task.channel, task.message_id, task.member, task.note
            )
        except RefusedError as error:
            record_failure(batch, [task], error.refusal)


async def _delete(batch: TaskBatch, tasks: Sequence[Task]) -> None:
    try:
        await batch.platform.delete(batch.task.channel, [task.message_id for task in tasks])
    except RefusedError as error:
        if error.refusal is Refusal.UNREACHABLE:  # the bot may have been removed
            raise
        if len(tasks) == 1 or error.refusal is not Refusal.OTHER:
            record_failure(batch, tasks, error.refusal)
            return
        # One message that is too old fails the whole call, so try each half.
        await _delete(batch, tasks[: len(tasks) // 2])
        await _delete(batch, tasks[len(tasks) // 2 :])


async def mute(batch: TaskBatch) -> None:
    """Mute, unless that would shorten or replace what the member is already under."""
    case, record = await _case_and_record(batch)
    if case.mute_end <= clock.now():
        raise RefusedError(Refusal.TOO_LATE)
    current = await batch.platform.restriction(batch.group.chat, batch.task.member)
    if current and _is_ours(current, record):
        if abs(current.until - case.mute_end) <= _SAME_MOMENT:
            return
        if current.until > case.mute_end:
            raise RefusedError(Refusal.ALREADY_RESTRICTED)
    elif current:
        if current.until >= case.mute_end or not current.silenced:
            raise RefusedError(Refusal.ALREADY_RESTRICTED)
        await batch.context.database.transact(
            lambda store: _amend(store, case, partial(replace, admins_mute_end=current.until))
        )
    end = await batch.platform.mute(
        batch.group.chat, batch.task.member, case.mute_end, _reason(batch)
    )
    if end > case.mute_end + _SAME_MOMENT:
        batch.writes.append(lambda store: _amend(store, case, partial(replace, mute_end=end)))


async def lift_mute(batch: TaskBatch) -> None:
    """End a pardoned case's mute, or shorten it to what the member's other mutes require."""
    _, record = await _case_and_record(batch)
    current = await batch.platform.restriction(batch.group.chat, batch.task.member)
    if current is None or not _is_ours(current, record):
        return
    remaining = max(
        max(case.admins_mute_end, 0 if case.offence.void else case.mute_end) for case in record
    )
    if remaining <= clock.now():
        await batch.platform.unmute(batch.group.chat, batch.task.member, _reason(batch))
    elif remaining < current.until - _SAME_MOMENT:
        await batch.platform.mute(batch.group.chat, batch.task.member, remaining, _reason(batch))


async def check_mute(batch: TaskBatch) -> None:
    """Notice that an admin has unmuted someone by hand, and judge their message accordingly."""
    group, member = batch.group, batch.task.member

    async def catch_up(store: Transaction) -> None:
        if await store.tasks.owes(group.id, member, Kind.MUTE):
            return
        record = await store.cases.of_member(member, group.id)
        was_lifted = any(case.mutes_at(clock.now()) for case in record)  # rather than failed
        await forget_mutes(store, group.id, member)
        if was_lifted:
            for case in await store.cases.numbered(group.id, [batch.task.case]):
                await give_withheld(store, group, case)

    if await batch.platform.restriction(group.chat, member) is None:
        batch.writes.append(catch_up)


async def ban(batch: TaskBatch) -> None:
    group, member = batch.group, batch.task.member
    await batch.platform.ban(group.chat, member, _reason(batch))
    for case in await batch.cases():
        if case.ban_seconds is not None:
            # The case goes in the note: a task that names a case would hold its notice back.
            end = clock.now() + case.ban_seconds
            batch.then(Task(group.id, Kind.END_BAN, member=member, note=str(case.number), due=end))


async def end_ban(batch: TaskBatch) -> None:
    """Lift a ban whose time is up, unless it was lifted already or another case bans them too."""
    group, member, number = batch.group, batch.task.member, int(batch.task.note)
    record = await batch.context.database.transact(
        lambda store: store.cases.of_member(member, group.id)
    )
    # A long ban outlasts its case, so a case that is missing has not been lifted.
    lifted = any(case.number == number and not case.bans for case in record)
    banned_again = any(case.number != number and case.bans for case in record)
    if not (lifted or banned_again) and await batch.platform.is_banned(group.chat, member):
        await batch.platform.unban(group.chat, member, _reason(batch))

    async def note_end(store: Transaction) -> None:
        ended = await store.cases.numbered(group.id, [number])
        await store.cases.save([replace(case, unbanned=True) for case in ended])

    batch.writes.append(note_end)


async def unmute(batch: TaskBatch) -> None:
    await batch.platform.unmute(batch.group.chat, batch.task.member, _reason(batch))
    _announce(batch)


async def unban(batch: TaskBatch) -> None:
    await batch.platform.unban(batch.group.chat, batch.task.member, _reason(batch))
    _announce(batch)


def _announce(batch: TaskBatch) -> None:
    task = batch.task
    if task.channel:
        batch.then(replace(task, kind=Kind.ANNOUNCE, note=task.kind, attempts=0))


def _reason(batch: TaskBatch) -> str:
    """Say why, for an audit log that all of a server's staff can read."""
    catalogue = batch.group.catalogue
    return (
        catalogue("audit.case", number=batch.task.case)
        if batch.task.case
        else catalogue("audit.order")
    )


async def _case_and_record(batch: TaskBatch) -> tuple[Case, list[Case]]:
    """Return the task's case, and its member's recent ones with it."""
    cases = await batch.cases()
    if not cases:
        raise RefusedError(Refusal.TOO_LATE)
    others = await batch.context.database.transact(
        lambda store: store.cases.of_member(batch.task.member, batch.group.id)
    )
    return cases[0], [case for case in (*cases, *others) if case.live or case is cases[0]]


def _is_ours(restriction: Restriction, record: Sequence[Case]) -> bool:
    return any(abs(case.mute_end - restriction.until) <= _SAME_MOMENT for case in record)


async def _amend(store: Transaction, case: Case, change: Callable[[Case], Case]) -> None:
    """Change a case as it is stored now, since a moderator may have ruled on it meanwhile."""
    if current := await store.cases.get(case.group, case.number):
        await store.cases.save([change(current)])
