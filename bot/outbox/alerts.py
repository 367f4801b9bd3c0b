"""Reaching a group's moderators."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from bot import clock
from bot.casework.consequences import next_digest
from bot.casework.lookups import load_case_file, load_queue
from bot.casework.review_chats import confidential_among, usable_review_chat
from bot.domain.cases import Case, ReviewQueue, Status, shown_to
from bot.domain.groups import Group
from bot.domain.places import Place
from bot.domain.tasks import Kind
from bot.outbox.batch import TaskBatch
from bot.platforms.base import STAFF, RefusedError
from bot.text.posts import Post, lines, say
from bot.views import cards, notices, queues

MOST_CARDS = 5  # more than this at once go as one list

# Takes an admin, or None for the review chat, and gives what they may be shown, if anything.
PostFor = Callable[[str | None], Post | None]


async def alert(batch: TaskBatch) -> None:
    if len(batch.tasks) <= MOST_CARDS:
        batch.tasks = batch.tasks[:1]  # the rest wait their turn, each for a card of its own
    cases = [case for case in await batch.cases() if case.status is Status.OPEN]
    if not cases:
        return
    confidential = await confidential_among(batch.context, batch.group, cases)
    if ordinary := [case for case in cases if case not in confidential]:
        later = {case.number for case in confidential}  # they get an alert of their own
        batch.tasks = [task for task in batch.tasks if task.case not in later]
        cases, place = ordinary, None
        reached = await reach_moderators(batch, await _alert_for(batch, cases))
    else:
        place = await usable_review_chat(batch.context, batch.group)
        reached = await _reach_admins(batch, await _alert_for(batch, cases), or_any_admin=True)
    # A call to the admins just after a report could give the reporter away.
    if not reached and any(case.offence.urgent for case in cases):
        admins = await batch.context.admins.of(batch.group)
        place = place or batch.group.place(cases[0].channel, cases[0].topic)
        pointer = notices.pointer(batch.group, "pointer.urgent", cases, admins)
        await batch.platform.send(place, pointer)


async def _alert_for(batch: TaskBatch, cases: Sequence[Case]) -> PostFor:
    if len(cases) > 1:
        return partial(_rush, batch.group, cases)
    file = await batch.context.database.transact(
        lambda store: load_case_file(store, batch.platform, batch.group, cases[0])
    )
    card = cards.card(batch.group, file, reminder=batch.task.kind is Kind.REMIND)
    return for_all_but(cases[0].author.id, card)


async def digest(batch: TaskBatch) -> None:
    group = batch.group
    queue = await batch.context.database.transact(
        lambda store: load_queue(store, group, queues.LISTED)
    )
    if not queue.worst:
        return
    confidential = await confidential_among(batch.context, group, queue.worst)
    ordinary = queue.only([case for case in queue.worst if case not in confidential])

    def in_private(admin: str | None) -> Post | None:
        return _digest(group, queue, admin) if shown_to(admin, confidential) else None

    if confidential and not await _reach_admins(batch, in_private, or_any_admin=True):
        place = await usable_review_chat(batch.context, group) or group.place()
        await _point_to_queue(batch, place, confidential)
    if ordinary.worst and not await reach_moderators(batch, partial(_digest, group, ordinary)):
        await _point_to_queue(batch, group.place(), ordinary.worst)
    batch.then(next_digest(group.id, clock.now()))


async def _point_to_queue(batch: TaskBatch, place: Place, cases: Sequence[Case]) -> None:
    with suppress(RefusedError):
        await batch.platform.send(place, notices.pointer(batch.group, "pointer.waiting", cases, {}))


async def log(batch: TaskBatch) -> None:
    cases = await batch.cases()
    if cases and (review_chat := await usable_review_chat(batch.context, batch.group)):
        await batch.platform.send(review_chat, queues.log(batch.group, cases))


async def advise(batch: TaskBatch) -> None:
    """Tell admins what failed and how to fix it, in the group if they cannot be reached."""
    group = batch.group
    advice = notices.advice(group, batch.task.note)
    if not await reach_moderators(batch, lambda _: Post(lines(cards.heading(group), advice))):
        admins = await batch.context.admins.of(group)
        await batch.platform.send(group.place(), Post(lines(notices.roll_call(admins), advice)))


async def away(batch: TaskBatch) -> None:
    catalogue = batch.group.catalogue
    length = catalogue.duration(float(batch.task.note))
    text = say(catalogue, f"away.{batch.platform.name}", length=length)
    post = Post(lines(cards.heading(batch.group), text))
    if not await reach_moderators(batch, lambda _: post) and batch.group.home:
        await batch.platform.send(batch.group.place(), Post(text))


def for_all_but(member: str, post: Post) -> PostFor:
    return lambda admin: None if admin == member else post


def _rush(group: Group, cases: Sequence[Case], admin: str | None) -> Post | None:
    shown = shown_to(admin, cases)
    return queues.rush(group, shown) if shown else None


def _digest(group: Group, queue: ReviewQueue, admin: str | None) -> Post | None:
    shown = queue.shown_to(admin)
    return queues.digest(group, shown) if shown.length else None


async def reach_moderators(
    batch: TaskBatch, post_for: PostFor, *, or_any_admin: bool = False
) -> bool:
    """Post in the review chat, or else to each admin who asked. Return whether anyone got it."""
    with suppress(RefusedError):
        review_chat = await usable_review_chat(batch.context, batch.group)
        if review_chat and (post := post_for(None)):
            await batch.platform.send(review_chat, post)
            return True
    return await _reach_admins(batch, post_for, or_any_admin=or_any_admin)


async def _reach_admins(batch: TaskBatch, post_for: PostFor, *, or_any_admin: bool) -> bool:
    """Post in private. With `or_any_admin`, the admins who have not asked are the last resort."""
    group = batch.group
    subscribers = await batch.context.database.transact(
        lambda store: store.subscribers.of_group(group.id)
    )
    await _send_to_admins(batch, post_for, subscribers)
    if or_any_admin and not batch.reached:
        admins = list(await batch.context.admins.of(group))[: notices.MOST_ADMINS_CALLED]
        await _send_to_admins(batch, post_for, (it for it in admins if it not in subscribers))
    return bool(batch.reached)


async def _send_to_admins(batch: TaskBatch, post_for: PostFor, admins: Iterable[str]) -> None:
    group, platform = batch.group, batch.platform
    for admin in admins:
        if admin in batch.reached or (post := post_for(admin)) is None:
            continue
        with suppress(RefusedError):
            if await platform.rights(group.chat, admin) & STAFF:
                await platform.send(Place(admin, private=True), post)
                batch.reached.add(admin)
