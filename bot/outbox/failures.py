"""When a platform refuses: the case records it, and the admins hear once how to fix it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bot.casework.consequences import ACTION_OF
from bot.domain.cases import Case
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.outbox.batch import TaskBatch
from bot.store.database import Transaction
from policies.decision import Action

log = logging.getLogger(__name__)

_ACTIONS = {**ACTION_OF, Kind.NOTICE: Action.WARN}
_ADVISED = {*_ACTIONS, Kind.LIFT_MUTE, Kind.UNMUTE, Kind.UNBAN, Kind.END_BAN, Kind.WORD_FILTER}
_NOTHING_TO_FIX = (Refusal.ALREADY_RESTRICTED, Refusal.TOO_LATE)


def record_failure(batch: TaskBatch, tasks: Sequence[Task], refusal: Refusal) -> None:
    first = tasks[0]
    log.warning("Group %d: %s was refused: %s", batch.group.id, first.kind, refusal)
    problem = f"{first.kind}:{refusal}"
    # Someone who gave an order hears each time that it failed.
    ordered = not first.automatic and first.kind is not Kind.NOTICE
    fixable = refusal not in _NOTHING_TO_FIX and first.channel != batch.group.former_chat

    async def write(store: Transaction) -> None:
        if action := _ACTIONS.get(first.kind):
            cases = await store.cases.numbered(batch.group.id, {task.case for task in tasks})
            failed = [_failed(case, action, refusal) for case in cases]
            await (store.cases.revise if action is Action.MUTE else store.cases.save)(failed)
        if first.kind in _ADVISED and (ordered or fixable):
            group = await store.groups.get(batch.group.id)
            if ordered or problem not in group.advised:
                await store.groups.save(replace(group, advised=group.advised | {problem}))
                await store.tasks.add(Task(group.id, Kind.ADVISE, note=problem, once=problem))

    batch.writes.append(write)


def _failed(case: Case, action: Action, refusal: Refusal) -> Case:
    if action not in case.offence.actions:
        return case
    if action is Action.MUTE:  # they can still speak, so they can still earn strikes
        case = replace(case, offence=replace(case.offence, muted_until=None), mute_end=0.0)
    return replace(case, failures=case.failures | {action: refusal})
