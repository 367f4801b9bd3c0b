"""/warn, /mute, /ban and their opposites."""

from dataclasses import replace
from typing import Annotated

from bot.casework import rulings
from bot.commands.arguments import DurationType, Member
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.tasks import Kind, Task
from bot.platforms.base import STAFF
from policies.decision import Action
from policies.durations import HOUR, split_duration
from policies.message import Message, Person
from policies.schema import LONGEST_MUTE, Response

_LONGEST_NOTE = 500

MuteLength = Annotated[int, DurationType(LONGEST_MUTE)]


def response_of(*actions: Action, mute: int = HOUR, strike: bool = False) -> Response:
    return Response.model_construct(actions=frozenset(actions), mute=mute, strike=strike)


async def is_admin(call: Call, member: Person) -> bool:
    return bool(await call.context.platform.rights(call.group.chat, member.id) & STAFF)


async def refuse_admins(call: Call, member: Person) -> None:
    if await is_admin(call, member):
        raise ObjectionError("refuse.admin")


async def warn(call: Call, member: Member, reason: str = "") -> Answer:
    return await _order(call, member, response_of(Action.WARN, strike=True), reason)


async def mute(call: Call, member: Member, duration: MuteLength = HOUR, reason: str = "") -> Answer:
    return await _order(call, member, response_of(Action.MUTE, mute=duration), reason)


async def ban(call: Call, member: Member, reason: str = "") -> Answer:
    length, rest = split_duration(reason)
    if length and not rest:  # other bots ban for a time, and this must not pass for that
        raise ObjectionError("refuse.timed_ban")
    return await _order(call, member, response_of(Action.BAN), reason)


async def unmute(call: Call, member: Member) -> Answer:
    return await _release(call, member, Kind.MUTE, Kind.UNMUTE)


async def unban(call: Call, member: Member) -> Answer:
    return await _release(call, member, Kind.BAN, Kind.UNBAN)


async def _order(call: Call, member: Person, response: Response, note: str) -> Answer:
    group, request = call.group, call.request
    about = call.subject
    if member.id == group.chat or (about and about.author == member and about.exempt):
        raise ObjectionError("refuse.admin")
    await refuse_admins(call, member)
    if about is None or about.author.id != member.id:
        about = Message(group.chat, "", "", member, request.time, "")
        if call.in_group:
            about = replace(about, channel=request.place.channel, topic=request.place.topic)
    async with call.effect() as store:
        case = await rulings.order(
            store, group, about, response, call.user.id, note[:_LONGEST_NOTE]
        )
    # The notice is the public answer, and comes only once the platform has done it.
    return Answer(call.post("done.ordered", number=case.number), quiet=call.in_group)


async def _release(call: Call, member: Person, owed: Kind, undoing: Kind) -> Answer:
    group, place = call.group, call.request.place
    task = Task(group.id, undoing, member=member.id)
    if call.in_group:
        task = replace(task, channel=place.channel, topic=place.topic)
    async with call.effect() as store:
        await rulings.withdraw(store, group.id, member.id, owed)
        forget = rulings.forget_mutes if owed is Kind.MUTE else rulings.forget_bans
        await forget(store, group.id, member.id)
        await store.tasks.add(task)
    return Answer(call.post("done.releasing"), quiet=call.in_group)
