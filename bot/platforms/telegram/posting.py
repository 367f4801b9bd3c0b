"""Sending and editing the bot's posts: in a chat, a forum's topic or a channel's comments."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import telegram
from telegram import Bot, LinkPreviewOptions, ReplyParameters
from telegram.constants import ParseMode

from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.pacing.rate_limit import RateLimit
from bot.platforms.base import RefusedError
from bot.platforms.telegram import rendering
from bot.platforms.telegram.chats import COMMENTS, Chats, discussion_in
from bot.platforms.telegram.client import translated
from bot.text.posts import Post

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class TelegramPoster:
    """Keeps to Telegram's overall rate, and finds an open topic when General is closed."""

    def __init__(self, bot: Bot, chats: Chats, pace: RateLimit) -> None:
        self._bot, self._chats, self._pace = bot, chats, pace

    async def send(self, place: Place, post: Post, **extra: Any) -> telegram.Message:
        """`extra` holds parameters that are newer than the library."""
        try:
            return await self._send(place, post, extra)
        except RefusedError as error:
            if error.refusal is not Refusal.CLOSED_TOPIC or place.topic:
                raise
        for topic in self._chats.active_topics(place.channel):
            with suppress(RefusedError):
                return await self._send(Place(place.channel, topic), post, extra)
        self._chats.forget(place.channel)  # so that the core tries again at the next message
        raise RefusedError(Refusal.CLOSED_TOPIC)

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        with translated("message is not modified"):
            await self._bot.edit_message_text(
                chat_id=int(place.channel), message_id=int(message_id), **self.body(post)
            )

    def body(self, post: Post) -> dict[str, Any]:
        return {
            "text": rendering.html(post),
            "parse_mode": ParseMode.HTML,
            "reply_markup": rendering.keyboard(post, self._bot.username),
            "link_preview_options": _NO_PREVIEW,
        }

    async def _send(self, place: Place, post: Post, extra: dict[str, Any]) -> telegram.Message:
        chat, thread = int(place.channel), await self._thread(place)
        await self._wait_for_turn()
        with translated():
            sent = await self._bot.send_message(
                chat,
                **self.body(post),
                **thread,
                disable_notification=post.silent or None,
                api_kwargs=extra,
            )
            if file := post.file:
                await self._bot.send_document(chat, file.content, filename=file.name, **thread)
        return sent

    async def _thread(self, place: Place) -> dict[str, Any]:
        """A topic is named by its id, but the only way into a post's comments is to reply to it."""
        if not place.topic.startswith(COMMENTS):
            return {"message_thread_id": int(place.topic)} if place.topic else {}
        if await discussion_in(self._bot, place.channel) is None:
            return {}
        post = int(place.topic.removeprefix(COMMENTS))
        return {"reply_parameters": ReplyParameters(post, allow_sending_without_reply=True)}

    async def _wait_for_turn(self) -> None:
        now = time.monotonic()
        wait = self._pace.wait(None, now)
        self._pace.spend(None, now)
        await asyncio.sleep(wait)
