"""Answering commands and presses, for the asker's eyes only where Telegram can do that.

A server older than Bot API 10.2 ignores the request for an ephemeral message, and posts it for
all to see. So private words are never sent as one: they are edited into one that has proved to be.
"""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from telegram import Bot
from telegram.constants import CallbackQueryLimit
from telegram.error import EndPointNotFound

from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.telegram.client import translated
from bot.platforms.telegram.posting import TelegramPoster
from bot.platforms.telegram.updates import PRESS
from bot.text.posts import Post, shorten
from policies.durations import HOUR

PLACEHOLDER = Post(("…",))
TOAST_LENGTH = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH - 20  # an emoji counts twice
PROBE_AGAIN_AFTER = HOUR


class Answers:
    """Picks among an edit, a post, an ephemeral message and the pop-up that answers a press."""

    def __init__(self, bot: Bot, poster: TelegramPoster) -> None:
        self.personal_commands: Collection[str] = ()  # whose answers concern the asker alone
        self._bot, self._poster = bot, poster
        self._next_probe = 0.0

    async def give(self, request: Request, post: Post | None, *, replace: bool) -> str:
        toast, posted = None, ""
        if post and request.unseen:
            await self._whisper(request, post, replace=replace)
        elif post and replace and not post.file:
            await self._poster.edit(request.place, request.message_id, post)
        elif post and request.pressed and not request.place.private:
            toast = shorten(post.plain, TOAST_LENGTH)
        elif post:
            posted = await self._reply(request, post)
        if request.pressed:
            try:
                await self._acknowledge(request, toast)
            except TransientError:
                if toast or not post:  # otherwise a retry would post the answer again
                    raise
        return posted

    async def _reply(self, request: Request, post: Post) -> str:
        """Post an answer that anyone may see, though a personal one is better not seen."""
        is_personal = request.chat and request.command in self.personal_commands
        if is_personal and request.user and request.user.id.isdecimal() and not post.file:
            with suppress(RefusedError):  # only a bot that is an admin may write unasked
                sent = await self._poster.send(request.place, post, **_for_asker(request))
                return str(sent.message_id or "")
        return str((await self._poster.send(request.place, post)).message_id)

    async def _whisper(self, request: Request, post: Post, *, replace: bool) -> None:
        """Show the asker something private, or raise RefusedError."""
        if post.file or request.user is None:
            raise RefusedError(Refusal.UNREACHABLE)
        message = int(request.message_id) if replace else await self._open_ephemeral(request)
        address = {
            "chat_id": int(request.place.channel),
            "receiver_user_id": int(request.user.id),
            "ephemeral_message_id": message,
        }
        with translated("message is not modified"):
            try:
                await self._bot.do_api_request(
                    "editEphemeralMessageText", address | self._poster.body(post)
                )
            except EndPointNotFound:
                raise RefusedError(Refusal.UNREACHABLE) from None

    async def _open_ephemeral(self, request: Request) -> int:
        """Send harmless text, and return its id if it did come out as an ephemeral message."""
        if time.monotonic() >= self._next_probe:
            sent = await self._poster.send(request.place, PLACEHOLDER, **_for_asker(request))
            if "ephemeral_message_id" in sent.api_kwargs:
                return int(sent.api_kwargs["ephemeral_message_id"])
            self._next_probe = time.monotonic() + PROBE_AGAIN_AFTER
            with translated():
                await sent.delete()
        raise RefusedError(Refusal.UNREACHABLE)

    async def _acknowledge(self, request: Request, toast: str | None) -> None:
        press = request.id.removeprefix(PRESS)
        with translated("query is too old"):
            await self._bot.answer_callback_query(press, toast, show_alert=bool(toast))


def _for_asker(request: Request) -> dict[str, Any]:
    """Ask for an ephemeral message in the terms of both Bot API 10.2 and 10.3."""
    assert request.user
    receiver: dict[str, Any] = {"receiver_user_id": int(request.user.id)}
    if request.pressed:
        receiver["callback_query_id"] = request.id.removeprefix(PRESS)
    parameters = receiver | {"ephemeral_message_parameters": receiver}
    if request.unseen and not request.pressed:
        parameters["reply_parameters"] = {"ephemeral_message_id": int(request.message_id)}
    return parameters
