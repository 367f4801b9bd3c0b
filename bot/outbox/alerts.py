"""Reaching a group's moderators, and the members who wait on them."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.cases import Case, Status
from bot.casework.consequences import next_digest
from bot.outbox.job import Job
from bot.platforms.base import STAFF, RefusedError
from bot.platforms.events import Place
from bot.posts import Post, lines, say
from bot.tasks import Kind
from bot.views import appeals, cards, notices, queues

MOST_CARDS = 5  # more than this at once go as one list


async def alert(job: Job) -> None:
    reminder = job.task.kind is Kind.REMIND
    if len(job.tasks) <= MOST_CARDS:
        job.tasks = job.tasks[:1]
    cases = [case for case in await job.cases() if case.status is Status.OPEN]
    if not cases:
        return
    if len(cases) > 1:
        post, accused = queues.rush(job.group, cases), set()
    else:
        post = await job.core.database.insist(
            lambda store: cards.card(store, job.platform, job.group, cases[0], reminder=reminder)
        )
        accused = {cases[0].author.id}
    # A pointer on the heels of a report would give the reporter away, so only urgency earns one.
    if not await _reach(job, post, accused) and any(case.offence.urgent for case in cases):
        await _point(job, cases, "pointer.urgent")


async def digest(job: Job) -> None:
    group = job.group
    queue = await job.core.database.insist(lambda store: queues.load_queue(store, group))
    if not queue.worst:
        return
    if not await _reach(job, queues.digest(group, queue)):
        with suppress(RefusedError):
            await _point(job, queue.worst, "pointer.waiting", ping=False)
    job.then(next_digest(group.id, time.time()))


async def advise(job: Job) -> None:
    """Say what failed and how to fix it. That names no member, so the group may see it."""
    group = job.group
    advice = notices.advice(group, job.task.note)
    if not await _reach(job, Post(lines(cards.heading(group), advice))):
        admins = await job.core.roster.admins(group)
        await job.platform.send(group.place(), Post(lines(notices.roll_call(admins), advice)))


async def away(job: Job) -> None:
    words = job.group.words
    length = words.duration(float(job.task.note))
    text = say(words, f"away.{job.platform.name}", length=length)
    if not await _reach(job, Post(lines(cards.heading(job.group), text))) and job.group.home:
        await job.platform.send(job.group.place(), Post(text))


async def tell_reporter(job: Job) -> None:
    for case in await job.cases():
        await job.platform.send(_private(job.task.member), appeals.report_outcome(job.group, case))


async def tell_appellant(job: Job) -> None:
    for case in await job.cases():
        await job.platform.send(_private(job.task.member), appeals.explanation(job.group, case))


async def _reach(job: Job, post: Post, accused: Collection[str] = ()) -> bool:
    """Post in the review chat, or else to each admin who asked. Return whether anyone got it."""
    group, platform = job.group, job.platform
    with suppress(RefusedError):
        # Asked each time, since a chat that was closed when it was linked may have been opened.
        if group.review and await platform.may_review_in(group.chat, group.review, None):
            await platform.send(group.review, post)
            return True
    subscribers = await job.core.database.insist(lambda store: store.groups.subscribers(group.id))
    for admin in subscribers:
        if admin in accused or admin in job.reached:
            continue
        with suppress(RefusedError):
            if await platform.rights(group.chat, admin) & STAFF:
                await platform.send(_private(admin), post)
                job.reached.add(admin)
    return bool(job.reached)


async def _point(job: Job, cases: Sequence[Case], key: str, *, ping: bool = True) -> None:
    group = job.group
    admins = await job.core.roster.admins(group) if ping else {}
    place = group.place(cases[0].channel, cases[0].topic) if ping else group.place()
    await job.platform.send(place, notices.pointer(group, key, cases, admins))


def _private(member: str) -> Place:
    return Place(member, private=True)
