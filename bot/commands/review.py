"""The buttons on a card, and /pardon."""

from dataclasses import replace

from bot import clock
from bot.casework import rulings
from bot.casework.incidents import (
    end_incident,
    ended_with,
    falls_with_incident,
    opens_incident,
    resume_incident,
)
from bot.casework.lookups import incident_cases, load_case_file
from bot.commands.arguments import Leftover, MemberOnRecord
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import with_entries, without_entry, write_change
from bot.commands.moderation import is_admin, refuse_admins
from bot.domain.cases import Case, CaseFile, Origin, Status
from bot.platforms.base import Right
from bot.store.database import Transaction
from bot.text.posts import lines, say
from bot.views import cards
from policies.allowed_texts import hash_entry
from policies.decision import Action
from policies.message import Person


async def confirm(call: Call, number: int, through: int | None = None) -> Answer:
    """Uphold a case, and the rest of its incident as far as the case numbered `through`."""
    file = await call.read(lambda store: _file(call, store, number))
    rest = [
        other
        for other in file.rest_of_incident
        if file.case.live and not file.case.offence.void
        if (through is None or other.number <= through) and other.author.id != call.user.id
    ]
    numbers = [case.number for case in (file.case, *rest)]
    authors = {case.author for case in (file.case, *rest)}
    admins = {author.id for author in authors if await is_admin(call, author)}
    # A whole incident earns each of its authors one strike.
    struck = {c.author.id for c in (file.case, *file.incident) if rest and c.offence.strike}

    async with call.effect() as store:
        await store.cases.lock(call.group.id)
        unruled = [c for c in await store.cases.numbered(call.group.id, numbers) if c.reviewable]
        if not unruled:
            raise ObjectionError("refuse.handled")
        for case in unruled:
            confirmed = await rulings.settle(store, case, Status.CONFIRMED, call.user)
            if not case.live or case.origin is Origin.TOLD or case.author.id in admins:
                continue
            if not case.penalised and case.author.id not in struck:
                struck.add(case.author.id)
                await _sentence(call, store, confirmed, Action.WARN)
            elif rest:
                await _sentence(call, store, confirmed)
        return await updated_card(call, store, await case_to_review(call, store, number))


async def reopen(call: Call, number: int) -> Answer:
    """Undo a ruling. A confirmed case keeps its penalty, until it is ruled on again."""
    seen = await read_case(call, number)
    if seen.offence.void and seen.penalised:
        await refuse_admins(call, seen.author)
    async with call.effect() as store:
        case = await case_to_review(call, store, number)
        if case.reviewable:
            raise ObjectionError("refuse.not_ruled")
        others = await ended_with(store, case, call.group.policy.memory)
        for each in (case, *others):
            if each.offence.void:
                restored = replace(each, offence=replace(each.offence, void=False))
                _require_rights_to_undo(call, restored)
        await resume_incident(store, others)
        note = "done.disallowed" if await _end_allowance(call, store, case) else ""
        return await updated_card(call, store, await rulings.reopen(store, case), note)


async def _end_allowance(call: Call, store: Transaction, case: Case) -> bool:
    """Take a dismissed case's text off the allowed texts. Return whether it was on them."""
    text, digest = case.evidence.text, store.cipher.digest
    if case.status is not Status.DISMISSED or not call.group.policy.allows_text(text, digest):
        return False
    call.require(Right.MANAGE)
    await write_change(call, store, without_entry("allowed_texts", hash_entry(text, digest)))
    return True


async def mute(call: Call, number: int) -> Answer:
    case = await read_case(call, number)
    return await _uphold(call, case, None if case.mutes_at(clock.now()) else Action.MUTE)


async def ban(call: Call, number: int) -> Answer:
    return await _uphold(call, await read_case(call, number), Action.BAN)


async def dismiss(call: Call, number: int) -> Answer:
    async with call.effect() as store:
        case = await dismiss_case(call, store, await _reviewable(call, store, number))
        return await updated_card(call, store, case)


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
        return await updated_card(call, store, case, note="done.allowed")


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
        case = await rulings.settle(store, case, Status.PARDONED, call.user)
        if call.request.pressed and not call.resumes:
            return await updated_card(call, store, case)
    return Answer(call.post("done.pardoned", number=case.number))


async def _latest_penalty(call: Call, member: Person) -> int:
    record = await call.read(lambda store: store.cases.of_member(member.id, call.group.id))
    standing = [case for case in record if case.penalty_stands]
    subject = call.subject
    replied = [case for case in record if subject and case.offence.key == subject.key]
    if not (replied or standing):
        raise ObjectionError("refuse.nothing_to_pardon")
    return (replied or standing)[0].number


async def _uphold(call: Call, seen: Case, sanction: Action | None) -> Answer:
    sanction = None if seen.origin is Origin.TOLD else sanction  # it accuses nobody
    if sanction:
        await refuse_admins(call, seen.author)
    async with call.effect() as store:
        case = await rulings.settle(
            store, await _reviewable(call, store, seen.number), Status.CONFIRMED, call.user
        )
        if sanction:
            case = await _sentence(call, store, case, sanction)
        return await updated_card(call, store, case)


async def _sentence(
    call: Call, store: Transaction, case: Case, sanction: Action | None = None
) -> Case:
    """Delete the message. A sanction adds a strike, unless the message was a victim's retort."""
    deletable = (case.message_id or case.reaction) and Right.DELETE in call.rights
    deleting = Action.DELETE if deletable else None
    strike = sanction is not None and not case.offence.retort
    response = rulings.response_of(*filter(None, (deleting, sanction)), strike=strike)
    return await rulings.sentence(store, call.group, case, response)


async def dismiss_case(call: Call, store: Transaction, case: Case) -> Case:
    _require_rights_to_undo(call, case)
    await rulings.count_mistake(store, case)
    case = replace(case, counted_as_mistake=True)
    others = await incident_cases(store, call.group, case)
    case = await rulings.settle(store, case, Status.DISMISSED, call.user)
    if not opens_incident(case, others):
        return case
    for other in filter(falls_with_incident, others):
        _require_rights_to_undo(call, other)
    return await end_incident(store, case, others, call.user, clock.now())


def _require_rights_to_undo(call: Call, case: Case) -> None:
    if case.mutes_at(clock.now()):
        call.require(Right.RESTRICT)
    if case.bans:
        call.require(Right.BAN)


async def case_to_review(call: Call, store: Transaction, number: int) -> Case:
    await store.cases.lock(call.group.id)
    case = await store.cases.get(call.group.id, number)
    if case is None:
        raise ObjectionError("refuse.no_case")
    if case.author.id == call.user.id:
        raise ObjectionError("refuse.own_case")
    return case


async def read_case(call: Call, number: int) -> Case:
    return await call.read(lambda store: case_to_review(call, store, number))


async def _reviewable(call: Call, store: Transaction, number: int) -> Case:
    case = await case_to_review(call, store, number)
    if not case.reviewable:
        raise ObjectionError("refuse.handled")
    return case


async def _file(call: Call, store: Transaction, number: int) -> CaseFile:
    case = await case_to_review(call, store, number)
    return await load_case_file(store, call.context.platform, call.group, case)


async def updated_card(call: Call, store: Transaction, case: Case, note: str = "") -> Answer:
    """Rewrite the pressed card. `note` is the catalogue key of a line to add under it."""
    file = await load_case_file(store, call.context.platform, call.group, case)
    card = cards.card(call.group, file)
    text = lines(card.text, say(call.catalogue, note) if note else None)
    return Answer(replace(card, text=text), private=True, replace=True, cases=[case])
