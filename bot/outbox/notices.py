"""What the bot posts in the group itself."""

import time
from dataclasses import replace

from bot.cases import Origin
from bot.casework.consequences import STALE_AFTER
from bot.outbox.job import Job
from bot.platforms.base import MODERATING
from bot.posts import Post, say
from bot.store.database import Transaction
from bot.tasks import Kind, Task
from bot.views import notices
from policies.decision import Action

# In a raid, naming everyone would itself flood the chat.
MOST_NAMED_IN_ALL = 200
_LACKING = "introduced_without_rights"


async def greet(job: Job) -> None:
    if not job.group.home:
        return
    missing = MODERATING - await job.platform.own_rights(job.group.chat)
    await job.platform.send(job.group.place(), notices.introduction(job.group, missing))
    if missing:
        job.writes.append(lambda store: _set_advised(store, job, frozenset({_LACKING})))


async def check_rights(job: Job) -> None:
    """Once the bot has all its rights, say so, and be ready to advise again."""
    if not job.group.advised or not await job.platform.own_rights(job.group.chat) >= MODERATING:
        return
    rights_problems = {each for each in job.group.advised if each.endswith(("no_right", _LACKING))}
    if _LACKING in rights_problems and job.group.home:
        await job.platform.send(job.group.place(), Post(say(job.group.words, "intro.ready")))
    job.writes.append(lambda store: _set_advised(store, job, job.group.advised - rights_problems))


async def announce(job: Job) -> None:
    await _post(job, Post(say(job.group.words, f"notice.{job.task.note}")))


async def notify(job: Job) -> None:
    """Tell members what was done, and only that. All that has piled up shares one notice."""
    if len(job.tasks) <= MOST_NAMED_IN_ALL:
        job.tasks = job.tasks[: notices.MOST_NAMED]
    now = time.time()
    cases = [
        case
        for case in await job.cases()
        if {Action.MUTE, Action.BAN}.intersection(case.imposed)
        # After a mute that failed, the strike stands, and the member is warned instead.
        or (case.origin is Origin.POLICY and now - case.offence.time <= STALE_AFTER)
        or (Action.WARN in case.imposed and case.handled_by)
    ]
    if cases:
        await _post(job, notices.notice(job.group, cases))


async def _post(job: Job, post: Post) -> None:
    place = job.group.place(job.task.channel, job.task.topic)
    posted = await job.platform.send(place, post)
    due = time.time() + job.core.config.notice_lifetime
    job.then(Task(job.group.id, Kind.TIDY, channel=place.channel, message_id=posted, due=due))


async def _set_advised(store: Transaction, job: Job, advised: frozenset[str]) -> None:
    await store.groups.save(replace(await store.groups.get(job.group.id), advised=advised))
