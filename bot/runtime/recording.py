"""The intake's second stage: from what screening found to stored cases and concerns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bot.casework.concerns import record_distress
from bot.casework.context import PlatformContext
from bot.casework.recorder import CaseRecorder
from bot.commands.table import COMMANDS
from bot.domain.groups import Group
from bot.judging.screened import ScreenedMessage
from policies.message import Message

_COMMAND = re.compile(r"/(\w+)")


class Suspect(NamedTuple):
    """A message that may draw an action."""

    group: Group
    screened: ScreenedMessage

    @property
    def message(self) -> Message:
        return self.screened.message


class Distress(NamedTuple):
    """A message whose author may harm themselves."""

    group: Group
    message: Message
    words: str  # the author's own


class LiveRecorder:
    """Stores suspects and distress, apart from what turns out to be an admin's."""

    def __init__(self, context: PlatformContext, counts: Counter[str]) -> None:
        self._database, self._admins = context.database, context.admins
        self._counts = counts
        self._cases = CaseRecorder(context.database, context.judge)

    async def record_cases(self, suspects: Sequence[Suspect]) -> None:
        await self._admins.glance(group for group, _ in suspects)
        by_members = []
        for group, suspect in suspects:
            for step in suspect.steps:
                is_admins = self._admins.knows_as_admin(group, step.message.author.id)
                if (judged := step.exempted() if is_admins else step).suspect:
                    by_members.append((group, judged))
        if by_members:
            decisions = await self._cases.record(by_members)
            self._counts.update(action for decision in decisions for action in decision.actions)

    async def record_concerns(self, distressed: Sequence[Distress]) -> None:
        by_group: defaultdict[int, list[tuple[Message, str]]] = defaultdict(list)
        for group, message, words in distressed:
            if not await self._is_admins_command(group, message):
                by_group[group.id].append((message, words))
        for group_id, messages in by_group.items():
            await self._database.transact(
                partial(record_distress, group=group_id, messages=messages)
            )

    async def _is_admins_command(self, group: Group, message: Message) -> bool:
        """What an admin types after /check or /helpline says nothing of how they feel."""
        typed = _COMMAND.match(message.text)
        command = COMMANDS.get(typed[1].lower()) if typed else None
        if not (command and command.rights):
            return False
        await self._admins.glance([group])
        author = message.author.id
        return author == group.chat or self._admins.knows_as_admin(group, author)
