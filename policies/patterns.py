"""Telling hounding from a quarrel."""

from collections.abc import Sequence
from dataclasses import dataclass

from policies.decision import Offence, Pattern
from policies.history import History
from policies.message import Message
from policies.schema import Patterns, Window

# A victim who answers this soon need not reply to, or mention, the attacker.
RETORT_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Hounding:
    """Where an abusive message stands among the incidents around it."""

    part_of: tuple[Pattern, ...] = ()
    opened: tuple[Pattern, ...] = ()  # those of them that begin with it
    target_under: tuple[Pattern, ...] = ()  # all incidents open on its target, whoever is behind
    retort: bool = False  # its author is the victim of one, answering back


def find_hounding(message: Message, history: History, patterns: Patterns) -> Hounding:
    """Place an abusive message. An incident stays open until its window passes quietly."""
    windows = {
        Pattern.REPEATED_TARGETING: patterns.repeated_targeting,
        Pattern.PILE_ON: patterns.pile_on,
    }
    abuse = [offence for offence in history.offences if offence.categories and not offence.retort]
    recent = {
        pattern: [offence for offence in abuse if message.time - offence.time <= window.within]
        for pattern, window in windows.items()
    }
    if any(_answers_back(message, pattern, recent[pattern]) for pattern in windows):
        return Hounding(retort=True)
    if message.target is None or message.target.id == message.author.id:
        return Hounding()

    author, target = message.author.id, message.target.id
    part_of, opened, target_under = [], [], []
    for pattern, window in windows.items():
        attacks = [offence for offence in recent[pattern] if offence.target == target]
        under_way = any(pattern in attack.patterns for attack in attacks)
        if pattern is Pattern.REPEATED_TARGETING:
            attacks = [attack for attack in attacks if attack.author == author]
        if any(pattern in attack.patterns for attack in attacks):
            part_of.append(pattern)
        elif _is_incident(pattern, window, author, target, attacks, recent[pattern]):
            part_of.append(pattern)
            opened.append(pattern)
        if under_way or pattern in part_of:
            target_under.append(pattern)
    return Hounding(tuple(part_of), tuple(opened), tuple(target_under))


def _is_incident(
    pattern: Pattern,
    window: Window,
    author: str,
    target: str,
    attacks: Sequence[Offence],
    recent: Sequence[Offence],
) -> bool:
    attackers = {author, *(attack.author for attack in attacks)}
    received = len(attacks) + 1
    returned = sum(offence.author == target and offence.target in attackers for offence in recent)
    size = len(attackers) if pattern is Pattern.PILE_ON else received
    # Someone who gives back half of what they get is in a quarrel, not a victim.
    return size >= window.count and 2 * returned < received


def _answers_back(message: Message, pattern: Pattern, recent: Sequence[Offence]) -> bool:
    attacks = [offence for offence in recent if offence.target == message.author.id]
    incident = [attack for attack in attacks if pattern in attack.patterns]
    if not incident:
        return False
    if message.target is None:
        return any(message.time - attack.time <= RETORT_SECONDS for attack in incident)
    involved = attacks if pattern is Pattern.PILE_ON else incident
    return any(attack.author == message.target.id for attack in involved)
