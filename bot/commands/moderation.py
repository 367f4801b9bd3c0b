"""/warn, /mute, /kick, /ban, and the commands that take them back."""

import math
from dataclasses import replace
from typing import Annotated

from bot.casework import rulings
from bot.casework.rulings import response_of
from bot.commands.arguments import DurationType, Member
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.platforms.base import STAFF, Right
from bot.store.database import Transaction
from bot.views.notices import neutral_mention
from policies.decision import Action
from policies.durations import HOUR, LONGEST
from policies.message import Message, Person
from policies.schema import LONGEST_MUTE, Response

_LONGEST_NOTE = 500

MuteLength = Annotated[int, DurationType(LONGEST_MUTE)]
BanLength = Annotated[int, DurationType(LONGEST)]


async def is_admin(call: Call, member: Person) -> bool:
    return bool(await call.context.platform.rights(call.group.chat, member.id) & STAFF)


async def refuse_admins(call: Call, member: Person) -> None:
    subject = call.subject
    posts_as_admin = subject and subject.author == member and subject.exempt
    if member.id == call.group.chat or posts_as_admin or await is_admin(call, member):
        raise ObjectionError("refuse.admin")


async def warn(call: Call, member: Member, reason: str = "") -> Answer:
    return await _order(call, member, response_of(Action.WARN, strike=True), reason)


async def mute(call: Call, member: Member, duration: MuteLength = HOUR, reason: str = "") -> Answer:
    return await _order(call, member, response_of(Action.MUTE, mute=duration), reason)


async def kick(call: Call, member: Member, reason: str = "") -> Answer:
    # Kicking someone who is banned would end their ban.
    if Right.MEMBER not in await call.context.platform.rights(call.group.chat, member.id):
        raise ObjectionError("refuse.not_here", member=neutral_mention(call.catalogue, member))
    return await _order(call, member, response_of(Action.BAN), reason, ban_seconds=0)


async def ban(
    call: Call, member: Member, duration: BanLength | None = None, reason: str = ""
) -> Answer:
    return await _order(call, member, response_of(Action.BAN), reason, ban_seconds=duration)


async def unmute(call: Call, member: Member) -> Answer:
    platform, group = call.context.platform, call.group
    restriction = await platform.restriction(group.chat, member.id)
    muted = restriction is not None
    if restriction and restriction.until == math.inf:  # which is how a ban shows, too
        muted = not await platform.is_banned(group.chat, member.id)
    async with call.effect() as store:
        await rulings.forget_mutes(store, group.id, member.id)
        lifted = await _lift(call, store, member, Kind.MUTE, in_force=muted)
    return lifted or _about(call, member, "refuse.not_muted")


async def unban(call: Call, member: Member) -> Answer:
    platform, group = call.context.platform, call.group
    banned = await platform.is_banned(group.chat, member.id)
    keeps_no_bans = Refusal.BASIC_GROUP in await platform.obstacles(group.chat)
    async with call.effect() as store:
        await rulings.forget_bans(store, group.id, member.id)
        await store.tasks.cancel(group.id, [Kind.END_BAN], member=member.id)
        lifted = await _lift(call, store, member, Kind.BAN, in_force=banned)
    key = "advice.no_bans_in_basic_group" if keeps_no_bans else "refuse.not_banned"
    return lifted or _about(call, member, key)


async def clear_strikes(call: Call, member: Member) -> Answer:
    if member.id == call.user.id:
        raise ObjectionError("refuse.own_case")
    async with call.effect() as store:
        cleared = await rulings.clear_strikes(store, call.group, member.id)
    key = "done.cleared_strikes" if cleared else "refuse.no_strikes"
    return _about(call, member, key, number=cleared)


async def _order(
    call: Call, member: Person, response: Response, note: str, ban_seconds: int | None = None
) -> Answer:
    """Sanction a member. If the order replies to their message, that is deleted too."""
    await refuse_admins(call, member)
    group, request, about = call.group, call.request, call.subject
    if about is None or about.author.id != member.id:
        about = Message(group.chat, "", "", member, request.time, "")
        if call.in_group:
            about = replace(about, channel=request.place.channel, topic=request.place.topic)
    elif Right.DELETE in call.rights:
        response = response.model_copy(update={"actions": response.actions | {Action.DELETE}})
    verdict = await call.verdict_on(about)
    async with call.effect() as store:
        case = await rulings.order(
            store,
            group,
            about,
            verdict,
            response,
            call.user,
            note=note[:_LONGEST_NOTE],
            ban_seconds=ban_seconds,
        )
    # The notice is the public answer, and comes only once the platform has done it.
    return Answer(call.post("done.ordered", number=case.number), quiet=call.in_group)


async def _lift(
    call: Call, store: Transaction, member: Person, sanction: Kind, *, in_force: bool
) -> Answer | None:
    """Lift a mute or a ban, or return None if there is none. Only one in force is announced."""
    group, place = call.group, call.request.place
    was_owed = await rulings.withdraw(store, group.id, member.id, sanction)
    if not (in_force or was_owed):
        return None
    # One that was still owed may be on its way to the platform, so it is lifted as well.
    task = Task(group.id, Kind.UNMUTE if sanction is Kind.MUTE else Kind.UNBAN, member=member.id)
    announced = in_force and call.in_group
    await store.tasks.add(
        replace(task, channel=place.channel, topic=place.topic) if announced else task
    )
    return Answer(call.post("done.releasing" if in_force else "done.withdrawn"), quiet=announced)


def _about(call: Call, member: Person, key: str, **values: int) -> Answer:
    named = neutral_mention(call.catalogue, member)
    return Answer(call.post(key, member=named, **values), fleeting=True)
