"""Members' reports, as a card shows them."""

from collections.abc import Iterator, Sequence

from bot.domain.cases import Case
from bot.domain.groups import Group
from bot.domain.reports import Report
from bot.text.catalogues import Catalogue
from bot.text.posts import Button, Text, name_of, say, spoiler

LONGEST_DESCRIPTION = 1_500  # of harassment that the bot cannot see
LONGEST_REASON = 300
_REASONS_SHOWN = 5


def reasons(catalogue: Catalogue, reports: Sequence[Report]) -> Iterator[Text]:
    if reports:
        yield say(catalogue, "card.reporters", number=len(reports))
    given = [report.reason for report in reports if report.reason]
    for reason in given[:_REASONS_SHOWN]:
        yield say(catalogue, "card.report_reason", text=spoiler(reason, LONGEST_REASON))


def description(catalogue: Catalogue, reports: Sequence[Report]) -> Iterator[Text]:
    """Show what a member told the bot in private."""
    for report in reports:
        if member := report.signed_by:
            yield say(catalogue, "card.told_by", name=name_of(member), id=member.id)
        else:
            yield say(catalogue, "card.told_unnamed")
        yield say(catalogue, "card.text", text=spoiler(report.reason, LONGEST_DESCRIPTION))
    if not reports:
        yield say(catalogue, "card.no_text")


def closing_buttons(group: Group, case: Case) -> Iterator[Button]:
    """What a member told in private accuses nobody, so it can only be closed, or opened again."""
    if not case.reviewable:
        yield Button(group.catalogue("button.reopen"), group.id, f"reopen {case.number}")
        return
    for command in ("confirm", "dismiss"):
        yield Button(
            group.catalogue(f"tell.button.{command}"), group.id, f"{command} {case.number}"
        )
