"""The buttons on a card, and /pardon."""

import time
from dataclasses import replace

from bot.casework import rulings
from bot.casework.incidents import end_incident, falls_with_incident, opens_incident
from bot.casework.lookups import incident_cases, load_case_file
from bot.commands.arguments import Leftover, MemberOnRecord
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import with_entries, write_change
from bot.commands.moderation import is_admin, refuse_admins, response_of
from bot.domain.cases import Appeal, Case, Origin, Status
from bot.platforms.base import Right
from bot.store.database import Transaction
from bot.views import cards
from policies.allowed_texts import hash_entry
from policies.decision import Action
from policies.message import Person


async def confirm(call: Call, number: int) -> Answer:
    """Uphold a case. One that has drawn nothing yet is deleted, warned and struck."""
    case = await call.read(lambda store: case_to_review(call, store, number))
    if case.penalised or not case.live or await is_admin(call, case.author):
        return await _uphold(call, case)
    return await _uphold(call, case, Action.WARN)


async def mute(call: Call, number: int) -> Answer:
    case = await call.read(lambda store: case_to_review(call, store, number))
    return await _uphold(call, case, None if case.mutes_at(time.time()) else Action.MUTE)


async def ban(call: Call, number: int) -> Answer:
    return await _uphold(
        call, await call.read(lambda store: case_to_review(call, store, number)), Action.BAN
    )


async def dismiss(call: Call, number: int) -> Answer:
    async with call.effect() as store:
        case = await dismiss_case(call, store, await _reviewable(call, store, number))
        return await _updated_card(call, store, case)


async def allow(call: Call, number: int) -> Answer:
    """Dismiss a case, and never flag its text again."""
    async with call.effect() as store:
        case = await case_to_review(call, store, number)
        if not cards.may_always_allow(case):
            raise ObjectionError("refuse.never_allowed")
        if case.status is not Status.DISMISSED:
            call.require(Right.DELETE)
            case = await dismiss_case(call, store, await _reviewable(call, store, number))
        entry = hash_entry(case.evidence.text, store.cipher.digest)
        await write_change(call, store, with_entries("allowed_texts", [entry]))
        answer = await _updated_card(call, store, case)
    note = call.post("done.allowed").text
    return replace(answer, post=replace(answer.post, text=(*answer.post.text, "\n", *note)))


async def dismiss_rest(call: Call, newest: int) -> Answer:
    """Clear a digest. Sanctions stand, and so does whatever is urgent or awaited by a member."""
    async with call.effect() as store:
        rest = [
            replace(
                case,
                status=Status.CLOSED if case.penalised else Status.DISMISSED,
                offence=replace(case.offence, void=not case.penalised),
                handled_by=call.user.id,
            )
            for case in await store.cases.queue(call.group.id, None)
            if case.number <= newest
            and not (case.offence.urgent or case.reported or case.appeal is Appeal.WAITING)
        ]
        await store.cases.revise(rest)
    return Answer(call.post("done.dismissed_rest", number=len(rest)))


async def pardon(
    call: Call, member: MemberOnRecord | None = None, case: int | None = None, rest: Leftover = ""
) -> Answer:
    """Take back one case: the numbered one, the one replied to, or the member's latest."""
    if case is not None:
        return await _pardon(call, case)
    if member is not None:
        return await _pardon(call, await _latest_penalty(call, member))
    # What is left is the id of a member with no cases, or says nothing of whom.
    raise ObjectionError("refuse.nothing_to_pardon" if rest.isdecimal() else "refuse.whom")


async def _pardon(call: Call, number: int) -> Answer:
    async with call.effect() as store:
        case = await case_to_review(call, store, number)
        if case.offence.void:
            raise ObjectionError("refuse.handled")
        if not case.penalised:
            raise ObjectionError("refuse.nothing_to_pardon")
        _require_rights_to_undo(call, case)
        case = await rulings.settle(store, case, Status.PARDONED, call.user.id)
        if call.request.pressed and not call.resumes:
            return await _updated_card(call, store, case)
    return Answer(call.post("done.pardoned", number=case.number))


async def _latest_penalty(call: Call, member: Person) -> int:
    record = await call.read(lambda store: store.cases.of_member(member.id, call.group.id))
    standing = [case for case in record if case.penalised and not case.offence.void]
    subject = call.subject
    replied = [case for case in record if subject and case.offence.key == subject.key]
    if not (replied or standing):
        raise ObjectionError("refuse.nothing_to_pardon")
    return (replied or standing)[0].number


async def _uphold(call: Call, seen: Case, sanction: Action | None = None) -> Answer:
    sanction = None if seen.origin is Origin.TOLD else sanction  # it accuses nobody
    if sanction:
        await refuse_admins(call, seen.author)
    async with call.effect() as store:
        case = await rulings.settle(
            store, await _reviewable(call, store, seen.number), Status.CONFIRMED, call.user.id
        )
        if sanction:
            deleting = [Action.DELETE] if case.message_id and Right.DELETE in call.rights else []
            response = response_of(*deleting, sanction, strike=not case.offence.retort)
            case = await rulings.sentence(store, call.group, case, response)
        return await _updated_card(call, store, case)


async def dismiss_case(call: Call, store: Transaction, case: Case) -> Case:
    _require_rights_to_undo(call, case)
    await rulings.count_mistake(store, case)
    others = await incident_cases(store, call.group, case)
    case = await rulings.settle(store, case, Status.DISMISSED, call.user.id)
    if not opens_incident(case, others):
        return case
    for other in filter(falls_with_incident, others):
        _require_rights_to_undo(call, other)
    return await end_incident(store, case, others, call.user.id, time.time())


def _require_rights_to_undo(call: Call, case: Case) -> None:
    if case.mutes_at(time.time()):
        call.require(Right.RESTRICT)
    if case.bans:
        call.require(Right.BAN)


async def case_to_review(call: Call, store: Transaction, number: int) -> Case:
    await store.cases.counters([call.group.id])  # holds off a second admin, in another process
    case = await store.cases.get(call.group.id, number)
    if case is None:
        raise ObjectionError("refuse.no_case")
    if case.author.id == call.user.id:
        raise ObjectionError("refuse.own_case")
    return case


async def _reviewable(call: Call, store: Transaction, number: int) -> Case:
    case = await case_to_review(call, store, number)
    if not case.reviewable:
        raise ObjectionError("refuse.handled")
    return case


async def _updated_card(call: Call, store: Transaction, case: Case) -> Answer:
    file = await load_case_file(store, call.context.platform, call.group, case)
    return Answer(cards.card(call.group, file), private=True, replace=True)
