"""One call's worth of tasks: which they are, who does them, and what a failure means."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.backoff import backoff
from bot.outbox import alerts, notices, sanctions
from bot.outbox.failures import record_failure
from bot.outbox.job import Job
from bot.platforms.base import Refusal, RefusedError, TransientError
from bot.store.database import Transaction
from bot.tasks import Kind, Task

log = logging.getLogger(__name__)

LONGEST_WAIT = 300
MOST_ATTEMPTS = 600  # two days of them, after which Telegram no longer deletes

_HANDLERS: dict[Kind, Callable[[Job], Awaitable[None]]] = {
    Kind.DELETE: sanctions.delete,
    Kind.MUTE: sanctions.mute,
    Kind.BAN: sanctions.ban,
    Kind.LIFT_MUTE: sanctions.lift_mute,
    Kind.UNMUTE: sanctions.unmute,
    Kind.UNBAN: sanctions.unban,
    Kind.CHECK_MUTE: sanctions.check_mute,
    Kind.TIDY: sanctions.delete,
    Kind.GREET: notices.greet,
    Kind.CHECK_RIGHTS: notices.check_rights,
    Kind.ANNOUNCE: notices.announce,
    Kind.NOTICE: notices.notify,
    Kind.ALERT: alerts.alert,
    Kind.REMIND: alerts.alert,
    Kind.DIGEST: alerts.digest,
    Kind.ADVISE: alerts.advise,
    Kind.AWAY: alerts.away,
    Kind.TELL_REPORTER: alerts.tell_reporter,
    Kind.TELL_APPELLANT: alerts.tell_appellant,
}
# How many tasks for one place go into one call; for any other kind, one.
_MERGED = {Kind.DELETE: 100, Kind.TIDY: 100, Kind.NOTICE: 500, Kind.ALERT: 500, Kind.REMIND: 500}


@dataclass(frozen=True, slots=True)
class Outcome:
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


async def attempt(job: Job) -> Outcome:
    try:
        if await sanctions.excuse_admins(job):
            return Outcome()
        await _HANDLERS[job.task.kind](job)
    except RefusedError as error:
        record_failure(job, job.tasks, error.refusal)
    except Exception as error:
        if isinstance(error, TransientError) and error.after is not None:
            return Outcome(limited_for=error.after)
        if job.task.attempts < MOST_ATTEMPTS:
            return Outcome(retry_in=await _postpone(job, error))
        record_failure(job, job.tasks, Refusal.TOO_LATE)

    async def finish(store: Transaction) -> None:
        await store.tasks.finish(job.tasks)
        for write in job.writes:
            await write(store)

    await job.core.database.insist(finish)
    return Outcome(settled=True)


async def _postpone(job: Job, error: Exception) -> float:
    wait = backoff(job.task.attempts, LONGEST_WAIT)
    log.warning(
        "Group %d: %s failed, and will be tried again in %.1f s",
        *(job.group.id, job.task.kind, wait),
        exc_info=None if isinstance(error, TransientError) else error,
    )
    due = time.time() + wait
    await job.core.database.insist(lambda store: store.tasks.postpone(job.tasks, due))
    return wait
