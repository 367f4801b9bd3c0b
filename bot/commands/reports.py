"""A member's report. Nobody but the bot learns who made it, and it punishes nobody by itself."""

import time
from dataclasses import replace

from bot.casework.consequences import towards_moderators
from bot.casework.recorder import new_case
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.cases import Case, Evidence, Origin, Status
from bot.judging.verdict import Verdict
from bot.platforms.base import Right
from bot.store.database import Transaction
from policies.decision import Offence
from policies.durations import HOUR
from policies.message import Message

REPORTS_AN_HOUR = 5


async def report(call: Call) -> Answer:
    try:
        post = call.post(await _file(call))
    except ObjectionError as objection:
        post = call.post(objection.key, **objection.values)
    return Answer(post, private=True, quiet=True)


async def _file(call: Call) -> str:
    context, reporter, now = call.context, call.user.id, time.time()
    if await call.read(lambda s: s.reports.count_since(reporter, now - HOUR)) >= REPORTS_AN_HOUR:
        raise ObjectionError("reporting.too_many")
    message = await context.platform.reported(call.request)
    group = message and context.groups.find(context.platform.name, message.chat)
    # One answer for each of these, so that an outsider learns nothing of a group.
    if not (message and group and context.serves(group)) or (
        Right.MEMBER not in await context.platform.rights(group.chat, reporter)
    ):
        raise ObjectionError(f"reporting.not_found.{context.platform.name}")
    call.found = group
    if message.author.id == reporter:
        raise ObjectionError("reporting.own")
    verdict = await call.verdict_on(message)

    async with call.effect() as store:
        case = await _case_for(call, store, message, verdict, now)
        await store.reports.add(group.id, case.number, reporter, now)
        if not case.reviewable:
            return "reporting.already_reviewed"
        if not (case.reported and case.status is Status.OPEN):
            case = replace(case, status=Status.OPEN, opened_at=now, reported=True)
            await store.cases.save([case])
            await store.tasks.add(*towards_moderators(case, now, at_once=True))
    return "reporting.received"


async def _case_for(
    call: Call, store: Transaction, message: Message, verdict: Verdict, now: float
) -> Case:
    group = call.group
    if case := (await store.cases.by_key([message.key])).get((group.id, message.key)):
        return case
    # With no target, it can become part of no pattern: reports must not add up to a sanction.
    offence = Offence(
        key=message.key,
        author=message.author.id,
        time=message.time,
        categories=verdict.assessment.categories,
        sure=verdict.assessment.sure,
        severity=verdict.decision.severity.score,
    )
    number = await store.cases.next_number(group.id)
    case = new_case(group, number, message, offence, Origin.REPORT, now)
    case = replace(case, evidence=Evidence.of(message, verdict.words, verdict.terms))
    await store.cases.add([case])
    return case
