"""Telling members in private what a moderator has decided."""

from contextlib import suppress
from dataclasses import replace

from bot.domain.places import Place
from bot.domain.tasks import Kind
from bot.outbox.batch import TaskBatch
from bot.platforms.base import RefusedError
from bot.views import appeals, friends


async def tell_reporter(batch: TaskBatch) -> None:
    for case in await batch.cases():
        await batch.platform.send(
            Place(batch.task.member, private=True), appeals.report_outcome(batch.group, case)
        )


async def tell_appellant(batch: TaskBatch) -> None:
    """Tell a member the ruling. If their chat is closed, announce an overturn in the group."""
    group, member = batch.group, batch.task.member
    for case in await batch.cases():
        try:
            await batch.platform.send(Place(member, private=True), appeals.explanation(group, case))
        except RefusedError:
            if not case.offence.void:
                raise
            announcement = replace(batch.task, kind=Kind.ANNOUNCE, note="overturned", attempts=0)
            batch.then(replace(announcement, channel=case.channel, topic=case.topic))


async def tell_friend(batch: TaskBatch) -> None:
    """Tell a member that they have been marked as a friend, and how to end that."""
    member = batch.task.member
    for case in await batch.cases():
        if other := case.target if member == case.author.id else case.author:
            with suppress(RefusedError):
                await batch.platform.send(
                    Place(member, private=True), friends.marked_friend(batch.group, other)
                )
