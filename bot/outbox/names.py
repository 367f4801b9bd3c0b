"""Reading members' names before a notice pings them, where a ping shows the name."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot import clock
from bot.casework.consequences import STALE_AFTER
from bot.domain.cases import Case
from bot.judging.verdict import Verdict
from bot.outbox.batch import TaskBatch
from bot.text.phone_numbers import HIDDEN_DIGIT
from bot.text.posts import Mention, Post
from policies.message import Message


async def with_harmless_names(batch: TaskBatch, post: Post, cases: Sequence[Case]) -> Post:
    """Mark the mentions of those authors whose names were seen lately, and are harmless."""
    latest = {case.author.id: case for case in cases}
    authors = [case.author for case in latest.values() if _has_fresh_plain_name(case)]
    names = [Message.of_text(author.name) for author in authors]
    verdicts = await asyncio.to_thread(batch.context.judge.judge_alone, names, batch.group.policy)
    harmless = {
        author.id for author, verdict in zip(authors, verdicts, strict=True) if _is_clear(verdict)
    }
    text = tuple(
        replace(span, harmless_name=span.user in harmless) if isinstance(span, Mention) else span
        for span in post.text
    )
    return replace(post, text=text)


def _has_fresh_plain_name(case: Case) -> bool:
    """A stored name has the digits of any phone number hidden."""
    name, age = case.author.name, clock.now() - case.offence.time
    return bool(name) and HIDDEN_DIGIT not in name and age <= STALE_AFTER


def _is_clear(verdict: Verdict) -> bool:
    """Any doubt counts, since all that it costs is a ping."""
    return not (verdict.assessment.abusive or verdict.assessment.terms or verdict.terms)
