"""/del and /purge."""

from dataclasses import replace
from typing import Annotated

from bot import clock
from bot.casework import rulings
from bot.commands.arguments import DurationType, Member
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.moderation import is_admin, refuse_admins
from bot.domain.tasks import Kind, Task
from bot.text.posts import Post, Text, lines, say
from policies.decision import Action
from policies.durations import DAY
from policies.message import Message

_DELETION = rulings.response_of(Action.DELETE)


async def delete(call: Call) -> Answer:
    """Delete the message replied to. If a member wrote it, open a case with no strike."""
    group, message = call.group, call.subject
    if message is None:
        raise ObjectionError(f"refuse.which_message.{group.platform}")
    by_admin = message.exempt or await is_admin(call, message.author)
    verdict = await call.verdict_on(message)
    async with call.effect() as store:
        if by_admin:
            await store.tasks.add(_deletion(call, message.channel, message.id))
        else:
            await rulings.order(store, group, message, verdict, _DELETION, call.user)
        await store.tasks.add(*_deletion_of_command(call))
    return Answer(call.post("done.deleting", number=1), quiet=call.in_group)


async def purge(
    call: Call, member: Member, duration: Annotated[int, DurationType(DAY)] = DAY
) -> Answer:
    """Delete the messages that the bot has lately seen from a member, in every channel."""
    group, subject = call.group, call.subject
    await refuse_admins(call, member)
    recent = call.context.recent.by_member(group.chat, member.id, clock.now() - duration)
    if subject and subject.author.id == member.id:
        about = subject
    elif recent:
        about = Message(group.chat, *recent[-1], member, call.request.time, "")
    else:
        raise ObjectionError("refuse.nothing_to_purge")
    others = [address for address in recent if address != (about.channel, about.id)]
    verdict = await call.verdict_on(about)
    async with call.effect() as store:
        case = await rulings.order(store, group, about, verdict, _DELETION, call.user)
        await rulings.uphold_waiting(store, group, [each.key for each in others], call.user)
        await store.tasks.add(
            *(replace(_deletion(call, *address), case=case.number) for address in others),
            *_deletion_of_command(call),
        )
    deleting = say(call.catalogue, "done.deleting", number=1 + len(others))
    return Answer(Post(lines(deleting, _shortfall(call, duration))), fleeting=True)


def _shortfall(call: Call, duration: int) -> Text | None:
    """Say so if the bot does not remember all of the period, as after a restart."""
    now = clock.now()
    known_for = now - (call.context.recent.known_since(call.group.chat) or now)
    if known_for >= duration:
        return None
    return say(call.catalogue, "done.purged_in_part", length=call.catalogue.duration(known_for))


def _deletion(call: Call, channel: str, message_id: str) -> Task:
    return Task(call.group.id, Kind.DELETE, channel=channel, message_id=message_id)


def _deletion_of_command(call: Call) -> list[Task]:
    """Delete a typed command too, since it replies to a message that is about to go."""
    request = call.request
    if not (call.in_group and request.message_id) or request.pressed or request.unseen:
        return []
    return [replace(_deletion(call, request.place.channel, request.message_id), kind=Kind.TIDY)]
