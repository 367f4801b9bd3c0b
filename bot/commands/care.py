"""Answering a member in distress, the buttons on a concern's card, and /helpline."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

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
_MOST_GROUPS_ASKED = 10  # each is a call to the platform


async def is_distressed(call: Call, text: str) -> bool:
    return await asyncio.to_thread(call.context.judge.shows_distress, text)


async def kind_words(call: Call) -> Post:
    """Answer a member in distress, with their groups' helplines if those can be found."""
    groups = [call.found] if call.found else []
    with suppress(TransientError):  # the answer must not wait for a look-up to be retried
        with_helplines = (group for group in call.context.groups if group.settings.helpline)
        groups = groups or await groups_of_caller(call, with_helplines)
    return care.kind_words(call.catalogue, [group.settings.helpline for group in groups])


async def with_kind_words(call: Call, post: Post) -> Post:
    return replace(post, text=lines((await kind_words(call)).text, (), post.text))


async def groups_of_caller(call: Call, candidates: Iterable[Group]) -> list[Group]:
    """Ask the platform about a few groups, starting with those whose cases involve the caller.

    The bot keeps no list of a group's members.
    """
    context, member = call.context, call.user.id
    likely = await call.read(lambda store: store.cases.groups_involving(member))
    served = sorted(filter(context.serves, candidates), key=lambda group: group.id not in likely)
    found = []
    for group in served[:_MOST_GROUPS_ASKED]:
        with suppress(RefusedError):
            if Right.MEMBER in await context.platform.rights(group.chat, member):
                found.append(group)
    return found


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
