"""A chat that serves as other groups' review chat. Those groups are its guests.

The chat stays its own admins': they can always see its guests and send them away.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from bot.casework.context import PlatformContext
from bot.domain.cases import Case, Origin
from bot.domain.groups import Group
from bot.domain.places import Place
from bot.platforms.base import RefusedError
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


async def confidential_among(
    context: PlatformContext, group: Group, cases: Iterable[Case]
) -> list[Case]:
    """Return the reports that must stay out of the review chat, since the accused could see them.

    Any admin may be let in later, and read what was posted before.
    """
    reported = [case for case in cases if case.reported and case.origin is not Origin.TOLD]
    if not (reported and group.review):
        return []
    accused = {case.author.id for case in reported}
    readers = accused.intersection(await context.admins.with_aliases(group))
    for member in accused - readers:
        with suppress(RefusedError):
            if await context.platform.can_read(group.chat, group.review, member):
                readers.add(member)
    return [case for case in reported if case.author.id in readers]


async def unlink(store: Transaction, groups: Iterable[Group]) -> None:
    for each in groups:
        current = await store.groups.get(each.id)
        await store.groups.save(replace(current, review=None, review_linked_by=""))
