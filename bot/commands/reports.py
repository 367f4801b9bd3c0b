"""A member's report. Nobody is told who made it.

It punishes nobody by itself, but ends the wait on a held insult if it comes from the target.
"""

import re
from dataclasses import replace

from bot import clock
from bot.casework.concerns import record_distress
from bot.casework.held import release_reported
from bot.casework.new_cases import evidence_of, new_case
from bot.casework.reporting import add_report, unsigned
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.care import is_distressed, kind_words, with_kind_words
from bot.domain.cases import Case, Origin
from bot.judging.verdict import Verdict
from bot.platforms.base import Right
from bot.store.database import Transaction
from bot.text.posts import Post
from bot.views.reports import LONGEST_REASON
from policies.decision import Hold, Offence
from policies.durations import HOUR
from policies.message import Message

REPORTS_AN_HOUR = 5
_LINK = re.compile(r"\S*t(?:elegram)?\.me/\S+")  # says which message is meant, not why


async def report(call: Call, reason: str = "") -> Answer:
    reason = _LINK.sub("", reason).strip()
    try:
        post = await _file(call, reason[:LONGEST_REASON])
    except ObjectionError as objection:
        post = call.post(objection.key, **objection.values)
    if reason and call.request.user and await is_distressed(call, reason):
        post = await with_kind_words(call, post)
    return Answer(post, private=True, quiet=True)


async def refuse_too_many(call: Call, now: float) -> None:
    recent = await call.read(lambda store: store.reports.count_since(call.user.id, now - HOUR))
    if recent >= REPORTS_AN_HOUR:
        raise ObjectionError("reporting.too_many")


async def _file(call: Call, reason: str) -> Post:
    reporter, now = call.user, clock.now()
    await refuse_too_many(call, now)
    message = await _reported_message(call)
    verdict = await call.verdict_on(message)
    if message.author.id == reporter.id:
        return await kind_words(call) if verdict.distressed else call.post("reporting.own")

    async with call.effect() as store:
        if verdict.distressed:
            await record_distress(store, call.group.id, [(message, verdict.words)])
            if not verdict.assessment.abusive:  # with no case, nothing can punish it
                return call.post("reporting.concern")
        found = await _case_for(call, store, message, verdict, now)
        case = await release_reported(store, call.context, found, reporter, now)
        await add_report(store, case, reporter.id, unsigned(reason, reporter), now)
    if case.imposed != found.imposed:  # only its target's report does that, so they can be guessed
        return call.post("reporting.acted")
    return call.post("reporting.received" if case.reviewable else "reporting.already_reviewed")


async def _reported_message(call: Call) -> Message:
    """Find the message, and make its group the call's."""
    context = call.context
    message = await context.platform.reported(call.request)
    group = context.served_group(message.chat) if message else None
    rights = await context.platform.rights(group.chat, call.user.id) if group else frozenset()
    # Every failure gets the same answer, so that an outsider learns nothing of a group.
    if not (message and group and Right.MEMBER in rights):
        raise ObjectionError(f"reporting.not_found.{context.platform.name}")
    call.found = group
    return message


async def _case_for(
    call: Call, store: Transaction, message: Message, verdict: Verdict, now: float
) -> Case:
    group = call.group
    if case := (await store.cases.by_key([message.key])).get((group.id, message.key)):
        if case.offence.hold is Hold.LAPSED and not case.evidence.words:
            case = replace(case, evidence=replace(case.evidence, text=verdict.words))
            await store.cases.save([case])
        return case
    # With no target, it can become part of no pattern: reports must not add up to a sanction.
    offence = Offence(
        key=message.key,
        author=message.author.id,
        time=message.time,
        categories=verdict.assessment.categories,
        doxxing=verdict.doxxing,
        sure=verdict.assessment.sure,
        severity=verdict.decision.severity.score,
    )
    number = await store.cases.next_number(group.id)
    case = new_case(group, number, message, offence, Origin.REPORT, now)
    case = replace(case, evidence=evidence_of(message, verdict))
    await store.cases.add([case])
    return case
