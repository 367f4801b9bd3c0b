"""Getting an answer to whoever asked, and to nobody who should not see it."""

import asyncio
import zlib
from weakref import WeakValueDictionary

from bot import clock
from bot.casework.review_chats import confidential_among
from bot.commands.call import Answer, Call
from bot.commands.routing import park
from bot.domain.places import Place
from bot.domain.tasks import Kind, Task
from bot.platforms.base import RefusedError
from bot.text.posts import Post, say

_BEING_POSTED: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def deliver(call: Call, answer: Answer) -> None:
    platform, request = call.context.platform, call.request
    rewrite = answer.replace and request.pressed
    # A platform's own private answer is preferred, but it cannot rewrite a post that others see.
    review_chat_will_do = rewrite or not platform.ephemeral

    if request.place.private:
        await platform.answer(request, answer.post, replace=rewrite)
    elif request.unseen:
        await _answer_unseen(call, answer, rewrite=rewrite)
    elif not answer.private:
        await _answer_openly(call, answer, rewrite=rewrite)
    elif review_chat_will_do and await _may_answer_in_review_chat(call, answer):
        await _answer_in_review_chat(call, answer, rewrite=rewrite)
    elif platform.ephemeral and not request.bare:  # an ordinary message has no hidden answer
        await platform.answer(request, answer.post)
    elif request.user:
        await _send_privately(call, answer)


async def _answer_unseen(call: Call, answer: Answer, *, rewrite: bool) -> None:
    """Answer in the group for the asker's eyes only, or else in their private chat."""
    try:
        await call.context.platform.answer(call.request, answer.post, replace=rewrite)
    except RefusedError:
        await _send_privately(call, answer)


async def _answer_openly(call: Call, answer: Answer, *, rewrite: bool) -> None:
    """Answer where it was asked. A quiet answer is left out if the whole group would see it."""
    platform, request = call.context.platform, call.request
    seen_by_all = request.bare or not (platform.ephemeral or request.pressed)
    if seen_by_all and answer.quiet:
        await platform.answer(request, None)
    elif seen_by_all and answer.fleeting and call.found and call.in_group:
        await _post_for_a_while(call, answer.post)
    else:
        await platform.answer(request, answer.post, replace=rewrite)


async def _post_for_a_while(call: Call, post: Post) -> None:
    """Post an answer that is removed as a notice is, unless the same one is still up there."""
    context, group, place = call.context, call.group.id, call.request.place
    name = f"tidy:{place.channel}:{place.topic}:{zlib.crc32(post.plain.encode())}"
    async with _BEING_POSTED.setdefault(name, asyncio.Lock()):
        if await call.read(lambda store: store.tasks.holds(group, name)):
            return
        # There is no id if only the asker sees it.
        if posted := await context.platform.answer(call.request, post):
            due = clock.now() + context.config.notice_lifetime
            removal = Task(
                group, Kind.TIDY, channel=place.channel, message_id=posted, once=name, due=due
            )
            await context.database.transact(lambda store: store.tasks.add(removal))


async def _may_answer_in_review_chat(call: Call, answer: Answer) -> bool:
    group, place = call.found, call.request.place
    if group is None or group.review is None or group.review.channel != place.channel:
        return False
    # A member's own business is not shown there. Only a moderator's command has rights.
    if not call.rights or await confidential_among(call.context, group, answer.cases):
        return False
    return await call.context.platform.may_review_in(group.chat, place, None)


async def _answer_in_review_chat(call: Call, answer: Answer, *, rewrite: bool) -> None:
    platform, request = call.context.platform, call.request
    if request.pressed and not rewrite:  # the answer to a press is too small for a card
        await platform.send(request.place, answer.post)
        await platform.answer(request, None)
    else:
        await platform.answer(request, answer.post, replace=rewrite)


async def _send_privately(call: Call, answer: Answer) -> None:
    """Write to the asker in private. If their chat is closed to the bot, offer a link to it."""
    platform, request = call.context.platform, call.request
    try:
        await platform.send(Place(call.user.id, private=True), answer.post)
        said = call.post("answer.sent_privately")
    except RefusedError:
        said = call.post("answer.open_chat")
        if call.found and not (answer.quiet or request.pressed):
            link = await park(call, call.catalogue("button.open"), call.found, in_private=True)
            said = Post(say(call.catalogue, "answer.in_private"), ((link,),))
    await platform.answer(request, None if answer.quiet else said)
