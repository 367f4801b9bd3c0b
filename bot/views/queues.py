"""Lists of cases, for moderators."""

from collections.abc import Sequence

from bot.domain.cases import Case, ReviewQueue
from bot.domain.groups import Group
from bot.text.posts import Button, Post, Text, lines, name_of, rows_of, say, spoiler
from bot.views import labels
from bot.views.cards import heading

LISTED = 10
_QUOTED = 60


def digest(group: Group, queue: ReviewQueue) -> Post:
    title = say(group.catalogue, "queue.waiting", number=queue.count)
    rest = Button(group.catalogue("button.dismiss_rest"), group.id, f"dismiss_rest {queue.newest}")
    latest = Button(group.catalogue("button.latest"), group.id, "cases latest")
    post = listing(group, title, queue.worst)
    return Post(post.text, (*post.buttons, (rest, latest)))


def rush(group: Group, cases: Sequence[Case]) -> Post:
    worst = sorted(cases, key=lambda case: -case.priority)[:LISTED]
    return listing(group, say(group.catalogue, "queue.rush", number=len(cases)), worst)


def listing(group: Group, title: Text, cases: Sequence[Case]) -> Post:
    """List cases, each with a button that opens its card."""
    catalogue = group.catalogue
    rows = (
        say(
            catalogue,
            "queue.row",
            number=case.number,
            name=name_of(case.author),
            grounds=labels.grounds(catalogue, case),
            status=catalogue(f"status.{case.status}" if case.live else "mark.watched"),
            text=spoiler(case.evidence.text, _QUOTED)
            if case.evidence.text
            else labels.penalty(catalogue, case),
        )
        for case in cases
    )
    buttons = (Button(str(case.number), group.id, f"cases {case.number}") for case in cases)
    return Post(lines(heading(group), title, *rows), rows_of(buttons, 5))
