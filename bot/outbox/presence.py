"""Removals and moves that the bot has not been told of, or not yet."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.casework import membership
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind
from bot.outbox.batch import TaskBatch
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.events import Left, Migrated

# From outside a group, these would find no admin to tell or nothing to lift, and seem done.
_FAIL_SILENTLY = (
    Kind.REMIND,
    Kind.CONCERN,
    Kind.LIFT_MUTE,
    Kind.UNMUTE,
    Kind.UNBAN,
    Kind.END_BAN,
)


@asynccontextmanager
async def required(batch: TaskBatch) -> AsyncIterator[None]:
    """Put tasks off if the bot is no longer in their group, so that they wait for the news."""
    if batch.task.kind in _FAIL_SILENTLY:
        await _put_off_if_absent(batch)
    try:
        yield
    except RefusedError as error:
        if error.refusal is Refusal.UNREACHABLE:
            await _put_off_if_absent(batch)
        raise


async def _put_off_if_absent(batch: TaskBatch) -> None:
    if await batch.platform.present_id(batch.group.chat) != batch.group.chat:
        raise TransientError


async def check_presence(batch: TaskBatch) -> None:
    context, chat = batch.context, batch.group.chat
    present_chat = await batch.platform.present_id(chat)
    if present_chat == chat:
        return
    if present_chat is None or await _is_set_up(batch, present_chat):
        await membership.leave(context, Left(chat))
    else:
        await membership.migrate(context, Migrated(chat, present_chat))


async def _is_set_up(batch: TaskBatch, chat: str) -> bool:
    """Say whether admins have chosen settings in a chat, which older ones must not replace."""
    group = batch.context.find_group(chat)
    if group is None:
        return False
    return bool(
        await batch.context.database.transact(lambda store: store.changes.of_group(group.id))
    )
