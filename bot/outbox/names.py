"""Reading members' names before a post pings them, where a ping shows the name."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from bot import clock
from bot.casework.consequences import STALE_AFTER
from bot.domain.cases import Case, storable_name
from bot.judging.verdict import Verdict
from bot.outbox.batch import TaskBatch
from bot.platforms.base import RefusedError
from bot.text.phone_numbers import HIDDEN_DIGIT
from bot.text.posts import Mention, Post
from policies.message import Message, Person

# Many notices at once would fill the default pool, and each thread holds on to memory.
_THREAD = ThreadPoolExecutor(1)


async def with_harmless_names(batch: TaskBatch, post: Post, cases: Sequence[Case]) -> Post:
    """Mark the mentions of the members whose present names are harmless."""
    mentioned = dict.fromkeys(span.user for span in post.text if isinstance(span, Mention))
    # A name that came with a recent message is not asked for again, so a raid costs no calls.
    recent = {case.author.id: case.author.name for case in cases if _is_recent(case)}
    names = {user: recent.get(user) or await _look_up(batch, user) for user in mentioned}
    messages = [Message.of_text(name) for name in names.values()]
    judge = batch.context.judge
    verdicts = await asyncio.get_running_loop().run_in_executor(
        _THREAD, judge.judge_alone, messages, batch.group.policy
    )
    harmless = {
        user
        for (user, name), verdict in zip(names.items(), verdicts, strict=True)
        if name and HIDDEN_DIGIT not in name and _is_clear(verdict)
    }
    text = tuple(
        replace(span, harmless_name=span.user in harmless) if isinstance(span, Mention) else span
        for span in post.text
    )
    return replace(post, text=text)


def _is_recent(case: Case) -> bool:
    """An insult that was held is dated from its release, which may be days after it was sent."""
    return case.offence.hold is None and clock.now() - case.offence.time <= STALE_AFTER


async def _look_up(batch: TaskBatch, user: str) -> str:
    """Return a name as a case would store it, with the digits of any phone number hidden."""
    with suppress(RefusedError):
        return storable_name(Person(user, await batch.platform.name_of(batch.group.chat, user)))
    return ""


def _is_clear(verdict: Verdict) -> bool:
    """Any doubt counts, since all that it costs is a ping."""
    return not (verdict.assessment.abusive or verdict.assessment.terms or verdict.terms)
