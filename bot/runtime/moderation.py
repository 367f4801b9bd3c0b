"""From a batch of live messages to stored cases and concerns."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from bot.casework import membership
from bot.casework.concerns import record_distress
from bot.casework.context import PlatformContext
from bot.casework.handles import with_handles_hashed
from bot.casework.parents import with_deleted_parents
from bot.casework.recorder import CaseRecorder
from bot.casework.review_chats import is_for_review
from bot.commands.admin_calls import report_in
from bot.commands.bare_words import order_in
from bot.commands.table import COMMANDS
from bot.domain.groups import Group
from bot.domain.requests import Request
from bot.judging.screened import ScreenedMessage
from bot.judging.screening import Batch
from bot.platforms.events import Joined
from policies.message import Message

# Only one thread, because each thread that screens a batch holds on to that much memory.
_SCREENER = ThreadPoolExecutor(1)
_COMMAND = re.compile(r"/(\w+)")

MustWait = Callable[[Message], bool]


class Flagged(NamedTuple):
    """A message that is suspect or shows distress."""

    group: Group
    screened: ScreenedMessage


@dataclass(slots=True)
class Sorted:
    """What screening a batch leaves to be stored."""

    flagged: list[Flagged] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)  # its orders and reports
    waiting: list[Message] = field(default_factory=list)  # those that were not screened


class Moderation:
    """Finds each message's group, has the judge screen it, and records the suspects."""

    def __init__(self, context: PlatformContext, counts: Counter[str]) -> None:
        self._context = context
        self._counts = counts
        self._recorder = CaseRecorder(context.database, context.judge)

    async def screen(self, messages: Sequence[Message], must_wait: MustWait) -> Sorted:
        context = self._context
        groups: dict[str, Group] = {}
        batch, found = [], Sorted()
        hashed = [with_handles_hashed(each, context.database.cipher) for each in messages]
        for message in await with_deleted_parents(context.database, hashed):
            group = groups.get(message.chat) or await self._group_of(message)
            if group is None:
                continue
            groups[message.chat] = group
            context.recent.note(message)
            as_read = await self._as_read(message, group)
            if as_read and must_wait(message):
                found.waiting.append(message)
                continue
            if group.settings.bare_words and (
                order := order_in(message, context.judge.own_words(message))
            ):
                found.requests.append(order)
            if as_read:
                batch.append((as_read, group.policy))
                if report := report_in(message):
                    found.requests.append(report)
        if batch:
            self._counts["messages"] += sum(not message.exempt for message, _ in batch)
            flagged = await asyncio.get_running_loop().run_in_executor(_SCREENER, self._flag, batch)
            found.flagged = [Flagged(groups[each.message.chat], each) for each in flagged]
        return found

    async def record(self, flagged: Sequence[Flagged]) -> None:
        await self._record_distress([each for each in flagged if each.screened.distressed])
        await self._record_cases([each for each in flagged if each.screened.suspect])

    def _flag(self, batch: Batch) -> list[ScreenedMessage]:
        judge = self._context.judge
        screened = (*judge.screen(batch), *judge.screen_names(batch))
        return [each for each in screened if each.suspect or each.distressed]

    async def check_for_distress(self, blocked: Message) -> None:
        """A blocked message hurt nobody, so it draws nothing. But it may be a cry for help."""
        group = await self._group_of(blocked)
        if not (group and await self._as_read(blocked, group)):
            return
        if await asyncio.to_thread(self._context.judge.shows_distress, blocked.text):
            await self._context.database.transact(
                partial(record_distress, group=group.id, messages=[(blocked, blocked.text)])
            )

    async def _record_distress(self, distressed: Sequence[Flagged]) -> None:
        by_group: defaultdict[int, list[tuple[Message, str]]] = defaultdict(list)
        for group, screened in distressed:
            if not await self._is_admins_command(group, screened.message):
                by_group[group.id].append((screened.message, screened.words))
        for group_id, messages in by_group.items():
            await self._context.database.transact(
                partial(record_distress, group=group_id, messages=messages)
            )

    async def _is_admins_command(self, group: Group, message: Message) -> bool:
        """What an admin types after /check or /helpline says nothing of how they feel."""
        typed = _COMMAND.match(message.text)
        command = COMMANDS.get(typed[1].lower()) if typed else None
        if not (command and command.rights):
            return False
        admins = self._context.admins
        await admins.glance([group])
        return message.author.id == group.chat or admins.knows_as_admin(group, message.author.id)

    async def _record_cases(self, suspects: Sequence[Flagged]) -> None:
        """Open cases for the suspects that do not turn out to be admins' messages."""
        admins = self._context.admins
        await admins.glance(group for group, _ in suspects)
        steps = [
            (
                group,
                step.exempted() if admins.knows_as_admin(group, step.message.author.id) else step,
            )
            for group, suspect in suspects
            for step in suspect.steps
        ]
        if by_members := [(group, step) for group, step in steps if step.suspect]:
            decisions = await self._recorder.record(by_members)
            self._counts.update(action for decision in decisions for action in decision.actions)

    async def _group_of(self, message: Message) -> Group | None:
        context = self._context
        if context.find_group(message.chat) is None:
            await membership.join(context, Joined(message.chat, "", message.channel))
        return context.served_group(message.chat)

    async def _as_read(self, message: Message, group: Group) -> Message | None:
        """An exempt member's message is not judged, but it stays in the conversation as context."""
        if not message.has_words or await is_for_review(self._context, group, message.channel):
            return None
        if not group.exempts(message):
            return message
        return None if group.ignores(message) else replace(message, exempt=True)
