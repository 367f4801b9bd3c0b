"""One use of a command: what its handler is given, and what it gives back."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.casework.context import PlatformContext
from bot.casework.parents import with_deleted_parents
from bot.domain.cases import Case
from bot.domain.groups import Group
from bot.domain.requests import Request, Stage
from bot.judging.verdict import Verdict
from bot.platforms.base import Right
from bot.store.database import Transaction
from bot.text.catalogues import Catalogue, load_catalogue
from bot.text.posts import Post, Span, Text, say
from bot.views import notices
from policies.message import Message, Person

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Answer:
    """A command's answer, and who may see it."""

    post: Post
    private: bool = False  # it holds evidence or a member's record
    replace: bool = False  # it rewrites the post whose button was pressed
    quiet: bool = False  # nothing is posted in the group, not even that there is an answer
    fleeting: bool = False  # if the whole group sees it, it is removed after a while
    cases: Sequence[Case] = ()  # those that it shows, since a report must not reach the accused


class ObjectionError(Exception):
    """Refuses a command, with the catalogue entry that says why."""

    def __init__(self, key: str, /, **values: Span | Text | int) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


class AlreadyDoneError(Exception):
    """The request has run before, and may change nothing now."""


@dataclass(slots=True)
class Call:
    """A request, with its group found and its maker's rights there freshly checked."""

    context: PlatformContext
    request: Request
    found: Group | None = None
    rights: frozenset[Right] = frozenset()
    resumes: str = ""  # the parked request that this one completes

    @property
    def group(self) -> Group:
        if self.found is None:
            raise ObjectionError("refuse.no_group")
        return self.found

    @property
    def user(self) -> Person:
        if self.request.user is None:
            raise ObjectionError("refuse.anonymous")
        return self.request.user

    @property
    def subject(self) -> Message | None:
        """The message replied to, unless it is another chat's."""
        subject = self.request.subject
        return subject if subject and subject.chat == self.group.chat else None

    @property
    def in_group(self) -> bool:
        """Whether it was made before the members, not in private or in the review chat."""
        review, request = self.group.review, self.request
        return request.chat == self.group.chat and not (
            review and review.channel == request.place.channel
        )

    @property
    def catalogue(self) -> Catalogue:
        return self.found.catalogue if self.found else load_catalogue(self.context.config.language)

    def post(self, key: str, /, **values: Span | Text | int) -> Post:
        return Post(say(self.catalogue, key, **values))

    async def rights_here(self) -> frozenset[Right]:
        """Look the maker's rights up, for a command that anyone may use."""
        if self.found is None or self.request.user is None:
            return frozenset()
        return await self.context.platform.rights(self.found.chat, self.user.id)

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise ObjectionError("refuse.right", right=notices.rights(self.group, {right}))

    async def verdict_on(self, message: Message) -> Verdict:
        """Judge a message as a member's first, under the group's policy."""
        messages = await with_deleted_parents(self.context.database, [message])
        judge = self.context.judge
        (verdict,) = await asyncio.to_thread(judge.judge_alone, messages, self.group.policy)
        return verdict

    async def await_text(self, line: str) -> None:
        """Run the caller's next private message as the rest of a command line."""
        request = replace(self.request, line=line, group=self.found.id if self.found else None)
        platform, member = self.context.platform.name, self.user.id
        await self.context.database.transact(
            lambda store: store.requests.await_text(platform, member, request)
        )

    async def parked(self, name: str) -> Request | None:
        """Return a request that was set aside under a name, unless it has expired."""
        platform = self.context.platform.name
        return await self.read(lambda store: store.requests.parked(platform, name))

    async def read(self, query: Callable[[Transaction], Awaitable[Result]]) -> Result:
        return await self.context.database.transact(query)

    @asynccontextmanager
    async def effect(self) -> AsyncIterator[Transaction]:
        """Open the one transaction in which a command changes things. It commits at most once."""
        async with self.context.database.transaction() as store:
            platform = self.context.platform.name
            if not await store.requests.advance(platform, self.request.id, Stage.DONE):
                raise AlreadyDoneError
            if self.resumes and not await store.requests.finish(platform, self.resumes):
                raise AlreadyDoneError
            yield store


Handler = Callable[..., Awaitable[Answer]]  # takes a `Call`, then the command's arguments
