"""Telegram as a `Platform`."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import ChatMember, ChatPermissions
from telegram.error import ChatMigrated

from bot import clock
from bot.config import TelegramConfig
from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.pacing.rate_limit import RateLimit
from bot.platforms.base import (
    MenuEntry,
    RefusedError,
    Restriction,
    Right,
    WordFilter,
)
from bot.platforms.events import Intake
from bot.platforms.telegram import content, menu, receiving, webhook
from bot.platforms.telegram.answers import Answers
from bot.platforms.telegram.chats import SUPERGROUP, Chats, discussion_in
from bot.platforms.telegram.client import create_bot, sign_in, translated
from bot.platforms.telegram.edits import Edits
from bot.platforms.telegram.links import LinkedMessages
from bot.platforms.telegram.members import find_member, may_comment, restriction_of, rights_of
from bot.platforms.telegram.posting import TelegramPoster
from bot.platforms.telegram.recent import Recent
from bot.platforms.telegram.updates import MESSAGE_LINK, Translator
from bot.text.posts import Post
from policies.message import Message, Person

log = logging.getLogger(__name__)

# Telegram takes an end under 30 seconds away, when the call arrives, to mean for ever.
SHORTEST_MUTE = 45
POSTS_A_SECOND = 25
_GONE = (Refusal.UNREACHABLE, Refusal.NOT_A_MEMBER)


class TelegramPlatform:
    """Implements `Platform` with the Bot API."""

    name = "telegram"
    filters_words = False
    pace = 1.0
    pings_show_names = False
    ephemeral = False
    duties = (name,)

    def __init__(self, config: TelegramConfig) -> None:
        self._config = config
        self._bot = create_bot(config)
        self._recent = Recent()
        self._signed_in = asyncio.Event()
        self._chats = Chats()
        self._poster = TelegramPoster(self._bot, self._chats, RateLimit(1 / POSTS_A_SECOND))
        self._answers = Answers(self._bot, self._poster)
        self._linked = LinkedMessages(self._bot, self._recent)
        self._contact = receiving.Contact()

    @property
    def listening(self) -> bool:
        return self._contact.sound

    async def sign_in(self) -> None:
        await self._bot.request.initialize()  # again, if it was closed
        await sign_in(self._bot)
        self._signed_in.set()

    async def run(self, intake: Intake, entries: Sequence[MenuEntry], /) -> None:
        await self.sign_in()
        log.info("Telegram: signed in as @%s", self._bot.username)
        self._answers.personal_commands = {each.name for each in entries if each.right is None}
        edits = Edits(self._recent, await intake.positions())
        commands = [each.name for each in entries]
        translator = Translator(self._bot.username, commands, self._recent, self._chats, edits)

        async def deliver(updates: list[content.Raw]) -> None:
            events = translator.events(updates)
            await intake.receive(events, edits.take_positions(clock.now()))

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

    def is_alias(self, user: str) -> bool:
        return user.startswith("-")

    async def locate(self, address: str) -> tuple[str, Place]:
        with translated():
            chat = str((await self._bot.get_chat(address)).id)
        return chat, Place(chat)

    async def present_id(self, chat: str) -> str | None:
        try:
            with translated():
                try:
                    own = await self._bot.get_chat_member(int(chat), self._bot.id)
                except ChatMigrated as moved:
                    return str(moved.new_chat_id)
        except RefusedError as error:
            return None if error.refusal in _GONE else chat
        return chat if Right.MEMBER in rights_of(own) else None

    def may_migrate(self, chat: str) -> bool:
        return not chat.startswith(SUPERGROUP)

    async def rights(self, chat: str, user: str) -> frozenset[Right]:
        member = await find_member(self._bot, chat, user)
        held = rights_of(member)
        if member and not held and may_comment(member, await discussion_in(self._bot, chat)):
            return frozenset({Right.MEMBER})
        return held

    async def name_of(self, chat: str, user: str) -> str:
        member = await find_member(self._bot, chat, user)
        return member.user.full_name if member else ""

    async def own_rights(self, chat: str) -> frozenset[Right]:
        return rights_of(await find_member(self._bot, chat, str(self._bot.id)))

    async def obstacles(self, chat: str) -> list[Refusal]:
        return [] if chat.startswith(SUPERGROUP) else [Refusal.BASIC_GROUP]

    async def admins(self, chat: str) -> list[Person]:
        with translated():
            admins = await self._bot.get_chat_administrators(int(chat))
        # Mentioning an anonymous admin would unmask them, and their posts are exempt anyway.
        people = [
            content.person(admin.user.to_dict())
            for admin in admins
            if not admin.user.is_bot and not getattr(admin, "is_anonymous", False)
        ]
        discussion = await discussion_in(self._bot, chat)
        return [*people, Person(discussion.channel)] if discussion else people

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

    async def can_read(self, chat: str, place: Place, user: str) -> bool:
        return Right.MEMBER in rights_of(await find_member(self._bot, place.channel, user))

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
        user_id, chat_id = (None, int(user)) if self.is_alias(user) else (int(user), None)
        with translated("not found"):
            await self._bot.delete_message_reaction(int(channel), int(message_id), user_id, chat_id)

    async def restriction(self, chat: str, user: str) -> Restriction | None:
        return restriction_of(await find_member(self._bot, chat, user))

    async def mute(self, chat: str, user: str, until: float, reason: str) -> float:
        if self.is_alias(user):
            raise RefusedError(Refusal.NOT_A_MEMBER)
        end = int(max(until, clock.now() + SHORTEST_MUTE))
        with translated():
            await self._bot.restrict_chat_member(
                int(chat), int(user), ChatPermissions.no_permissions(), until_date=end
            )
        return end

    async def unmute(self, chat: str, user: str, reason: str) -> None:
        member = await find_member(self._bot, chat, user)
        if member and member.status == ChatMember.RESTRICTED:
            with translated():
                await self._bot.restrict_chat_member(
                    int(chat), int(user), ChatPermissions.all_permissions()
                )

    async def ban(self, chat: str, user: str, reason: str) -> None:
        with translated():
            if self.is_alias(user):
                await self._bot.ban_chat_sender_chat(int(chat), int(user))
            else:
                await self._bot.ban_chat_member(int(chat), int(user))

    async def is_banned(self, chat: str, user: str) -> bool:
        if self.is_alias(user):  # Telegram does not list these
            return True
        if not chat.startswith(SUPERGROUP):  # a basic group only removes, and keeps no bans
            return False
        member = await find_member(self._bot, chat, user)
        return member is not None and member.status == ChatMember.BANNED

    async def unban(self, chat: str, user: str, reason: str) -> None:
        with translated():
            if self.is_alias(user):
                await self._bot.unban_chat_sender_chat(int(chat), int(user))
            else:
                await self._bot.unban_chat_member(int(chat), int(user), only_if_banned=True)

    async def set_word_filter(self, chat: str, wanted: WordFilter | None) -> None:
        raise RefusedError(Refusal.OTHER)

    async def send(self, place: Place, post: Post) -> str:
        return str((await self._poster.send(place, post)).message_id)

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        await self._poster.edit(place, message_id, post)

    async def answer(self, request: Request, post: Post | None, *, replace: bool = False) -> str:
        return await self._answers.give(request, post, replace=replace)

    async def reported(self, request: Request) -> Message | None:
        link = MESSAGE_LINK.search(request.line)
        if request.subject or link is None or request.user is None:
            return request.subject
        return await self._linked.find(link, int(request.user.id), request.time)

    async def download(self, attachment: str, limit: int) -> bytes:
        with translated():
            file = await self._bot.get_file(attachment)
            return bytes((await file.download_as_bytearray())[:limit])  # at most 20 MB

    def link(self, chat: str, channel: str, message_id: str) -> str | None:
        if channel != chat or not chat.startswith(SUPERGROUP):
            return None
        return f"https://t.me/c/{chat.removeprefix(SUPERGROUP)}/{message_id}"
