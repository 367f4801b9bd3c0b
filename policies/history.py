"""A group's past, as the engine sees it."""

from collections.abc import Iterable
from typing import TypeVar

from policies.decision import Hold, Offence
from policies.message import Message
from policies.values import value

# Patterns look at this many of a member's latest offences, so a raid costs no more per message.
DEPTH = 100

Item = TypeVar("Item")


@value
class History:
    """The past that matters to one message. The default is that of a member's first message."""

    offences: tuple[Offence, ...] = ()  # by or at its author or target, except this message's own
    strikes: tuple[float, ...] = ()  # when its author earned each
    muted_until: float = 0.0
    earlier: Offence | None = None  # this same message, before an edit
    repeats: int = 0  # how often its author has just sent this text
    cleared_until: float = 0.0  # until when a moderator's dismissal covers its author and target

    @property
    def earlier_drew(self) -> bool:
        """Whether this same message was acted on before its edit."""
        return bool(self.earlier and self.earlier.actions and not self.earlier.void)


class Ledger:
    """One group's offences, indexed to give each message its history."""

    def __init__(self, offences: Iterable[Offence] = ()) -> None:
        self._offences: dict[str, Offence] = {}
        self._involving: dict[str, tuple[str, ...]] = {}
        self._unaimed: tuple[str, ...] = ()  # held messages whose target is not known
        self._strikes: dict[str, tuple[float, ...]] = {}
        self._muted_until: dict[str, float] = {}
        self._cleared_until: dict[frozenset[str | None], float] = {}
        for offence in offences:
            self.remember(offence)

    def __len__(self) -> int:
        return len(self._offences)

    def remember(self, offence: Offence) -> None:
        earlier = self._offences.get(offence.key)
        self._offences[offence.key] = offence
        if offence.cleared_until:
            pair = frozenset((offence.author, offence.target))
            self._cleared_until[pair] = max(offence.cleared_until, self._cleared_until.get(pair, 0))
        if offence.void:
            return
        if earlier is not None and earlier.void:
            earlier = None
        known = (earlier.author, earlier.target) if earlier else ()
        for member in (offence.author, offence.target):
            if member is not None and member not in known:
                _append(self._involving, member, offence.key)
        if offence.hold is Hold.WAITING and offence.target is None and earlier is None:
            self._unaimed = (*self._unaimed[1 - DEPTH :], offence.key)
        if offence.strike and not (earlier and earlier.strike):
            _append(self._strikes, offence.author, offence.time)
        if offence.muted_until and offence.muted_until > self._muted_until.get(offence.author, 0):
            self._muted_until[offence.author] = offence.muted_until

    def history(self, message: Message, repeats: int = 0) -> History:
        target = message.target.id if message.target else None
        return self._history(message.key, message.author.id, target, repeats)

    def history_of(self, offence: Offence) -> History:
        return self._history(offence.key, offence.author, offence.target, 0)

    def concerning(self, member: str) -> list[Offence]:
        """Return the offences by or at a member, and the held ones that may be at them."""
        keys = dict.fromkeys((*self._involving.get(member, ()), *self._unaimed))
        return [self._offences[key] for key in keys]

    def _history(self, key: str, author: str, target: str | None, repeats: int) -> History:
        keys = dict.fromkeys(self._involving.get(author, ()))
        if target is not None:
            keys.update(dict.fromkeys(self._involving.get(target, ())))
        keys.pop(key, None)
        return History(
            offences=tuple(map(self._offences.__getitem__, keys)),
            strikes=self._strikes.get(author, ()),
            muted_until=self._muted_until.get(author, 0.0),
            earlier=self._offences.get(key),
            repeats=repeats,
            cleared_until=self._cleared_until.get(frozenset((author, target)), 0.0),
        )


def _append(latest: dict[str, tuple[Item, ...]], member: str, item: Item) -> None:
    """Append to a member's latest items.

    Most members have one item, and a deque would take ten times a tuple's memory for it.
    """
    latest[member] = (*latest.get(member, ())[1 - DEPTH :], item)
