"""The intake's first stage: finding, among live messages, those that call for anything."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bot.casework import membership
from bot.casework.context import PlatformContext
from bot.casework.handles import with_handles_hashed
from bot.casework.parents import with_deleted_parents
from bot.casework.review_chats import is_for_review
from bot.commands.admin_calls import report_in
from bot.commands.bare_words import order_in
from bot.domain.groups import Group
from bot.domain.requests import Request
from bot.judging.screening import Batch
from bot.platforms.events import Joined
from bot.runtime.overflow import OverflowQueue
from bot.runtime.recording import Distress, Suspect
from policies.message import Message

# Only one thread, because each thread that screens a batch holds on to that much memory.
_THREAD = ThreadPoolExecutor(1)

ToStore = Suspect | Distress | Request


class LiveScreener:
    """Finds each message's group, and has the judge screen it in a thread."""

    def __init__(
        self, context: PlatformContext, overflow: OverflowQueue, counts: Counter[str]
    ) -> None:
        self._context, self._overflow, self._counts = context, overflow, counts

    async def screen(self, messages: Sequence[Message], *, may_wait: bool) -> list[ToStore]:
        """If `may_wait`, the messages have just arrived, and a flood's go to the overflow.

        An order or a report in one is taken on arrival, so that it never waits behind a raid.
        """
        context = self._context
        groups = await self._groups_of(messages)
        served = [each for each in messages if each.chat in groups]
        for_review = await self._review_channels(served, groups)
        batch, waiting, requests = [], [], []
        hashed = [with_handles_hashed(each, context.database.cipher) for each in served]
        for message in await with_deleted_parents(context.database, hashed):
            group = groups[message.chat]
            context.recent.note(message)
            as_read = None if message.channel in for_review else _as_read(message, group)
            if may_wait and group.settings.bare_words:
                requests.append(order_in(message, context.judge.own_words(message)))
            if as_read is None:
                continue
            if may_wait:
                requests.append(report_in(message))
            if may_wait and self._overflow.must_wait(message):
                waiting.append(message)
            else:
                batch.append((as_read, group.policy))
        found = await self._judge(batch, groups) if batch else []
        if waiting:
            await self._overflow.add(waiting)
        return [*found, *filter(None, requests)]

    async def screen_blocked(self, blocked: Message) -> list[Distress]:
        """A blocked message hurt nobody, so it draws nothing. But it may be a cry for help."""
        group = await self._group_of(blocked)
        if not (group and _as_read(blocked, group)):
            return []
        if await is_for_review(self._context, group, blocked.channel):
            return []
        shows_distress = await asyncio.to_thread(self._context.judge.shows_distress, blocked.text)
        return [Distress(group, blocked, blocked.text)] if shows_distress else []

    async def screen_ahead(self, waiting: Sequence[Message]) -> list[Distress]:
        """Find the cries for help among one chat's messages that still wait to be judged."""
        group = self._context.served_group(waiting[0].chat)
        if group is None:
            return []
        as_read = (_as_read(message, group) for message in waiting)
        batch = [(message, group.policy) for message in as_read if message]
        screen = self._context.judge.screen_apart
        screened = await asyncio.get_running_loop().run_in_executor(_THREAD, screen, batch)
        return [Distress(group, each.message, each.words) for each in screened if each.distressed]

    async def _judge(self, batch: Batch, groups: Mapping[str, Group]) -> list[Suspect | Distress]:
        judge = self._context.judge

        def find() -> list[Suspect | Distress]:
            found: list[Suspect | Distress] = []
            for each in (*judge.screen(batch), *judge.screen_names(batch)):
                if each.distressed:
                    found.append(Distress(groups[each.message.chat], each.message, each.words))
                if each.suspect:
                    found.append(Suspect(groups[each.message.chat], each))
            return found

        self._counts["messages"] += sum(not message.exempt for message, _ in batch)
        found = await asyncio.get_running_loop().run_in_executor(_THREAD, find)
        self._overflow.look_for_raids(each.message.chat for each in found)
        return found

    async def _groups_of(self, messages: Sequence[Message]) -> dict[str, Group]:
        """Find the groups by chat, leaving out those that the bot does not serve."""
        groups: dict[str, Group] = {}
        for message in messages:
            if message.chat not in groups and (group := await self._group_of(message)):
                groups[message.chat] = group
        return groups

    async def _group_of(self, message: Message) -> Group | None:
        context = self._context
        if context.find_group(message.chat) is None:
            await membership.join(context, Joined(message.chat, "", message.channel))
        return context.served_group(message.chat)

    async def _review_channels(
        self, messages: Sequence[Message], groups: Mapping[str, Group]
    ) -> set[str]:
        chats = {message.channel: message.chat for message in messages}
        return {
            channel
            for channel, chat in chats.items()
            if await is_for_review(self._context, groups[chat], channel)
        }


def _as_read(message: Message, group: Group) -> Message | None:
    """An exempt member's message is not judged, but it stays in the conversation as context."""
    if not message.has_words:
        return None
    if not group.exempts(message):
        return message
    return None if group.ignores(message) else replace(message, exempt=True)
