"""/status and /alerts: whether the bot can work, and where it calls for help."""

from typing import Literal

from bot.casework.concerns import resend_concerns
from bot.casework.lookups import load_queue
from bot.casework.review_chats import usable_review_chat
from bot.commands.call import Answer, Call
from bot.commands.review_chat import guests_lines
from bot.domain.places import Place
from bot.platforms.base import MODERATING, STAFF, RefusedError
from bot.text.posts import Post, Text, lines, say
from bot.views import notices, queues, setup
from bot.views.cards import heading

Switch = Literal["on", "off"]


async def status(call: Call) -> Answer:
    group, catalogue = call.group, call.catalogue
    missing = MODERATING - await call.context.platform.own_rights(group.chat)
    obstacles = await call.context.platform.obstacles(group.chat)
    queue = await call.read(lambda store: load_queue(store, group, queues.LISTED))
    text = lines(
        setup.state(group),
        notices.shortcomings(group, missing, obstacles) or say(catalogue, "intro.ready"),
        await _where_alerts_go(call),
        *guests_lines(call),
        say(catalogue, "queue.count", number=queue.count),
    )
    return Answer(Post(text, ((notices.alerts_button(group),),)))


async def alerts(call: Call, action: Switch = "on") -> Answer:
    group, admin = call.group, call.user.id
    if action == "off":
        async with call.effect() as store:
            await store.subscribers.remove(group.id, admin)
        return Answer(call.post("alerts.off"))
    welcome = Post(lines(heading(group), say(call.catalogue, "alerts.on")))
    if not call.request.place.private:
        try:  # only a message that arrives proves that alerts will
            await call.context.platform.send(Place(admin, private=True), welcome)
        except RefusedError:
            closed = say(call.catalogue, f"alerts.closed.{group.platform}")
            return Answer(Post(closed, ((notices.alerts_button(group),),)))
    async with call.effect() as store:
        await store.subscribers.add(group.id, admin)
        await resend_concerns(store, group.id)
    return Answer(welcome if call.request.place.private else call.post("answer.sent_privately"))


async def _where_alerts_go(call: Call) -> Text:
    group, platform = call.group, call.context.platform
    if await usable_review_chat(call.context, group):
        return say(call.catalogue, "alerts.to_review_chat")
    subscribers = await call.read(lambda store: store.subscribers.of_group(group.id))
    admins = [each for each in subscribers if await platform.rights(group.chat, each) & STAFF]
    return say(
        call.catalogue, "alerts.to_admins" if admins else "alerts.to_group", count=len(admins)
    )
