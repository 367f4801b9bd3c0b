"""A case, as a moderator reviews it. A card holds evidence, so it is never posted in the group."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot import clock
from bot.domain.cases import Appeal, Case, CaseFile, Origin, Status
from bot.domain.groups import Group
from bot.text.posts import Bold, Button, Link, Post, Text, lines, name_of, rows_of, say, spoiler
from bot.views import labels, reports
from classifiers.taxonomy import DANGEROUS
from policies.lasting import LASTING_FORMS
from policies.message import Person

QUOTED = 700
QUOTED_IN_INCIDENT = 80
INCIDENT_MESSAGES = 6
_TIME = "%Y-%m-%d %H:%M UTC"
LONGEST_ALLOWED_TEXT = 300


def heading(group: Group) -> Text:
    return say(group.catalogue, "card.group", title=Bold(group.name))


def live_strikes(group: Group, record: Sequence[Case]) -> int:
    since = clock.now() - group.policy.strikes.expire_after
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


def card(group: Group, file: CaseFile, *, reminder: bool = False) -> Post:
    catalogue, case = group.catalogue, file.case
    told = case.origin is Origin.TOLD
    text = lines(
        say(catalogue, "card.reminder") if reminder else None,
        (Bold(catalogue("card.title", number=case.number, marks=_marks(group, case))),),
        heading(group),
        *(reports.description(catalogue, file.reports) if told else _details(group, file)),
        (Link(catalogue("card.context"), file.link),) if file.link else None,
    )
    return Post(text, rows_of(_buttons(group, file), 2))


def _details(group: Group, file: CaseFile) -> Iterator[Text]:
    catalogue, case, record = group.catalogue, file.case, file.record
    earlier = sum(each.penalty_stands for each in record if each.number != case.number)
    yield from _facts(group, case)
    yield say(catalogue, "card.record", strikes=live_strikes(group, record), cases=earlier)
    yield from _quotes(group, case)
    yield from reports.reasons(catalogue, file.reports)
    yield from _incident(group, file.incident)


def _marks(group: Group, case: Case) -> str:
    marks = {
        f"status.{case.status}": True,
        "mark.urgent": case.offence.urgent and case.status is Status.OPEN,
        "mark.reported": case.reported,
        "mark.appealed": case.appeal is not Appeal.NONE,
        "mark.forwarded": case.forwarded,
    }
    return " · ".join(group.catalogue(key) for key, applies in marks.items() if applies)


def _facts(group: Group, case: Case) -> Iterator[Text]:
    catalogue, offence = group.catalogue, case.offence
    yield say(catalogue, "card.time", time=f"{datetime.fromtimestamp(offence.time, UTC):{_TIME}}")
    yield say(catalogue, "card.author", name=name_of(case.author), id=case.author.id)
    if case.target:
        yield say(catalogue, "card.target", name=name_of(case.target))
    yield say(catalogue, "card.category", category=labels.grounds(catalogue, case))
    if offence.categories:
        certainty = catalogue("card.sure" if offence.sure else "card.unsure")
        severity = labels.severity(catalogue, offence.severity, offence.categories)
        yield say(catalogue, "card.severity", severity=severity, certainty=certainty)
    if case.rule:
        reasons = [labels.rule_name(catalogue, case.rule)]
        reasons += [catalogue(f"pattern.{pattern}") for pattern in offence.patterns]
        yield say(catalogue, "card.reason", reason=catalogue.listing(list(dict.fromkeys(reasons))))
    if why := labels.why(catalogue, case):
        yield say(catalogue, "card.why", why=why)
    if case.live:
        yield say(catalogue, "card.response", response=labels.penalty(catalogue, case))
    else:
        would = labels.response(
            catalogue, offence.actions, case.mute_seconds, strike=offence.strike
        )
        yield say(catalogue, "card.watched", response=would)
    if case.handled_by:
        moderator = Person(case.handled_by, case.evidence.moderator_name)
        yield say(catalogue, "card.ruled_by", name=name_of(moderator))
    if offence.form in LASTING_FORMS and case.reviewable:
        yield say(catalogue, "card.left_behind")
    for action, refusal in case.failures.items():
        yield say(
            catalogue,
            "card.failed",
            action=catalogue(f"action.{action}"),
            why=catalogue(f"refusal.{refusal}"),
        )


def _quotes(group: Group, case: Case) -> Iterator[Text]:
    catalogue, evidence = group.catalogue, case.evidence
    if evidence.text:
        yield say(catalogue, "card.text", text=spoiler(evidence.text, QUOTED))
    elif evidence.exposed:
        yield say(catalogue, "card.exposed")
    elif not evidence.medium:
        yield say(catalogue, "card.no_text")
    if evidence.medium:
        yield say(catalogue, "card.medium", medium=catalogue(f"medium.{evidence.medium}"))
    if evidence.note:
        yield say(catalogue, "card.note", text=spoiler(evidence.note, 150))
    if evidence.plea:
        yield say(catalogue, "card.plea", text=spoiler(evidence.plea, 300))


def _incident(group: Group, others: Sequence[Case]) -> Iterator[Text]:
    if others:
        yield say(group.catalogue, "card.incident", number=len(others))
    for other in others[-INCIDENT_MESSAGES:]:
        text = spoiler(other.evidence.text or "…", QUOTED_IN_INCIDENT)
        yield say(
            group.catalogue,
            "card.incident_row",
            number=other.number,
            name=name_of(other.author),
            text=text,
        )


def _confirming(group: Group, file: CaseFile) -> Iterator[Button]:
    """Each button names the last case that it covers, so a newer case is not confirmed unseen."""
    catalogue, case, rest = group.catalogue, file.case, file.rest_of_incident
    if rest and case.live and not case.offence.void:
        label = catalogue("button.confirm_incident", number=len(rest) + case.reviewable)
        last = max(other.number for other in rest)
        yield Button(label, group.id, f"confirm {case.number} {last}")
    if case.reviewable:
        label = catalogue("button.confirm_one" if rest and case.live else "button.confirm")
        yield Button(label, group.id, f"confirm {case.number} 0")


def _buttons(group: Group, file: CaseFile) -> Iterator[Button]:
    case = file.case
    if case.origin is Origin.TOLD:
        yield from reports.closing_buttons(group, case)
        return
    yield from _confirming(group, file)
    offered = {
        "reveal": bool(case.evidence.exposed),
        "dismiss": case.reviewable,
        "case_mute": case.reviewable and not (case.bans or case.mutes_at(clock.now())),
        "case_ban": case.reviewable and not case.bans,
        "pardon": case.penalty_stands,
        "friends": case.pair is not None and case.pair not in group.friends,
        "not_friends": case.pair in group.friends,
        "allow": may_always_allow(case)
        and (case.reviewable or case.status is Status.DISMISSED)
        and not file.text_allowed,
        "reopen": not case.reviewable,
    }
    for command, applies in offered.items():
        if applies:
            label = group.catalogue(f"button.{command}")
            yield Button(label, group.id, f"{command} {case.number}")
