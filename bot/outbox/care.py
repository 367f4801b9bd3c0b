"""Reaching out for a member who is in distress, or under attack."""

from contextlib import suppress
from dataclasses import replace

from bot import clock
from bot.casework.concerns import alert_tasks
from bot.casework.lookups import load_attacks_on
from bot.domain.concerns import Concern
from bot.domain.places import Place
from bot.domain.tasks import Kind, Task
from bot.outbox.alerts import for_all_but, reach_moderators
from bot.outbox.batch import TaskBatch
from bot.platforms.base import RefusedError
from bot.store.database import Transaction
from bot.views import care
from policies.durations import DAY


async def raise_concern(batch: TaskBatch) -> None:
    """Alert the moderators to the oldest concern that is due, and leave a task for any other."""
    group, now = batch.group, clock.now()
    due = [concern for concern in await _concerns(batch) if concern.is_due(now)]
    if not due:
        return
    *others, sent = due
    attacks = await batch.context.database.transact(
        lambda store: load_attacks_on(store, group, sent.member.id)
    )
    card = care.concern_card(group, sent, attacks, batch.platform)
    if not await reach_moderators(batch, for_all_but(sent.member.id, card), or_any_admin=True):
        await _ask_admins_to_subscribe(batch, due)
        return

    async def note_alert(store: Transaction) -> None:
        if concern := await store.concerns.get(group.id, sent.id):
            concern = concern.after_alert(sent, clock.now())
            await store.concerns.save([concern])
            await store.tasks.add(*alert_tasks([concern]))

    batch.writes.append(note_alert)
    batch.then(*alert_tasks(others[-1:]))


async def comfort(batch: TaskBatch) -> None:
    """Write to one member in distress, and leave a task for any other."""
    waiting = [concern for concern in await _concerns(batch) if not concern.comforted]
    if not waiting:
        return
    group, (*others, concern) = batch.group, waiting
    with suppress(RefusedError):  # many members take no private messages
        message = care.kind_words(group.catalogue, [group.settings.helpline])
        await batch.platform.send(Place(concern.member.id, private=True), message)

    async def note_comfort(store: Transaction) -> None:
        if current := await store.concerns.get(group.id, concern.id):
            await store.concerns.save([replace(current, comforted=True)])

    batch.writes.append(note_comfort)
    if others:
        batch.then(Task(group.id, Kind.COMFORT))


async def tell_target(batch: TaskBatch) -> None:
    """Tell a member that moderators know of an incident, unless another has just told them."""
    group, target = batch.group, batch.task.member
    attacks = await batch.context.database.transact(
        lambda store: load_attacks_on(store, group, target)
    )
    for case in await batch.cases():
        told_today = any(
            other.raises_incident
            and other.number < case.number
            and case.offence.time - other.offence.time < DAY
            for other in attacks
        )
        if not (told_today or case.offence.void):
            with suppress(RefusedError):
                await batch.platform.send(Place(target, private=True), care.to_target(group))


async def _concerns(batch: TaskBatch) -> list[Concern]:
    return await batch.context.database.transact(
        lambda store: store.concerns.in_group(batch.group.id)
    )


async def _ask_admins_to_subscribe(batch: TaskBatch, unsent: list[Concern]) -> None:
    """So as not to point at a member, this reads as advice and goes to the main channel."""
    group = batch.group
    if all(concern.admins_called for concern in unsent) or not group.home:
        return
    admins = await batch.context.admins.of(group)
    await batch.platform.send(group.place(), care.request_to_subscribe(group, admins))
    called = {concern.id for concern in unsent}

    async def note_call(store: Transaction) -> None:
        concerns = await store.concerns.in_group(group.id)
        await store.concerns.save(
            replace(concern, admins_called=True) for concern in concerns if concern.id in called
        )

    batch.writes.append(note_call)
