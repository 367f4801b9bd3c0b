"""Recalling a deleted message from its case, so that a reply's quote of it can be checked."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.cases import Case
from bot.judging.own_words import has_quotes
from bot.store.database import Database
from policies.message import Message, Parent


async def with_deleted_parents(database: Database, messages: Sequence[Message]) -> list[Message]:
    """Restore deleted parents from their cases. It queries only if a reply quotes one."""
    wanted = {
        place: message.key_of(message.parent.id)
        for place, message in enumerate(messages)
        if message.parent and message.parent.text is None and has_quotes(message)
    }
    filled = list(messages)
    if wanted:
        found = await database.transact(lambda store: store.cases.by_key(set(wanted.values())))
        cases = {key: case for (_, key), case in found.items()}
        for place, key in wanted.items():
            if key in cases:
                filled[place] = replace(filled[place], parent=_as_parent(cases[key]))
    return filled


def _as_parent(case: Case) -> Parent:
    return Parent(case.message_id, case.author, case.evidence.words)
