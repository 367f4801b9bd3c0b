"""What a report does to its case. It never punishes by itself."""

import re
from dataclasses import replace

from bot.casework.consequences import alert_again
from bot.domain.cases import Case, Status
from bot.domain.reports import URGENT_FROM, Report
from bot.store.database import Transaction
from policies.message import Person

_SHORTEST_NAME = 3


async def add_report(
    store: Transaction, case: Case, reporter: str, report: Report, now: float
) -> None:
    """Send a case to the moderators if it is newly reported, or they have more to read."""
    before = await store.reports.on_case(case.group, case.number)
    await store.reports.add(case.group, case.number, reporter, report, now)
    after = await store.reports.on_case(case.group, case.number)
    if not case.reviewable:
        return
    is_first = not (case.reported and case.status is Status.OPEN)
    turns_urgent = len(after) >= URGENT_FROM and not case.offence.urgent
    adds_reason = bool(report.reason) and after != before and len(after) <= URGENT_FROM
    if not (is_first or turns_urgent or adds_reason):
        return
    offence = replace(case.offence, urgent=case.offence.urgent or turns_urgent)
    case = replace(case, offence=offence, status=Status.OPEN, opened_at=now, reported=True)
    await store.cases.revise([case])
    await alert_again(store, case, now)


def unsigned(reason: str, reporter: Person) -> Report:
    """Make a report whose reason does not hold its maker's name, handle or id."""
    names = [name for name in re.findall(r"\w+", reporter.name) if len(name) >= _SHORTEST_NAME]
    own = "|".join(map(re.escape, filter(None, (reporter.id, reporter.handle, *names))))
    return Report(re.sub(rf"(?i)@?(?<!\w)(?:{own})(?!\w)", "…", reason))
