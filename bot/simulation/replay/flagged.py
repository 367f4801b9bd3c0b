"""Flagged messages, kept back while later messages can still change their verdicts."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import ExportEntry
from policies.decision import Decision, Hold
from policies.message import Message, Person

_MOST_RECENT = 2_000
_MOST_HELD = 20_000


@dataclass(slots=True)
class FlaggedMessage:
    """A message that was suspect under some policy, with each policy's verdict."""

    entry: ExportEntry
    target: Person | None
    before: ExportEntry | None
    before_is_clean: bool
    verdicts: tuple[Verdict, ...]

    @property
    def verdict(self) -> Verdict:
        """The main policy's verdict."""
        return self.verdicts[0]

    @property
    def disputed(self) -> bool:
        return len({_effect(verdict.decision) for verdict in self.verdicts}) > 1

    def revise(self, policy: int, verdict: Verdict) -> None:
        self.verdicts = (*self.verdicts[:policy], verdict, *self.verdicts[policy + 1 :])


class PendingMessages:
    """Gives each flagged message out once, with its final verdicts. Its memory is bounded."""

    def __init__(self) -> None:
        self._by_key: dict[tuple[str, str], FlaggedMessage] = {}
        self._recent: deque[tuple[tuple[str, str], FlaggedMessage]] = deque()
        self._held: deque[tuple[tuple[str, str], FlaggedMessage]] = deque()

    def add(self, message: Message, flagged: FlaggedMessage) -> None:
        self._by_key[message.chat, message.key] = flagged
        self._recent.append(((message.chat, message.key), flagged))

    def find(self, chat: str, key: str) -> FlaggedMessage | None:
        return self._by_key.get((chat, key))

    def overflow(self) -> Iterator[FlaggedMessage]:
        while len(self._recent) > _MOST_RECENT:
            key, flagged = self._recent.popleft()
            if any(_is_waiting(verdict.decision) for verdict in flagged.verdicts):
                self._held.append((key, flagged))
            else:
                yield self._give_out(key, flagged)
        while len(self._held) > _MOST_HELD:
            yield self._give_out(*self._held.popleft())

    def rest(self) -> Iterator[FlaggedMessage]:
        for queue in (self._held, self._recent):
            while queue:
                yield self._give_out(*queue.popleft())

    def _give_out(self, key: tuple[str, str], flagged: FlaggedMessage) -> FlaggedMessage:
        if self._by_key.get(key) is flagged:  # a table may use one id twice
            del self._by_key[key]
        return flagged


def _is_waiting(decision: Decision) -> bool:
    return decision.offence is not None and decision.offence.hold is Hold.WAITING


def _effect(decision: Decision) -> tuple[object, ...]:
    return decision.actions, decision.strike, decision.mute_seconds, decision.urgent
