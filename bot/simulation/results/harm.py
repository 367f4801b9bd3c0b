"""Who was hurt, and how.

A message that a simulated mute would have stopped counts here, since its victim did receive it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from bot.judging.verdict import Verdict
from bot.simulation.replay.flagged import FlaggedMessage
from bot.text.posts import name_of
from classifiers.severity import Level
from classifiers.taxonomy import DANGEROUS, Category
from policies.context import AT_NO_MEMBER
from policies.message import Person


def victim_of(flagged: FlaggedMessage) -> Person | None:
    """Return the member whom a message abuses. A retort has no victim."""
    offence, author, target = flagged.verdict.decision.offence, flagged.entry.author, flagged.target
    is_attack = offence and (offence.counts or offence.doxxing) and not offence.retort
    return target if is_attack and target and author.id and target.id != author.id else None


def is_spared(verdict: Verdict) -> bool:
    """Say whether rude words drew nothing because of their conversation, as banter does."""
    decision = verdict.decision
    if not verdict.assessment.abusive or decision.actions or decision.while_muted:
        return False
    counts = decision.offence is not None and decision.offence.counts
    return verdict.context.aimed_at in AT_NO_MEMBER or (bool(verdict.circumstances) and not counts)


def gravest(categories: tuple[Category, ...]) -> Category:
    """Return the main category, unless there is a threat to someone's safety among the others."""
    return next((each for each in categories if each in DANGEROUS), categories[0])


@dataclass
class Victim:
    """The clear or repeated abuse that one member received."""

    person: Person
    attackers: Counter[str] = field(default_factory=Counter)  # by id
    categories: Counter[Category] = field(default_factory=Counter)
    doxxing: int = 0  # how many gave away their number or whereabouts
    while_muted: int = 0  # how many of those messages a mute would have stopped
    unsure: int = 0  # further messages, which are not counted as abuse

    @property
    def messages(self) -> int:
        return self.attackers.total()

    @property
    def gravest_first(self) -> list[tuple[Category, int]]:
        return sorted(self.categories.most_common(), key=lambda each: each[0] not in DANGEROUS)

    def as_json(self) -> dict[str, Any]:
        return {
            "target": self.person.id,
            "target_name": name_of(self.person),
            "messages": self.messages,
            "while_muted": self.while_muted,
            "categories": dict(self.gravest_first),
            "doxxing": self.doxxing,
            "authors": dict(self.attackers.most_common()),
        }


class Harm:
    """The abuse that the main policy found, by victim and by category."""

    def __init__(self) -> None:
        self.attackers: dict[str, Person] = {}
        self._victims: dict[str, Victim] = {}
        self._categories: defaultdict[Category, Counter[Level]] = defaultdict(Counter)

    def add(self, flagged: FlaggedMessage) -> None:
        decision, author = flagged.verdict.decision, flagged.entry.author
        offence = decision.offence
        if offence is None or is_spared(flagged.verdict):
            return
        # A report that a team reads should not name someone as an attacker on one unsure guess.
        is_clear = offence.sure or offence.patterns or flagged.verdict.punished
        category = gravest(offence.categories) if offence.counts else None
        if is_clear and category:
            self._categories[category][decision.severity.level] += 1
        person = victim_of(flagged)
        if person is None:
            return
        if person.id not in self._victims:
            self._victims[person.id] = Victim(person)
        victim = self._victims[person.id]
        if is_clear:
            self.attackers[author.id] = author
            victim.attackers[author.id] += 1
            victim.categories.update([category] if category else [])
            victim.doxxing += offence.doxxing
            victim.while_muted += decision.while_muted
        else:
            victim.unsure += 1

    def most_targeted(self) -> list[Victim]:
        victims = (victim for victim in self._victims.values() if victim.messages)
        return sorted(victims, key=lambda victim: -victim.messages)

    def commonest_categories(self) -> list[tuple[Category, Counter[Level]]]:
        return sorted(self._categories.items(), key=lambda each: -each[1].total())
