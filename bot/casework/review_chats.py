"""A chat that serves as other groups' review chat. Those groups are its guests.

The chat stays its own admins': they can always see its guests and send them away.
"""

from collections.abc import Iterable
from dataclasses import replace

from bot.casework.context import PlatformContext
from bot.domain.groups import Group
from bot.domain.places import Place
from bot.store.database import Transaction


def guests_of(context: PlatformContext, chat: str | None) -> list[Group]:
    """List the other groups whose cases go to a chat. A server's own staff channel has none."""
    reviewed = context.groups.reviewed_in(context.platform.name, chat or "")
    return [group for group in reviewed if group.chat != chat and context.serves(group)]


async def is_for_review(context: PlatformContext, group: Group, channel: str) -> bool:
    """Say whether a channel goes unmoderated, because moderators quote abuse there.

    Another group's link counts only while whoever made it is still an admin of this chat.
    """
    if group.review and group.review.channel == channel:
        return True
    guests = guests_of(context, channel)
    if not guests:
        return False
    await context.admins.glance([group])
    return any(
        not (
            guest.review_linked_by and context.admins.knows_as_member(group, guest.review_linked_by)
        )
        for guest in guests
    )


async def usable_review_chat(context: PlatformContext, group: Group) -> Place | None:
    """Return a group's review chat, unless it has been opened to members or closed to the bot."""
    if group.review and await context.platform.may_review_in(group.chat, group.review, None):
        return group.review
    return None


async def unlink(store: Transaction, groups: Iterable[Group]) -> None:
    for each in groups:
        current = await store.groups.get(each.id)
        await store.groups.save(replace(current, review=None, review_linked_by=""))
