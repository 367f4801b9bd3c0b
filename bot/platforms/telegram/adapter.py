"""Telegram as a `Platform`."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from telegram import ChatMember, ChatPermissions, LinkPreviewOptions
from telegram.constants import CallbackQueryLimit, ParseMode

from bot import clock
from bot.config import TelegramConfig
from bot.domain.places import Place
from bot.domain.rate_limit import RateLimit
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.platforms.base import (
    MenuEntry,
    RefusedError,
    Restriction,
    Right,
    TransientError,
    WordFilter,
)
from bot.platforms.events import Intake
from bot.platforms.telegram import content, menu, receiving, rendering, webhook
from bot.platforms.telegram.client import create_bot, sign_in, translated
from bot.platforms.telegram.members import restriction_of, rights_of
from bot.platforms.telegram.recent import Recent
from bot.platforms.telegram.updates import MESSAGE_LINK, PRESS, Translator, reported_message
from bot.text.posts import Post, shorten
from policies.message import Message, Person

log = logging.getLogger(__name__)

# Telegram takes an end under 30 seconds away, when the call arrives, to mean for ever.
SHORTEST_MUTE = 45
POSTS_A_SECOND = 25
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_SUPERGROUP = "-100"


class TelegramPlatform:
    """Translates, and decides nothing."""

    name = "telegram"
    filters_words = False
    pace = 1.0
    ephemeral = False
    duties = (name,)

    def __init__(self, config: TelegramConfig) -> None:
        self._config = config
        self._bot = create_bot(config)
        self._recent = Recent()
        self._signed_in = asyncio.Event()
        self._post_limit = RateLimit(1 / POSTS_A_SECOND)
        self._contact = receiving.Contact()

    @property
    def listening(self) -> bool:
        return self._contact.sound

    async def run(self, intake: Intake, entries: Sequence[MenuEntry], /) -> None:
        await self._bot.request.initialize()  # again, if it was closed
        await sign_in(self._bot)
        self._signed_in.set()
        log.info("Telegram: signed in as @%s", self._bot.username)
        translator = Translator(self._bot.username, [each.name for each in entries], self._recent)

        async def deliver(updates: list[content.Raw]) -> None:
            await intake.receive(translator.events(updates))

        registering = asyncio.create_task(menu.register(self._bot, entries))
        try:
            if self._config.webhook_url:
                await webhook.listen(self._bot, self._config, deliver, self._contact)
            else:
                await receiving.poll(self._bot, deliver, self._contact)
        finally:
            registering.cancel()

    async def ready(self) -> None:
        await self._signed_in.wait()

    async def close(self) -> None:
        self._signed_in.clear()
        await self._bot.request.shutdown()

    def serves(self, chat: str) -> bool:
        return True

    async def rights(self, chat: str, user: str) -> frozenset[Right]:
        return rights_of(await self._member(chat, user))

    async def own_rights(self, chat: str) -> frozenset[Right]:
        return await self.rights(chat, str(self._bot.id))

    async def admins(self, chat: str) -> list[Person]:
        with translated():
            admins = await self._bot.get_chat_administrators(int(chat))
        # Mentioning an anonymous admin would unmask them, and their posts are exempt anyway.
        return [
            content.person(admin.user.to_dict())
            for admin in admins
            if not admin.user.is_bot and not getattr(admin, "is_anonymous", False)
        ]

    async def may_review_in(self, chat: str, place: Place, user: str | None) -> bool:
        if place.channel == chat:
            return False
        try:
            with translated():
                room = await self._bot.get_chat(int(place.channel))
        except RefusedError:
            return False
        if room.username or room.linked_chat_id:
            return False
        return user is None or Right.MANAGE in await self.rights(place.channel, user)

    async def delete(self, channel: str, message_ids: Sequence[str]) -> None:
        chat, ids = int(channel), [int(each) for each in message_ids]
        try:
            with translated("message to delete not found"):
                if len(ids) == 1:
                    await self._bot.delete_message(chat, ids[0])
                else:
                    await self._bot.delete_messages(chat, ids)
        except RefusedError as error:
            # Telegram says the same of a missing right as of a message that is too old.
            if error.refusal is Refusal.OTHER and Right.DELETE not in await self.own_rights(
                channel
            ):
                raise RefusedError(Refusal.NO_RIGHT) from None
            raise

    async def remove_reaction(self, channel: str, message_id: str, user: str, emoji: str) -> None:
        """Telegram cannot pick out one emoji, and takes all of the member's off the message."""
        user_id, chat_id = (None, int(user)) if _is_channel(user) else (int(user), None)
        with translated("not found"):
            await self._bot.delete_message_reaction(int(channel), int(message_id), user_id, chat_id)

    async def restriction(self, chat: str, user: str) -> Restriction | None:
        return restriction_of(await self._member(chat, user))

    async def mute(self, chat: str, user: str, until: float, reason: str) -> float:
        if _is_channel(user):
            raise RefusedError(Refusal.NOT_A_MEMBER)
        end = int(max(until, clock.now() + SHORTEST_MUTE))
        with translated():
            await self._bot.restrict_chat_member(
                int(chat), int(user), ChatPermissions.no_permissions(), until_date=end
            )
        return end

    async def unmute(self, chat: str, user: str, reason: str) -> None:
        member = await self._member(chat, user)
        if member and member.status == ChatMember.RESTRICTED:
            with translated():
                await self._bot.restrict_chat_member(
                    int(chat), int(user), ChatPermissions.all_permissions()
                )

    async def ban(self, chat: str, user: str, reason: str) -> None:
        with translated():
            if _is_channel(user):
                await self._bot.ban_chat_sender_chat(int(chat), int(user))
            else:
                await self._bot.ban_chat_member(int(chat), int(user))

    async def is_banned(self, chat: str, user: str) -> bool:
        if _is_channel(user):  # Telegram does not list these
            return True
        if not chat.startswith(_SUPERGROUP):  # a basic group only removes, and keeps no bans
            return False
        member = await self._member(chat, user)
        return member is not None and member.status == ChatMember.BANNED

    async def unban(self, chat: str, user: str, reason: str) -> None:
        with translated():
            if _is_channel(user):
                await self._bot.unban_chat_sender_chat(int(chat), int(user))
            else:
                await self._bot.unban_chat_member(int(chat), int(user), only_if_banned=True)

    async def set_word_filter(self, chat: str, wanted: WordFilter | None) -> None:
        raise RefusedError(Refusal.OTHER)

    async def send(self, place: Place, post: Post) -> str:
        await self._wait_to_post()
        chat, topic = int(place.channel), int(place.topic) if place.topic else None
        with translated():
            sent = await self._bot.send_message(
                chat,
                rendering.html(post),
                parse_mode=ParseMode.HTML,
                message_thread_id=topic,
                disable_notification=post.silent or None,
                reply_markup=rendering.keyboard(post, self._bot.username),
                link_preview_options=_NO_PREVIEW,
            )
            if post.file:
                await self._bot.send_document(
                    chat, post.file.content, filename=post.file.name, message_thread_id=topic
                )
        return str(sent.message_id)

    async def answer(self, request: Request, post: Post | None, *, replace: bool = False) -> None:
        toast = None
        if post and replace and not post.file:
            with translated("message is not modified"):
                await self._bot.edit_message_text(
                    rendering.html(post),
                    int(request.place.channel),
                    int(request.message_id),
                    parse_mode=ParseMode.HTML,
                    reply_markup=rendering.keyboard(post, self._bot.username),
                    link_preview_options=_NO_PREVIEW,
                )
        elif post and (request.place.private or not request.pressed):
            await self.send(request.place, post)
        elif post:
            toast = shorten(post.plain, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH - 20)
        if request.pressed:
            try:
                with translated("query is too old"):
                    await self._bot.answer_callback_query(
                        request.id.removeprefix(PRESS), toast, show_alert=bool(toast)
                    )
            except TransientError:
                if toast or not post:  # otherwise a retry would post the answer again
                    raise

    async def reported(self, request: Request) -> Message | None:
        link = MESSAGE_LINK.search(request.line)
        if request.subject or link is None or request.user is None:
            return request.subject
        with suppress(RefusedError), translated():
            address = int(_SUPERGROUP + link["id"]) if link["id"] else f"@{link['name']}"
            chat = address if isinstance(address, int) else (await self._bot.get_chat(address)).id
            if Right.MEMBER in await self.rights(str(chat), request.user.id):
                return await self._fetch(chat, int(link["message"]), int(request.user.id))
        return None

    async def download(self, attachment: str, limit: int) -> bytes:
        with translated():
            file = await self._bot.get_file(attachment)
            return bytes((await file.download_as_bytearray())[:limit])  # at most 20 MB

    def link(self, chat: str, channel: str, message_id: str) -> str | None:
        if channel != chat or not chat.startswith(_SUPERGROUP):
            return None
        return f"https://t.me/c/{chat.removeprefix(_SUPERGROUP)}/{message_id}"

    async def _member(self, chat: str, user: str) -> ChatMember | None:
        if not user.isdecimal():
            return None
        try:
            with translated():
                return await self._bot.get_chat_member(int(chat), int(user))
        except RefusedError as error:
            if error.refusal is Refusal.NO_RIGHT:
                raise
            return None

    async def _fetch(self, chat: int, message: int, reader: int) -> Message | None:
        """A bot can read a message by its id only by forwarding it, here to its reporter."""
        author = self._recent.author_of(chat, message)
        try:
            with translated():
                copy = await self._bot.forward_message(
                    reader, chat, message, disable_notification=True
                )
        except RefusedError:  # the group forbids forwarding, or the message is gone
            known = Message(
                str(chat), str(chat), str(message), Person(str(author)), clock.now(), ""
            )
            return known if author else None
        forward = copy.to_dict()
        origin = forward["forward_origin"]
        author = author or (origin.get("sender_user") or origin.get("sender_chat") or {}).get("id")
        return reported_message(forward, chat, message, author) if author else None

    async def _wait_to_post(self) -> None:
        now = time.monotonic()
        wait = self._post_limit.wait(self.name, now)
        self._post_limit.spend(self.name, now)
        await asyncio.sleep(wait)


def _is_channel(user: str) -> bool:
    return user.startswith("-")
