"""Opening concerns for members in distress.

Their tasks name only the group, since a task is not encrypted. Whoever carries one out looks
through the group's concerns for what is due.
"""

import secrets
from collections.abc import Sequence

from bot import clock
from bot.domain.cases import Evidence
from bot.domain.concerns import GATHERS_FOR, Concern, WorryingMessage
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction
from policies.message import Message, Person

_LONGEST_TEXT = 500


async def record_distress(
    store: Transaction, group: int, messages: Sequence[tuple[Message, str]]
) -> None:
    """Add messages, each with its author's own words, to their authors' concerns."""
    now = clock.now()
    stored = await store.concerns.in_group(group)
    current = {each.member.id: each for each in stored if now - each.opened_at < GATHERS_FOR}
    changed: dict[str, Concern] = {}
    for message, words in messages:
        evidence = Evidence.of(message, words)
        member = Person(message.author.id, evidence.author_name, message.author.handle)
        before = current.get(member.id) or Concern(group, secrets.token_hex(8), member, now)
        worrying = WorryingMessage(message.channel, message.id, evidence.text[:_LONGEST_TEXT])
        if (concern := before.with_message(worrying, now)) != before:
            current[member.id] = changed[member.id] = concern
    await store.concerns.save(changed.values())
    await store.tasks.add(*alert_tasks(list(changed.values())))
    if any(not concern.comforted for concern in changed.values()):
        await store.tasks.add(Task(group, Kind.COMFORT))


async def resend_concerns(store: Transaction, group: int) -> None:
    """Send the alerts that reached nobody, now that there is somewhere to send them."""
    await store.tasks.add(*alert_tasks(await store.concerns.in_group(group)))


def alert_tasks(concerns: Sequence[Concern]) -> set[Task]:
    return {
        Task(concern.group, Kind.CONCERN, due=concern.next_alert)
        for concern in concerns
        if concern.next_alert is not None
    }
