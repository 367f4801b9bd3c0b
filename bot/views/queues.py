"""Lists of cases, for moderators."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.cases import Case
from bot.groups import Group
from bot.posts import Button, Post, Text, lines, name_of, rows_of, say, spoiler
from bot.store.cases import MOST_COUNTED
from bot.store.database import Transaction
from bot.views import labels
from bot.views.cards import heading

LISTED = 10
_QUOTED = 60


@dataclass(frozen=True, slots=True)
class Queue:
    """The cases that wait for a moderator."""

    worst: list[Case]
    length: int
    newest: int  # the group's last case number as this was read

    @property
    def count(self) -> str:
        return f"{self.length}+" if self.length >= MOST_COUNTED else str(self.length)


async def load_queue(store: Transaction, group: Group) -> Queue:
    return Queue(
        await store.cases.queue(group.id, LISTED),
        await store.cases.queue_length(group.id),
        (await store.cases.counters([group.id]))[group.id].last_case,
    )


def digest(group: Group, queue: Queue) -> Post:
    title = say(group.words, "queue.waiting", number=queue.count)
    rest = Button(group.words("button.dismiss_rest"), group.id, f"dismiss_rest {queue.newest}")
    latest = Button(group.words("button.latest"), group.id, "cases latest")
    post = listing(group, title, queue.worst)
    return Post(post.text, (*post.buttons, (rest, latest)))


def rush(group: Group, cases: Sequence[Case]) -> Post:
    worst = sorted(cases, key=lambda case: -case.priority)[:LISTED]
    return listing(group, say(group.words, "queue.rush", number=len(cases)), worst)


def listing(group: Group, title: Text, cases: Sequence[Case]) -> Post:
    """List cases, each with a button that opens its card."""
    words = group.words
    rows = (
        say(
            words,
            "queue.row",
            number=case.number,
            name=name_of(case.author),
            grounds=labels.grounds(words, case),
            status=words(f"status.{case.status}" if case.live else "mark.watched"),
            text=spoiler(case.evidence.text, _QUOTED)
            if case.evidence.text
            else labels.penalty(words, case),
        )
        for case in cases
    )
    buttons = (Button(str(case.number), group.id, f"cases {case.number}") for case in cases)
    return Post(lines(heading(group), title, *rows), rows_of(buttons, 5))
