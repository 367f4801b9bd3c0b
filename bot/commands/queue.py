"""Takes requests in, and sees each through once. A slow chat's requests delay only its own."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from tenacity import stop_after_delay

from bot.casework.context import PlatformContext
from bot.commands.call import AlreadyDoneError, Answer, Call, ObjectionError
from bot.commands.delivery import deliver
from bot.commands.routing import route
from bot.domain.rate_limit import RateLimit
from bot.domain.requests import Request
from bot.domain.tasks import Kind, Task
from bot.loops import halt
from bot.platforms.base import STAFF, RefusedError, TransientError
from bot.retry import retry
from bot.store.database import Transaction, UnavailableError

log = logging.getLogger(__name__)
Result = TypeVar("Result")

REQUESTS_A_MINUTE = 60  # from one person
PUBLIC_ANSWERS_A_MINUTE = 5  # in one chat, to people who do not moderate it
MOST_WAITING = 200  # in one chat, past which only its admins are heard
PATIENCE_SECONDS = 600
LONGEST_WAIT = 30


class CommandQueue:
    """One platform's requests."""

    def __init__(self, context: PlatformContext) -> None:
        self._context = context
        self._queues: dict[str, deque[Request]] = {}
        self._workers: set[asyncio.Task[None]] = set()
        self._asking = RateLimit.per_minute(REQUESTS_A_MINUTE)
        self._answering = RateLimit.per_minute(PUBLIC_ANSWERS_A_MINUTE)

    @property
    def busy(self) -> bool:
        return bool(self._workers)

    async def accept(self, requests: Sequence[Request]) -> None:
        """Store requests, and start on those that are new."""
        name = self._context.platform.name
        heard = [request for request in requests if self._is_heard(request)]
        hidden = [task for request in requests if (task := self._hiding(request))]

        async def store_all(store: Transaction) -> list[Request]:
            await store.tasks.add(*hidden)
            return [request for request in heard if await store.requests.add(name, request)]

        if heard or hidden:
            for request in await self._context.database.transact(store_all):
                self._enqueue(request)

    async def recover(self) -> None:
        """Start on what a crash left unfinished."""
        platform = self._context.platform
        for request in await self._context.database.transact(
            lambda s: s.requests.waiting(platform.name)
        ):
            if request.chat is None or platform.serves(request.chat):
                self._enqueue(request)

    async def stop(self) -> None:
        await halt(*self._workers)
        self._queues.clear()

    def _is_heard(self, request: Request) -> bool:
        context = self._context
        group = context.groups.find(context.platform.name, request.chat or "")
        if (
            request.chat
            and not (group and context.serves(group))
            and not context.platform.ephemeral
        ):
            return False
        if request.user is None:
            return True
        if len(self._queues.get(request.place.channel, ())) >= MOST_WAITING:
            return bool(group and context.admins.knows_as_admin(group, request.user.id))
        return self._asking.take(request.user.id, request.time)

    def _hiding(self, request: Request) -> Task | None:
        """Return the deletion of a /report that the whole group can see."""
        context = self._context
        if request.line.split()[:1] != ["report"] or request.pressed or context.platform.ephemeral:
            return None
        group = context.groups.find(context.platform.name, request.chat or "")
        if group is None:
            return None
        channel, message = request.place.channel, request.message_id
        return Task(group.id, Kind.DELETE, channel=channel, message_id=message, automatic=True)

    def _enqueue(self, request: Request) -> None:
        key = request.place.channel
        if key not in self._queues:
            self._queues[key] = deque()
            worker = asyncio.create_task(self._work(key))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._queues[key].append(request)

    async def _work(self, key: str) -> None:
        await self._context.platform.ready()
        queue = self._queues[key]
        while queue:
            try:
                await self._handle(queue.popleft())
            except (RefusedError, TransientError) as error:
                log.warning("An answer could not be delivered: %r", error)
            except Exception:
                log.exception("An answer could not be delivered")
        del self._queues[key]

    async def _handle(self, request: Request) -> None:
        name = self._context.platform.name
        try:
            call, answer = await _retried(lambda: self._run(request))
        except AlreadyDoneError:
            call, answer = Call(self._context, request), None
        except Exception:
            log.exception("A command failed")
            call = Call(self._context, request)
            answer = self._apology(call)
        await self._context.database.transact(lambda store: store.requests.finish(name, request.id))
        if answer is None:
            await self._context.platform.answer(request, None)
            return
        if not self._may_answer_publicly(call):
            answer = replace(answer, quiet=True)
        await _retried(lambda: deliver(call, answer))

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
        return Answer(call.post("refuse.failed"), quiet=self._hiding(call.request) is not None)

    def _may_answer_publicly(self, call: Call) -> bool:
        request = call.request
        if call.rights & STAFF or request.user is None or request.pressed or request.chat is None:
            return True
        # A member who happens to say كتم gave no order, and gets no refusal.
        return not request.bare and self._answering.take(request.chat, request.time)


async def _retried(work: Callable[[], Awaitable[Result]]) -> Result:
    """Wait for the database as long as it takes, and for the platform a limited time."""
    give_up = stop_after_delay(PATIENCE_SECONDS)
    return await retry(
        lambda: retry(work, on=TransientError, longest=LONGEST_WAIT, give_up=give_up),
        on=UnavailableError,
        longest=LONGEST_WAIT,
    )
