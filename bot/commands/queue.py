"""Stores requests, carries each one out exactly once, and answers it at least once.

Each chat has one queue of requests for its moderators and another for its members, and each person
has a queue of answers. So an order waits neither for a member nor for anything to be posted.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from tenacity import stop_after_delay

from bot.casework.context import PlatformContext
from bot.casework.review_chats import guests_of
from bot.commands.call import AlreadyDoneError, Answer, Call, ObjectionError
from bot.commands.delivery import deliver
from bot.commands.job_queues import JobQueues
from bot.commands.review_chat import group_to_link
from bot.commands.routing import route
from bot.domain.requests import Request, Stage
from bot.domain.tasks import Kind, Task
from bot.pacing.rate_limit import RateLimit
from bot.pacing.retry import retry
from bot.platforms.base import STAFF, RefusedError, TransientError
from bot.store.database import Transaction
from bot.store.errors import UnavailableError

log = logging.getLogger(__name__)
Result = TypeVar("Result")

REQUESTS_A_MINUTE = 60  # from one person, counted by when they were made
PUBLIC_ANSWERS_A_MINUTE = 5  # in one chat, to people who do not moderate it
MOST_WAITING = 200  # members' requests in one chat
MOST_UNANSWERED = 40  # for one person in one chat; further requests still take effect
MEMBERS_ANSWERED_AT_ONCE = 10  # in all chats, so that they cannot use up the platform's limits
PATIENCE_SECONDS = 600
LONGEST_WAIT = 30
_POSTING_COMMANDS = {"alerts"}  # these post before they take effect


class CommandQueue:
    """One platform's requests."""

    def __init__(self, context: PlatformContext) -> None:
        self._context = context
        self._queues = JobQueues()
        self._member_answers = asyncio.Semaphore(MEMBERS_ANSWERED_AT_ONCE)
        # So that a crowd of requests has one place in the queue for the database, and not hundreds.
        self._members_writing = asyncio.Lock()
        self._warnings = RateLimit.per_minute(1)
        self._asking = RateLimit.per_minute(REQUESTS_A_MINUTE)
        self._answering = RateLimit.per_minute(PUBLIC_ANSWERS_A_MINUTE)

    @property
    def busy(self) -> bool:
        return self._queues.busy

    async def accept(self, requests: Sequence[Request]) -> None:
        """Store requests, and start on those that are new."""
        name = self._context.platform.name
        heard = [request for request in requests if self._is_heard(request)]
        hidden = [task for request in requests if (task := self._deletion_of(request))]

        async def store_all(store: Transaction) -> list[Request]:
            await store.tasks.add(*hidden)
            return [request for request in heard if await store.requests.add(name, request)]

        if heard or hidden:
            for request in await self._context.database.transact(store_all):
                self._enqueue(request)

    async def recover(self) -> None:
        """Start on what was unanswered when the bot last stopped.

        One that only read is run again for its answer. One that took effect is only confirmed.
        """
        for request in await self._unanswered(Stage.DONE):
            call = Call(self._context, request, self._context.find_group(request.chat))
            await self._enqueue_answer(call, self._confirmation(call), staff=False)
        for stage in (Stage.READ, Stage.NEW):
            for request in await self._unanswered(stage):
                self._enqueue(request)

    async def stop(self) -> None:
        await self._queues.stop()

    async def _unanswered(self, stage: Stage) -> list[Request]:
        platform = self._context.platform
        stored = await self._context.database.transact(
            lambda store: store.requests.unanswered(platform.name, stage)
        )
        return [each for each in stored if each.chat is None or platform.serves(each.chat)]

    def _is_heard(self, request: Request) -> bool:
        if not self._may_answer_in_chat(request):
            return False
        asker = request.user.id if request.user else request.chat
        if self._asking.take(asker, request.time):
            return True
        self._warn(f"Someone made over {REQUESTS_A_MINUTE} requests a minute; the rest are ignored")
        return False

    def _may_answer_in_chat(self, request: Request) -> bool:
        """In a chat that it does not serve, the bot speaks only as a served group's review chat."""
        context = self._context
        if request.chat is None or context.platform.ephemeral:
            return True
        if context.served_group(request.chat):
            return True
        return bool(guests_of(context, request.chat) or group_to_link(context, request))

    def _deletion_of(self, request: Request) -> Task | None:
        """Return the deletion of a confidential command that the whole group can see."""
        context = self._context
        typed = not (request.pressed or request.bare or context.platform.ephemeral)
        if not (typed and request.confidential):
            return None
        group = context.find_group(request.chat)
        if group is None or request.unseen:
            return None
        channel, message = request.place.channel, request.message_id
        return Task(group.id, Kind.DELETE, channel=channel, message_id=message, automatic=True)

    def _enqueue(self, request: Request) -> None:
        self._queues.add(("moderators", _chat_of(request)), partial(self._sort, request))

    async def _sort(self, request: Request) -> None:
        """Carry out a moderator's request, or move a member's to the members' queue."""
        await self._context.platform.ready()
        members = ("members", _chat_of(request))
        if not await self._is_from_staff(request):
            if self._queues.waiting(members) < MOST_WAITING:
                self._queues.add(members, partial(self._handle, request, staff=False))
            else:
                self._warn(f"A chat has {MOST_WAITING} requests waiting; members' are ignored")
                await self._finish(request, staff=False)
        elif request.command in _POSTING_COMMANDS:
            self._queues.add(_answer_queue(request), partial(self._handle, request, staff=True))
        else:
            await self._handle(request, staff=True)

    async def _is_from_staff(self, request: Request) -> bool:
        """Choose a queue. This authorises nothing, since routing checks rights afresh."""
        context = self._context
        if request.user is None:  # only an admin can be anonymous
            return True
        if request.from_staff is not None:
            return request.from_staff
        if group := context.find_group(request.chat):
            with suppress(TransientError):
                return request.user.id in await context.admins.of(group)
        return False

    async def _handle(self, request: Request, *, staff: bool) -> None:
        answer: Answer | None
        try:
            call, answer = await _retried(lambda: self._run(request))
        except AlreadyDoneError:
            call, answer = Call(self._context, request), None
        except Exception:
            log.exception("A command failed")
            call = Call(self._context, request)
            answer = self._apology(call)
        name = self._context.platform.name
        await self._write(
            lambda store: store.requests.advance(name, request.id, Stage.READ), staff=staff
        )
        if answer and not self._may_answer_publicly(call):
            answer = replace(answer, quiet=True)
        await self._enqueue_answer(call, answer, staff=staff or bool(call.rights & STAFF))

    async def _enqueue_answer(self, call: Call, answer: Answer | None, *, staff: bool) -> None:
        if self._queues.waiting(queue := _answer_queue(call.request)) < MOST_UNANSWERED:
            self._queues.add(queue, partial(self._answer, call, answer, staff=staff))
        else:
            self._warn(f"Someone has {MOST_UNANSWERED} answers waiting; the rest are not sent")
            await self._finish(call.request, staff=staff)

    async def _finish(self, request: Request, *, staff: bool) -> None:
        name = self._context.platform.name
        await self._write(lambda store: store.requests.finish(name, request.id), staff=staff)

    async def _write(self, work: Callable[[Transaction], Awaitable[bool]], *, staff: bool) -> None:
        async with nullcontext() if staff else self._members_writing:
            await self._context.database.transact(work)

    async def _answer(self, call: Call, answer: Answer | None, *, staff: bool) -> None:
        async def attempt() -> None:
            async with nullcontext() if staff else self._member_answers:
                if answer:
                    await deliver(call, answer)
                else:
                    await self._context.platform.answer(call.request, None)

        await self._context.platform.ready()
        try:
            await _retried(attempt)
        except (RefusedError, TransientError) as error:
            log.warning("An answer could not be delivered: %r", error)
        await self._finish(call.request, staff=staff)

    def _warn(self, warning: str) -> None:
        if self._warnings.take(warning, time.monotonic()):
            log.warning(warning)

    async def _run(self, request: Request) -> tuple[Call, Answer]:
        call = Call(self._context, request)
        try:
            return call, await route(call)
        except ObjectionError as objection:
            return call, Answer(call.post(objection.key, **objection.values))
        except RefusedError:
            return call, self._apology(call)

    def _apology(self, call: Call) -> Answer:
        """Say that a command failed, unless that would give a reporter away."""
        return Answer(call.post("refuse.failed"), quiet=self._deletion_of(call.request) is not None)

    def _confirmation(self, call: Call) -> Answer:
        """Say that a command took effect, in private if the group must not learn of it."""
        secret = call.request.confidential
        return Answer(call.post("answer.done_before_restart"), private=secret, quiet=secret)

    def _may_answer_publicly(self, call: Call) -> bool:
        request = call.request
        if call.rights & STAFF or request.user is None or request.pressed or request.chat is None:
            return True
        # A member who happens to say كتم gave no order, and gets no refusal.
        return not request.bare and self._answering.take(request.chat, request.time)


def _chat_of(request: Request) -> str:
    return request.chat or request.place.channel


def _answer_queue(request: Request) -> tuple[str, str, str]:
    return "answers", _chat_of(request), request.user.id if request.user else ""


async def _retried(work: Callable[[], Awaitable[Result]]) -> Result:
    """Wait for the database as long as it takes, and for the platform a limited time."""
    give_up = stop_after_delay(PATIENCE_SECONDS)
    return await retry(
        lambda: retry(work, on=TransientError, longest=LONGEST_WAIT, give_up=give_up),
        on=UnavailableError,
        longest=LONGEST_WAIT,
    )
