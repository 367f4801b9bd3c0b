"""A group's past, as the engine sees it."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass

from policies.decision import Offence
from policies.message import Message

# Patterns look at this many of a member's latest offences, so a raid costs no more per message.
DEPTH = 100


@dataclass(frozen=True, slots=True)
class History:
    """What bears on one message. The default is a member's first message."""

    offences: tuple[Offence, ...] = ()  # by or at its author or target, itself aside
    strikes: tuple[float, ...] = ()  # when its author earned each
    muted_until: float = 0.0
    earlier: Offence | None = None  # this same message, before an edit
    repeats: int = 0  # how often its author has just sent this text


class Ledger:
    """One group's offences, indexed to give each message its history."""

    def __init__(self, offences: Iterable[Offence] = ()) -> None:
        self._offences: dict[str, Offence] = {}
        self._involving: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=DEPTH))
        self._strikes: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=DEPTH))
        self._muted_until: dict[str, float] = {}
        for offence in offences:
            self.remember(offence)

    def __len__(self) -> int:
        return len(self._offences)

    def remember(self, offence: Offence) -> None:
        earlier = self._offences.get(offence.key)
        self._offences[offence.key] = offence
        if offence.void:
            return
        if earlier is not None and earlier.void:
            earlier = None
        if earlier is None:
            for member in (offence.author, offence.target):
                if member is not None:
                    self._involving[member].append(offence.key)
        if offence.strike and not (earlier and earlier.strike):
            self._strikes[offence.author].append(offence.time)
        if offence.muted_until and offence.muted_until > self._muted_until.get(offence.author, 0):
            self._muted_until[offence.author] = offence.muted_until

    def history(self, message: Message, repeats: int = 0) -> History:
        author = message.author.id
        keys = dict.fromkeys(self._involving.get(author, ()))
        if message.target:
            keys.update(dict.fromkeys(self._involving.get(message.target.id, ())))
        keys.pop(message.key, None)
        return History(
            offences=tuple(map(self._offences.__getitem__, keys)),
            strikes=tuple(self._strikes.get(author, ())),
            muted_until=self._muted_until.get(author, 0.0),
            earlier=self._offences.get(message.key),
            repeats=repeats,
        )
