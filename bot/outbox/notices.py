"""What the bot posts in the group itself."""

from collections.abc import Sequence
from dataclasses import replace

from bot import clock
from bot.casework.consequences import STALE_AFTER
from bot.domain.cases import Case, Origin
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.outbox.batch import TaskBatch
from bot.outbox.names import with_harmless_names
from bot.platforms.base import MODERATING, RefusedError
from bot.store.database import Transaction
from bot.text.posts import Post, say
from bot.views import notices
from policies.decision import Action

# In a raid, naming everyone would itself flood the chat. Past this many, the rest are counted.
MOST_NAMED_IN_ALL = 200
_LACKING = "introduced_without_rights"
_UNINTRODUCED = "found_no_open_topic"  # the introduction waits until someone writes in one


async def greet(batch: TaskBatch) -> None:
    group, platform = batch.group, batch.platform
    if not group.home:
        return
    missing = MODERATING - await platform.own_rights(group.chat)
    introduction = notices.introduction(group, missing, await platform.obstacles(group.chat))
    advised = {_LACKING} if missing else set()
    try:
        await platform.send(group.place(), introduction)
    except RefusedError as error:
        if error.refusal is not Refusal.CLOSED_TOPIC:
            raise
        advised = {_UNINTRODUCED}
    if advised != group.advised:
        batch.writes.append(lambda store: _set_advised(store, batch, frozenset(advised)))


async def check_rights(batch: TaskBatch) -> None:
    """Once the bot has all its rights, say so, and be ready to advise again."""
    group, platform = batch.group, batch.platform
    if _UNINTRODUCED in group.advised:
        await greet(batch)
        return
    if not group.advised or MODERATING - await platform.own_rights(group.chat):
        return
    rights_problems = {each for each in group.advised if each.endswith(("no_right", _LACKING))}
    if _LACKING in rights_problems and group.home:
        await platform.send(group.place(), Post(say(group.catalogue, "intro.ready")))
    batch.writes.append(lambda store: _set_advised(store, batch, group.advised - rights_problems))


async def announce(batch: TaskBatch) -> None:
    task = batch.task
    await _post(batch, notices.announcement(batch.group, task.note, task.member, task.case))


async def notify(batch: TaskBatch) -> None:
    """Tell members what was done, and only that. All that has piled up shares one notice."""
    if len(batch.tasks) <= MOST_NAMED_IN_ALL:
        batch.tasks = batch.tasks[: notices.MOST_NAMED]  # the rest go in the next notice
    now = clock.now()
    cases = [case for case in await batch.cases() if _is_still_news(case, now)]
    if not cases:
        return
    # A notice gives one moderator's reason, so a case with another waits for the next notice.
    later = {case.number for case in cases if case.public_note != cases[0].public_note}
    batch.tasks = [task for task in batch.tasks if task.case not in later]
    cases = [case for case in cases if case.number not in later]
    await _post(batch, notices.notice(batch.group, cases), cases)


def _is_still_news(case: Case, now: float) -> bool:
    """A notice may wait for its turn, and must not tell of a sanction that has ended meanwhile."""
    if Action.BAN in case.imposed:
        return case.kicks or case.bans
    if Action.MUTE in case.imposed:
        return case.mutes_at(now)
    # After a mute that failed, the strike stands, and the member is warned instead.
    if case.origin is Origin.POLICY and now - case.offence.time <= STALE_AFTER:
        return True
    return bool(case.handled_by) and (Action.WARN in case.imposed or case.offence.strike)


async def _post(batch: TaskBatch, post: Post, cases: Sequence[Case] = ()) -> None:
    if batch.platform.pings_show_names:
        post = await with_harmless_names(batch, post, cases)
    place = batch.group.place(batch.task.channel, batch.task.topic)
    posted = await batch.platform.send(place, post)
    due = clock.now() + batch.context.config.notice_lifetime
    batch.then(Task(batch.group.id, Kind.TIDY, channel=place.channel, message_id=posted, due=due))


async def _set_advised(store: Transaction, batch: TaskBatch, advised: frozenset[str]) -> None:
    await store.groups.save(replace(await store.groups.get(batch.group.id), advised=advised))
