"""/reviewchat, and whose commands a review chat takes."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from bot import clock
from bot.casework.concerns import resend_concerns
from bot.casework.context import PlatformContext
from bot.casework.review_chats import guests_of, unlink
from bot.commands.arguments import Word, number_in
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.groups import Group
from bot.domain.requests import Request
from bot.platforms.base import STAFF, RefusedError, Right
from bot.store.changes import Change
from bot.store.database import Transaction
from bot.text.posts import Post, Text, lines, say
from bot.views.cards import heading

_GUESTS_NAMED = 5


async def review_chat(call: Call, action: Literal["on", "off"] = "on", code: Word = "") -> Answer:
    """Link the chat that this is typed in. From outside a group, its code names it."""
    if code:
        call.found = await _managed_group(call, code)
    group = call.group
    if action == "on":
        await _link(call)
    else:
        guests = _guests_here(call)
        async with call.effect() as store:
            await unlink(store, guests or [group])
            await _record(call, store)
        if guests:
            return Answer(call.post("review.guests_gone"))
    said = say(call.catalogue, "review.unlinked" if action == "off" else "review.linked")
    return Answer(Post(lines(heading(group), said)))


def group_to_link(context: PlatformContext, request: Request) -> Group | None:
    """Find the group whose code a /reviewchat gives, which any chat may do."""
    if request.command != "reviewchat" or not request.text:
        return None
    return _group_with_code(context, request.text.split()[-1])


async def is_for_own_chat(call: Call, own: Group) -> bool:
    """Say whether a command in a review chat is about that chat, and not about a guest.

    It is when it comes from one of the chat's admins who could not give it to any guest.
    """
    guests = guests_of(call.context, own.chat)
    needed = {Right.MANAGE} if call.request.command == "reviewchat" else STAFF
    for guest in guests:
        with suppress(RefusedError):  # a guest can take the bot's rights away at will
            if await call.context.platform.rights(guest.chat, call.user.id) & needed:
                return False
    return bool(guests and await call.context.platform.rights(own.chat, call.user.id) & STAFF)


def guests_lines(call: Call) -> list[Text]:
    """Tell a chat's own admins whose review chat it is."""
    return [
        say(call.catalogue, "review.guest", group=guest.name)
        for guest in guests_of(call.context, call.group.chat)[:_GUESTS_NAMED]
    ]


def _guests_here(call: Call) -> list[Group]:
    is_about_this_chat = call.group.chat == call.request.chat
    return guests_of(call.context, call.request.chat) if is_about_this_chat else []


def _group_with_code(context: PlatformContext, code: str) -> Group | None:
    group = context.find_group(code) or context.groups.get(number_in(code) or 0)
    return group if group and context.serves(group) else None


async def _managed_group(call: Call, code: str) -> Group:
    group = _group_with_code(call.context, code)
    if group and Right.MANAGE in await call.context.platform.rights(group.chat, call.user.id):
        return group
    raise ObjectionError("refuse.not_admin_of_both")


async def _link(call: Call) -> None:
    group, place, admin = call.group, call.request.place, call.user.id
    if place.private or not await call.context.platform.may_review_in(group.chat, place, admin):
        raise ObjectionError(f"review.unfit.{group.platform}", command=f"/reviewchat {group.id}")
    async with call.effect() as store:
        current = await store.groups.get(group.id)
        await store.groups.save(replace(current, review=place, review_linked_by=admin))
        await _record(call, store)


async def _record(call: Call, store: Transaction) -> None:
    """Log the change, and send what is waiting to wherever alerts now go."""
    group, summary = call.group, call.request.written
    change = Change(call.user, clock.now(), summary, group.settings, group.settings)
    await store.changes.add(group.id, change)
    await resend_concerns(store, group.id)
