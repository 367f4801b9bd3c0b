"""/protect: for a time, any abuse of one member is acted on at once."""

from dataclasses import replace
from typing import Annotated

from bot import clock
from bot.commands.arguments import DurationType, Leftover, Member
from bot.commands.call import Answer, Call, ObjectionError
from bot.text.posts import quoted_name
from policies.durations import DAY

MOST_PROTECTED = 100
_LENGTH = DurationType(28 * DAY, may_be_off=True)


async def protect(
    call: Call, member: Member, duration: Annotated[int, _LENGTH] = 7 * DAY, unread: Leftover = ""
) -> Answer:
    """The answer is private, since telling the group would single the member out."""
    if unread:
        raise _LENGTH.objection(call)
    now = clock.now()
    async with call.effect() as store:
        group = await store.groups.get(call.group.id)
        protected = group.protected_at(now)
        protected.pop(member.id, None)
        if duration and len(protected) >= MOST_PROTECTED:
            raise ObjectionError("protection.too_many", number=MOST_PROTECTED)
        if duration:
            protected[member.id] = now + duration
        await store.groups.save(replace(group, protected=protected))
    if duration:
        length = call.catalogue.duration(duration)
        post = call.post("protection.started", name=quoted_name(member), length=length)
    else:
        post = call.post("protection.ended", name=quoted_name(member))
    return Answer(post, private=True, quiet=True)
