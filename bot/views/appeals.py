"""What members are told in private: about their own cases, and of their reports."""

from collections.abc import Sequence

from bot.domain.cases import Appeal, Case, Evidence, Origin, Status
from bot.domain.groups import Group
from bot.text.catalogues import Catalogue
from bot.text.posts import Button, File, Post, Text, lines, rows_of, say, spoiler
from bot.views import labels
from bot.views.cards import heading
from policies.decision import Action

_QUOTED = 300
_LISTED = 10


def may_appeal(case: Case) -> bool:
    return case.penalty_stands and case.appeal is Appeal.NONE


def may_give_reason(case: Case) -> bool:
    """An appeal that was made without a reason is not used up until it has one."""
    appealed = case.appeal in (Appeal.WAITING, Appeal.HEARD) and not case.offence.void
    expired = case.evidence == Evidence()  # and with it any reason that was given
    return may_appeal(case) or (appealed and not case.evidence.plea and not expired)


def explanation(group: Group, case: Case) -> Post:
    """Say why, and where the case stands. After a mistake, hand the deleted text back."""
    catalogue, text = group.catalogue, case.evidence.words
    returned = case.status is Status.DISMISSED and Action.DELETE in case.imposed and bool(text)
    body = lines(
        heading(group),
        say(
            catalogue,
            "appeal.why",
            number=case.number,
            grounds=labels.grounds(catalogue, case),
            response=labels.penalty(catalogue, case),
        ),
        say(catalogue, "notice.reason", reason=case.public_note) if case.public_note else None,
        say(catalogue, "appeal.text", text=spoiler(text, _QUOTED)) if text else None,
        say(catalogue, f"appeal.standing.{_standing(case)}"),
        _about_reason(catalogue, case),
        say(catalogue, "appeal.returned") if returned else None,
    )
    plead = Button(catalogue("button.plead"), group.id, f"plead {case.number}")
    return Post(
        body,
        ((plead,),) if may_appeal(case) else (),
        File(f"message-{case.number}.txt", text.encode()) if returned else None,
    )


def own_cases(catalogue: Catalogue, cases: Sequence[tuple[Group, Case]]) -> Post:
    cases = cases[:_LISTED]
    rows = (
        say(
            catalogue,
            "appeal.row",
            group=heading(group),
            number=case.number,
            response=labels.penalty(catalogue, case),
            status=catalogue(f"appeal.state.{_standing(case)}"),
        )
        for group, case in cases
    )
    buttons = (Button(str(c.number), c.group, f"appeal {c.number}") for _, c in cases)
    return Post(lines(say(catalogue, "appeal.list"), *rows), rows_of(buttons, 5))


def report_outcome(group: Group, case: Case) -> Post:
    """Tell a reporter what came of it, but not what the other member's penalty was."""
    if case.status is Status.CONFIRMED or case.penalty_stands:
        outcome = "upheld"
    else:
        outcome = "lapsed" if case.status is Status.LAPSED else "declined"
    table = "tell" if case.origin is Origin.TOLD else "reporting"
    return Post(lines(heading(group), say(group.catalogue, f"{table}.{outcome}")))


def _about_reason(catalogue: Catalogue, case: Case) -> Text | None:
    if case.evidence.plea:
        return say(catalogue, "appeal.reason", text=spoiler(case.evidence.plea, _QUOTED))
    if may_appeal(case) or not may_give_reason(case):
        return None
    key = "appeal.ask_reason" if case.appeal is Appeal.WAITING else "appeal.late_reason"
    return say(catalogue, key, command=f"/appeal {case.number}")


def _standing(case: Case) -> str:
    if case.offence.void:
        return case.status
    if case.appeal is Appeal.WAIVED:
        return "waived"
    if case.appeal is Appeal.HEARD:
        return "upheld" if case.status is Status.CONFIRMED else "unheard"
    return "waiting" if case.appeal is Appeal.WAITING else "appealable"
