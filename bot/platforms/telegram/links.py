"""Finding a reported message by its link, for someone who could have read it themselves."""

import re
from contextlib import suppress

from telegram import Bot

from bot.platforms.base import RefusedError, Right
from bot.platforms.telegram.chats import SUPERGROUP, discussion_in
from bot.platforms.telegram.client import translated
from bot.platforms.telegram.members import find_member, may_comment, rights_of
from bot.platforms.telegram.recent import Recent
from bot.platforms.telegram.updates import reported_message
from policies.message import Message, Person


class LinkedMessages:
    """A bot can read a message by its id only by forwarding it, here to its reporter."""

    def __init__(self, bot: Bot, recent: Recent) -> None:
        self._bot, self._recent = bot, recent

    async def find(self, link: re.Match[str], reader: int, now: float) -> Message | None:
        with suppress(RefusedError), translated():
            chat, message = await self._resolve(link)
            if chat and await self._may_read(chat, reader):
                return await self._fetch(chat, message, reader, now)
        return None

    async def _resolve(self, link: re.Match[str]) -> tuple[int | None, int]:
        """A comment's link names the channel and its post, but the comment is in the group."""
        address = int(SUPERGROUP + link["id"]) if link["id"] else f"@{link['name']}"
        if link["comment"]:
            return (await self._bot.get_chat(address)).linked_chat_id, int(link["comment"])
        chat = address if isinstance(address, int) else (await self._bot.get_chat(address)).id
        return chat, int(link["message"])

    async def _may_read(self, chat: int, reader: int) -> bool:
        member = await find_member(self._bot, str(chat), str(reader))
        if Right.MEMBER in rights_of(member):
            return True
        discussion = await discussion_in(self._bot, str(chat))
        if discussion is None or not may_comment(member, discussion):
            return False
        # A private channel's comments are open only to its subscribers, whom a bot cannot list.
        if self._recent.has_written(chat, reader):
            return True
        return bool((await self._bot.get_chat(int(discussion.channel))).username)

    async def _fetch(self, chat: int, message: int, reader: int, now: float) -> Message | None:
        author = self._recent.author_of(chat, message)
        try:
            with translated():
                copy = await self._bot.forward_message(
                    reader, chat, message, disable_notification=True
                )
        except RefusedError:  # the group forbids forwarding, or the message is gone
            known = Message(str(chat), str(chat), str(message), Person(str(author)), now, "")
            return known if author else None
        forward = copy.to_dict()
        origin = forward["forward_origin"]
        author = author or (origin.get("sender_user") or origin.get("sender_chat") or {}).get("id")
        return reported_message(forward, chat, message, author) if author else None
