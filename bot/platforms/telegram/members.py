"""What a Telegram chat member's record says of their rights and restrictions."""

import math

from telegram import (
    Bot,
    ChatMember,
    ChatMemberAdministrator,
    ChatMemberBanned,
    ChatMemberRestricted,
)

from bot.domain.refusals import Refusal
from bot.platforms.base import RefusedError, Restriction, Right
from bot.platforms.telegram.chats import Discussion
from bot.platforms.telegram.client import translated


async def find_member(bot: Bot, chat: str, user: str) -> ChatMember | None:
    if not user.isdecimal():
        return None
    try:
        with translated():
            return await bot.get_chat_member(int(chat), int(user))
    except RefusedError as error:
        if error.refusal is Refusal.NO_RIGHT:
            raise
        return None


def may_comment(member: ChatMember | None, discussion: Discussion | None) -> bool:
    """Say whether someone who has not joined a group can take part, under its channel's posts."""
    is_open = discussion is not None and discussion.open_to_outsiders
    return is_open and member is not None and member.status != ChatMember.BANNED


def rights_of(member: ChatMember | None) -> frozenset[Right]:
    if member is None or member.status in (ChatMember.LEFT, ChatMember.BANNED):
        return frozenset()
    if member.status == ChatMember.OWNER:
        return frozenset(Right)
    held = {Right.MEMBER: not isinstance(member, ChatMemberRestricted) or member.is_member}
    if isinstance(member, ChatMemberAdministrator):
        held[Right.DELETE] = member.can_delete_messages
        held[Right.RESTRICT] = held[Right.BAN] = member.can_restrict_members
        held[Right.MANAGE] = member.can_change_info  # `can_manage_chat` is every admin's
    return frozenset(right for right in held if held[right])


def restriction_of(member: ChatMember | None) -> Restriction | None:
    """A ban counts too: muting someone who is banned would let them back in."""
    if isinstance(member, ChatMemberBanned):
        return Restriction(math.inf)
    if isinstance(member, ChatMemberRestricted):
        until = member.until_date.timestamp() if member.until_date else 0
        return Restriction(until or math.inf, silenced=not member.can_send_messages)
    return None
