"""Choosing the tasks for one call to a platform, making that call, and handling its failure."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot import clock
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.outbox import alerts, care, notices, outcomes, presence, sanctions, word_filter
from bot.outbox.batch import TaskBatch
from bot.outbox.failures import record_failure
from bot.pacing.retry import backoff
from bot.platforms.base import RefusedError, TransientError
from bot.store.database import Transaction

log = logging.getLogger(__name__)

LONGEST_WAIT = 300
MOST_ATTEMPTS = 800  # two days of them, after which Telegram no longer deletes

_HANDLERS: dict[Kind, Callable[[TaskBatch], Awaitable[None]]] = {
    Kind.DELETE: sanctions.delete,
    Kind.MUTE: sanctions.mute,
    Kind.BAN: sanctions.ban,
    Kind.LIFT_MUTE: sanctions.lift_mute,
    Kind.UNMUTE: sanctions.unmute,
    Kind.UNBAN: sanctions.unban,
    Kind.END_BAN: sanctions.end_ban,
    Kind.CHECK_MUTE: sanctions.check_mute,
    Kind.TIDY: sanctions.delete,
    Kind.GREET: notices.greet,
    Kind.CHECK_RIGHTS: notices.check_rights,
    Kind.ANNOUNCE: notices.announce,
    Kind.WORD_FILTER: word_filter.update,
    Kind.NOTICE: notices.notify,
    Kind.CONCERN: care.raise_concern,
    Kind.COMFORT: care.comfort,
    Kind.TELL_TARGET: care.tell_target,
    Kind.ALERT: alerts.alert,
    Kind.REMIND: alerts.alert,
    Kind.DIGEST: alerts.digest,
    Kind.LOG: alerts.log,
    Kind.ADVISE: alerts.advise,
    Kind.AWAY: alerts.away,
    Kind.CHECK_PRESENCE: presence.check_presence,
    Kind.TELL_REPORTER: outcomes.tell_reporter,
    Kind.TELL_FRIEND: outcomes.tell_friend,
    Kind.TELL_APPELLANT: outcomes.tell_appellant,
}
# How many tasks for one place go into one call; for any other kind, one.
_MERGED = {
    Kind.DELETE: 100,
    Kind.TIDY: 100,
    Kind.NOTICE: 500,
    Kind.WORD_FILTER: 500,
    Kind.ALERT: 500,
    Kind.REMIND: 500,
    Kind.LOG: 500,
    Kind.CONCERN: 500,
    Kind.COMFORT: 500,
}


@dataclass(frozen=True, slots=True)
class AttemptResult:
    """How an attempt ended. A rate limit holds the whole lane; another fault, only its tasks."""

    settled: bool = False
    limited_for: float = 0
    retry_in: float = 0


def next_call(due: Sequence[Task], served: Kind | None) -> list[Task]:
    """Pick the tasks for one call.

    Deletions go first, but a steady trickle of them must not put off the mute that would end it.
    """
    first = due[0]
    if served is Kind.DELETE and sum(task.kind is served for task in due) < _MERGED[served]:
        first = next((task for task in due if task.kind in (Kind.MUTE, Kind.BAN)), first)
    alike = (first.kind, first.channel, first.topic)
    tasks = [task for task in due if (task.kind, task.channel, task.topic) == alike]
    return tasks[: _MERGED.get(first.kind, 1)]


async def attempt(batch: TaskBatch) -> AttemptResult:
    try:
        if await sanctions.excuse_admins(batch):
            return AttemptResult()
        async with presence.required(batch):
            await _HANDLERS[batch.task.kind](batch)
    except RefusedError as error:
        record_failure(batch, batch.tasks, error.refusal)
    except Exception as error:
        if isinstance(error, TransientError) and error.after:
            return AttemptResult(limited_for=error.after)
        if batch.task.attempts < MOST_ATTEMPTS:
            return AttemptResult(retry_in=await _postpone(batch, error))
        record_failure(batch, batch.tasks, Refusal.TOO_LATE)

    async def finish(store: Transaction) -> None:
        await store.tasks.finish(batch.tasks)
        for write in batch.writes:
            await write(store)

    await batch.context.database.transact(finish)
    return AttemptResult(settled=True)


async def _postpone(batch: TaskBatch, error: Exception) -> float:
    wait = backoff(batch.task.attempts, LONGEST_WAIT)
    log.warning(
        "Group %d: %s failed, and will be tried again in %.1f s",
        *(batch.group.id, batch.task.kind, wait),
        exc_info=None if isinstance(error, TransientError) else error,
    )
    due = clock.now() + wait
    await batch.context.database.transact(lambda store: store.tasks.postpone(batch.tasks, due))
    return wait
