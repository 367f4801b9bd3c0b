"""Takes in a platform's events.

None is acknowledged until its cases and tasks are stored, except in a flood of long messages.
"""

import asyncio
import logging
import re
import time
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from bot.casework import membership
from bot.casework.concerns import record_distress
from bot.casework.context import PlatformContext
from bot.casework.handles import with_handles_hashed
from bot.casework.parents import with_deleted_parents
from bot.casework.recorder import CaseRecorder
from bot.casework.review_chats import is_for_review
from bot.commands.admin_calls import report_in
from bot.commands.bare_words import order_in
from bot.commands.queue import CommandQueue
from bot.commands.table import COMMANDS
from bot.domain.groups import Group
from bot.domain.requests import Request
from bot.judging.screened import ScreenedMessage
from bot.judging.screening import Batch
from bot.platforms.events import AdminsChanged, Blocked, Event, Joined, Left, Migrated
from bot.runtime.long_messages import LongMessages
from policies.message import Message

log = logging.getLogger(__name__)

# A platform hands over this many at once only when more are waiting.
_FULL_BATCH = 100
_BEHIND_SECONDS = 0.25
# Only one thread, because each thread that screens a batch holds on to that much memory.
_SCREENER = ThreadPoolExecutor(1)
_COMMAND = re.compile(r"/(\w+)")

FAILING_COUNT, FAILING_SECONDS = 5, 300


class LiveIntake:
    """Judges one platform's messages, queues its commands, and tracks its groups."""

    def __init__(self, context: PlatformContext, commands: CommandQueue) -> None:
        self._context = context
        self._commands = commands
        self._recorder = CaseRecorder(context.database, context.judge)
        self._turn = asyncio.Lock()
        self._long_messages = LongMessages()
        self._behind_until = 0.0
        self.counts: Counter[str] = Counter()  # of messages, faults and each action
        self._faults: deque[float] = deque(maxlen=FAILING_COUNT)

    @property
    def failing(self) -> bool:
        """Whether errors have made it skip several events in the last few minutes."""
        since = time.monotonic() - FAILING_SECONDS
        return len(self._faults) == FAILING_COUNT and self._faults[0] > since

    async def receive(self, events: list[Event], positions: dict[str, str] | None = None) -> None:
        set_aside = self._long_messages.set_aside
        events = [each for each in events if not (isinstance(each, Message) and set_aside(each))]
        # Shielded, so that a shutdown finishes the batch in hand.
        await asyncio.shield(self._receive(events, positions))

    async def judge_long_messages(self) -> None:
        """Judge those that were set aside, until cancelled."""
        await self._long_messages.work_through(lambda message: self._receive([message], None))

    async def positions(self) -> dict[str, str]:
        return await self._context.database.transact(lambda store: store.state.read(self._section))

    def is_behind(self) -> bool:
        return time.monotonic() < self._behind_until

    async def idle(self) -> None:
        await self._long_messages.cleared()
        async with self._turn:
            pass

    @property
    def _section(self) -> str:
        return f"positions:{self._context.platform.name}"

    async def _receive(self, events: list[Event], positions: dict[str, str] | None) -> None:
        async with self._turn:
            if len(events) >= _FULL_BATCH:
                self._behind_until = time.monotonic() + _BEHIND_SECONDS
            await self._take_or_isolate(events)
            if positions:
                await self._context.database.transact(
                    lambda store: store.state.write(self._section, positions)
                )

    async def _take_or_isolate(self, events: list[Event]) -> None:
        """If the batch fails, retry each event alone and skip the one that fails."""
        try:
            await self._take(events)
        except Exception:
            if len(events) == 1:
                log.exception("Skipped a %s that could not be handled", type(events[0]).__name__)
                self.counts["faults"] += 1
                self._faults.append(time.monotonic())
                return
            for event in events:
                await self._take_or_isolate([event])

    async def _take(self, events: list[Event]) -> None:
        messages: list[Message] = []
        requests: list[Request] = []
        for event in events:
            match event:
                case Message():
                    messages.append(with_handles_hashed(event, self._context.database.cipher))
                case Request():
                    requests.append(event)
                case Blocked():
                    await self._check_for_distress(event.message)
                case _:
                    await self._track_group(event)
        if messages:
            requests += await self._moderate(messages)
        if requests:
            await self._commands.accept(requests)

    async def _track_group(self, event: Joined | Left | Migrated | AdminsChanged) -> None:
        match event:
            case Joined():
                await membership.join(self._context, event)
            case Left():
                await membership.leave(self._context, event)
            case Migrated():
                await membership.migrate(self._context, event)
            case AdminsChanged():
                self._context.admins.forget(event.chat)

    async def _moderate(self, messages: Sequence[Message]) -> list[Request]:
        """Judge messages, and return the orders and reports among them."""
        judge = self._context.judge
        groups: dict[str, Group] = {}
        batch, orders = [], []
        for message in await with_deleted_parents(self._context.database, messages):
            group = groups.get(message.chat) or await self._group_of(message)
            if group is None:
                continue
            groups[message.chat] = group
            self._context.recent.note(message)
            if as_read := await self._as_read(message, group):
                batch.append((as_read, group.policy))
            if group.settings.bare_words and (order := order_in(message, judge.own_words(message))):
                orders.append(order)
            if as_read and (report := report_in(message)):
                orders.append(report)
        self.counts["messages"] += sum(not message.exempt for message, _ in batch)
        off_loop = asyncio.get_running_loop().run_in_executor
        screened = await off_loop(_SCREENER, self._screen, batch) if batch else []
        await self._record_distress(
            [(groups[each.message.chat], each) for each in screened if each.distressed]
        )
        await self._record([(groups[each.message.chat], each) for each in screened if each.suspect])
        return orders

    def _screen(self, batch: Batch) -> list[ScreenedMessage]:
        judge = self._context.judge
        return [*judge.screen(batch), *judge.screen_names(batch)]

    async def _check_for_distress(self, blocked: Message) -> None:
        """A blocked message hurt nobody, so it draws nothing. But it may be a cry for help."""
        group = await self._group_of(blocked)
        if not (group and await self._as_read(blocked, group)):
            return
        if await asyncio.to_thread(self._context.judge.shows_distress, blocked.text):
            await self._context.database.transact(
                partial(record_distress, group=group.id, messages=[(blocked, blocked.text)])
            )

    async def _record_distress(self, distressed: Sequence[tuple[Group, ScreenedMessage]]) -> None:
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

    async def _record(self, suspects: Sequence[tuple[Group, ScreenedMessage]]) -> None:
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
            self.counts.update(action for decision in decisions for action in decision.actions)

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
