"""Answering a member in distress, the buttons on a concern's card, and /helpline."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot.casework.lookups import load_attacks_on
from bot.commands.arguments import Word
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import change
from bot.commands.keywords import keyword_in
from bot.domain.concerns import Concern
from bot.domain.groups import Group
from bot.platforms.base import RefusedError, Right, TransientError
from bot.store.database import Transaction
from bot.text.posts import Post, lines, say
from bot.views import care

LONGEST_HELPLINE = 200
_MOST_GROUPS_ASKED = 20  # at one go, since each is a call to the platform
_MOST_GROUPS_FOUND = 8  # with one more button, they fill Discord's five rows


class GroupSearch(NamedTuple):
    """The groups that a member was found in."""

    groups: list[Group]
    resume_at: int | None = None  # how many have been asked about, if more are left


async def is_distressed(call: Call, text: str) -> bool:
    return await asyncio.to_thread(call.context.judge.shows_distress, text)


async def kind_words(call: Call) -> Post:
    """Answer a member in distress, with their groups' helplines if those can be found."""
    groups = [call.found] if call.found else []
    with suppress(TransientError):  # the answer must not wait for a look-up to be retried
        with_helplines = (group for group in call.context.groups if group.settings.helpline)
        groups = groups or (await groups_of_caller(call, with_helplines)).groups
    return care.kind_words(call.catalogue, [group.settings.helpline for group in groups])


async def with_kind_words(call: Call, post: Post) -> Post:
    return replace(post, text=lines((await kind_words(call)).text, (), post.text))


async def groups_of_caller(call: Call, candidates: Iterable[Group], skip: int = 0) -> GroupSearch:
    """Ask the platform about some groups, starting with those where the caller has been seen.

    The bot keeps no list of a group's members.
    """
    context, member = call.context, call.user.id
    with_cases = await call.read(lambda store: store.cases.groups_involving(member))
    written_in = context.recent.chats_of(member)
    served = sorted(
        filter(context.serves, candidates),
        key=lambda group: (group.chat not in written_in, group.id not in with_cases, group.id),
    )
    found: list[Group] = []
    for asked, group in enumerate(served[skip:]):
        if asked == _MOST_GROUPS_ASKED or len(found) == _MOST_GROUPS_FOUND:
            return GroupSearch(found, resume_at=skip + asked)
        with suppress(RefusedError):
            if Right.MEMBER in await context.platform.rights(group.chat, member):
                found.append(group)
    return GroupSearch(found)


async def take_concern(call: Call, concern_id: Word) -> Answer:
    """Note who is reaching out, which stops the reminder."""
    group = call.group
    async with call.effect() as store:
        concern = await _concern(call, store, concern_id)
        if concern.helper is None:
            concern = concern.taken_by(call.user)
            await store.concerns.save([concern])
        attacks = await load_attacks_on(store, group, concern.member.id)
    card = care.concern_card(group, concern, attacks, call.context.platform)
    return Answer(card, private=True, replace=True)


async def erase_concern(call: Call, concern_id: Word) -> Answer:
    """Erase a concern. Its card is cleared even if the concern has already expired."""
    async with call.effect() as store:
        with suppress(ObjectionError):
            store.erases = True
            await store.concerns.erase(await _concern(call, store, concern_id))
    return Answer(call.post("concern.erased"), private=True, replace=True)


async def helpline(call: Call, text: str = "") -> Answer:
    text = " ".join(text.replace("\0", "").split())
    if len(text) > LONGEST_HELPLINE:
        raise ObjectionError("helpline.too_long", number=LONGEST_HELPLINE)
    if text:
        chosen = "" if keyword_in(text, ["off"]) else text
        await change(call, lambda old: replace(old, helpline=chosen))
    catalogue = call.catalogue
    current = care.helpline(catalogue, call.group.settings.helpline)
    usage = say(catalogue, "helpline.usage")
    return Answer(Post(lines(current or say(catalogue, "helpline.none"), usage)))


async def _concern(call: Call, store: Transaction, concern_id: str) -> Concern:
    concern = await store.concerns.get(call.group.id, concern_id) if concern_id.isalnum() else None
    if concern is None:
        raise ObjectionError("concern.erased")
    return concern
