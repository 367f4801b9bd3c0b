"""Getting an answer to whoever asked, and to nobody who should not see it."""

from bot.commands.call import Answer, Call
from bot.commands.routing import park
from bot.domain.places import Place
from bot.platforms.base import RefusedError
from bot.text.posts import Post, say


async def deliver(call: Call, answer: Answer) -> None:
    platform, request = call.context.platform, call.request
    replace = answer.replace and request.pressed
    if request.place.private or request.unseen:
        await platform.answer(request, answer.post, replace=replace)
    elif not answer.private:
        silent = answer.quiet and (request.bare or not (platform.ephemeral or request.pressed))
        await platform.answer(request, None if silent else answer.post, replace=replace)
    elif await _in_review_chat(call) and (replace or not platform.ephemeral):
        if request.pressed and not replace:
            await platform.send(request.place, answer.post)
            await platform.answer(request, None)
        else:
            await platform.answer(request, answer.post, replace=replace)
    elif platform.ephemeral:
        await platform.answer(request, answer.post)
    elif request.user:
        await _send_privately(call, answer)


async def _in_review_chat(call: Call) -> bool:
    group, place = call.found, call.request.place
    if group is None or group.review is None or group.review.channel != place.channel:
        return False
    # Not everyone who can read a review chat moderates, and their own affairs stay their own.
    return bool(call.rights) and await call.context.platform.may_review_in(group.chat, place, None)


async def _send_privately(call: Call, answer: Answer) -> None:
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
