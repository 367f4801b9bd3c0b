"""Catching up with a removal or a move that the platform no longer has news of."""

from bot.casework import membership
from bot.outbox.batch import TaskBatch
from bot.platforms.events import Left, Migrated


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
    group = batch.context.groups.find(batch.platform.name, chat)
    if group is None:
        return False
    return bool(await batch.context.database.transact(lambda store: store.groups.changes(group.id)))
