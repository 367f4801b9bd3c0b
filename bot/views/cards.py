"""A case, as a moderator reviews it. A card holds evidence, so it is never posted in the group."""

import time
from collections.abc import Iterator, Sequence

from bot.cases import Appeal, Case, Status
from bot.groups import Group
from bot.platforms.base import Platform
from bot.posts import Bold, Button, Link, Post, Text, lines, name_of, rows_of, say, spoiler
from bot.store.database import Transaction
from bot.views import labels
from classifiers.taxonomy import DANGEROUS
from policies.decision import Pattern
from policies.message import Person

QUOTED = 700
QUOTED_IN_INCIDENT = 80
INCIDENT_MESSAGES = 6
LONGEST_ALLOWED_TEXT = 300


def heading(group: Group) -> Text:
    return say(group.words, "card.group", title=Bold(name_of(Person(group.chat, group.title))))


def live_strikes(group: Group, record: Sequence[Case]) -> int:
    since = time.time() - group.policy.strikes.expire_after
    offences = (case.offence for case in record if case.live)
    return sum(each.strike and not each.void and each.time > since for each in offences)


def may_always_allow(case: Case) -> bool:
    offence = case.offence
    return (
        bool(offence.categories)
        and DANGEROUS.isdisjoint(offence.categories)
        and not offence.blocked
        and 0 < len(case.evidence.text) <= LONGEST_ALLOWED_TEXT
    )


async def card(
    store: Transaction, platform: Platform, group: Group, case: Case, *, reminder: bool = False
) -> Post:
    words = group.words
    record = await store.cases.of_member(case.author.id, group.id)
    earlier = sum(
        each.penalised and not each.offence.void for each in record if each.number != case.number
    )
    url = platform.link(group.chat, case.channel, case.message_id) if case.message_id else None
    text = lines(
        say(words, "card.reminder") if reminder else None,
        (Bold(words("card.title", number=case.number, marks=_marks(group, case))),),
        heading(group),
        *_facts(group, case),
        say(words, "card.record", strikes=live_strikes(group, record), cases=earlier),
        *_quotes(group, case),
        *_incident(group, await _incident_cases(store, group, case)),
        (Link(words("card.context"), url),) if url else None,
    )
    return Post(text, rows_of(_buttons(group, case), 2))


def _marks(group: Group, case: Case) -> str:
    marks = {
        f"status.{case.status}": True,
        "mark.urgent": case.offence.urgent and case.status is Status.OPEN,
        "mark.reported": case.reported,
        "mark.appealed": case.appeal is not Appeal.NONE,
        "mark.forwarded": case.forwarded,
    }
    return " · ".join(group.words(key) for key, applies in marks.items() if applies)


def _facts(group: Group, case: Case) -> Iterator[Text]:
    words, offence = group.words, case.offence
    yield say(words, "card.author", name=name_of(case.author), id=case.author.id)
    if case.target:
        yield say(words, "card.target", name=name_of(case.target))
    yield say(words, "card.category", category=labels.grounds(words, case))
    if offence.categories:
        certainty = words("card.sure" if offence.sure else "card.unsure")
        severity = labels.severity(words, offence.severity)
        yield say(words, "card.severity", severity=severity, certainty=certainty)
    if case.rule:
        reasons = [labels.rule_name(words, case.rule)]
        reasons += [words(f"pattern.{pattern}") for pattern in offence.patterns]
        yield say(words, "card.reason", reason=words.listing(list(dict.fromkeys(reasons))))
    if case.live:
        yield say(words, "card.response", response=labels.penalty(words, case))
    else:
        would = labels.response(words, offence.actions, case.mute_seconds, strike=offence.strike)
        yield say(words, "card.watched", response=would)
    for action, refusal in case.failures.items():
        yield say(
            words, "card.failed", action=words(f"action.{action}"), why=words(f"refusal.{refusal}")
        )


def _quotes(group: Group, case: Case) -> Iterator[Text]:
    words, evidence = group.words, case.evidence
    if evidence.text:
        yield say(words, "card.text", text=spoiler(evidence.text, QUOTED))
    else:
        yield say(words, "card.no_text")
    if evidence.note:
        yield say(words, "card.note", text=spoiler(evidence.note, 150))
    if evidence.plea:
        yield say(words, "card.plea", text=spoiler(evidence.plea, 300))


async def _incident_cases(store: Transaction, group: Group, case: Case) -> list[Case]:
    offence, windows = case.offence, group.policy.patterns
    reach = {
        Pattern.REPEATED_TARGETING: windows.repeated_targeting.within,
        Pattern.PILE_ON: windows.pile_on.within,
    }
    within = max((reach[each] for each in offence.patterns if each in reach), default=0)
    if not within or offence.target is None:
        return []
    aimed = await store.cases.aimed_at(
        group.id, offence.target, offence.time - within, offence.time + within
    )
    return [
        other
        for other in reversed(aimed)
        if other.number != case.number
        and other.offence.categories
        and not other.offence.void
        and (Pattern.PILE_ON in offence.patterns or other.author.id == case.author.id)
    ]


def _incident(group: Group, others: Sequence[Case]) -> Iterator[Text]:
    if others:
        yield say(group.words, "card.incident", number=len(others))
    for other in others[-INCIDENT_MESSAGES:]:
        text = spoiler(other.evidence.text or "…", QUOTED_IN_INCIDENT)
        yield say(
            group.words,
            "card.incident_row",
            number=other.number,
            name=name_of(other.author),
            text=text,
        )


def _buttons(group: Group, case: Case) -> Iterator[Button]:
    offered = {
        "confirm": case.reviewable,
        "dismiss": case.reviewable,
        "case_mute": case.reviewable and not (case.bans or case.mutes_at(time.time())),
        "case_ban": case.reviewable and not case.bans,
        "pardon": case.penalised and not case.offence.void,
        "allow": may_always_allow(case)
        and (case.reviewable or case.status is Status.DISMISSED)
        and case.evidence.text not in group.policy.allowed_texts,
    }
    for command, applies in offered.items():
        if applies:
            yield Button(group.words(f"button.{command}"), group.id, f"{command} {case.number}")
