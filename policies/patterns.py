"""Finding repeated targeting and pile-ons ("hounding"), and telling them from a quarrel."""

from collections.abc import Sequence

from policies.context import AimedAt, Circumstance
from policies.decision import Offence, Pattern
from policies.history import History
from policies.schema import Patterns, Window
from policies.values import value

# A victim who answers this soon need not reply to, or mention, the attacker.
_RETORT_SECONDS = 600
_RETORTS_A_PROVOCATION = 2


@value
class Hounding:
    """How an abusive message relates to incidents of repeated targeting or piling on."""

    part_of: tuple[Pattern, ...] = ()
    opened: tuple[Pattern, ...] = ()  # the incidents in `part_of` that this message starts
    target_under: tuple[Pattern, ...] = ()  # all incidents open on its target, by any author
    retort: bool = False  # its author is an incident's victim, answering back
    provoked: bool = False  # there is no incident, but its author has just been attacked

    @property
    def answers_attack(self) -> bool:
        return self.retort or self.provoked


def find_hounding(offence: Offence, history: History, patterns: Patterns) -> Hounding:
    """Find the incidents that abuse belongs to. One ends after a whole window with no attack."""
    windows = {
        Pattern.REPEATED_TARGETING: patterns.repeated_targeting,
        Pattern.PILE_ON: patterns.pile_on,
    }
    abuse = _countable(offence, history)
    recent = {
        pattern: [past for past in abuse if offence.time - past.time <= window.within]
        for pattern, window in windows.items()
    }
    if any(_answers_back(offence, pattern, recent[pattern]) for pattern in windows):
        return Hounding(retort=True)
    if _is_provoked(offence, history.offences):
        return Hounding(provoked=True)
    if offence.target is None or offence.faint:
        return Hounding()

    part_of, opened, target_under = [], [], []
    for pattern, window in windows.items():
        attacks = _attacks_on(offence.target, recent[pattern])
        series = _same_series(offence, pattern, attacks)
        if _is_open(pattern, series):
            part_of.append(pattern)
        elif _is_incident(offence, pattern, window, series, recent[pattern]):
            part_of.append(pattern)
            opened.append(pattern)
        if pattern in part_of or _is_open(pattern, attacks):
            target_under.append(pattern)
    return Hounding(tuple(part_of), tuple(opened), tuple(target_under))


def _countable(offence: Offence, history: History) -> list[Offence]:
    """Return the past abuse that counts. An insult that was sent in pieces counts once."""
    pieces = {key for each in (offence, *history.offences) for key in each.pieces}
    return [
        past
        for past in history.offences
        if past.counts and not (past.faint or past.key in pieces or _was_hounded(past))
    ]


def _attacks_on(target: str, abuse: Sequence[Offence]) -> list[Offence]:
    return [past for past in abuse if past.target == target and not past.retort]


def _same_series(offence: Offence, pattern: Pattern, attacks: list[Offence]) -> list[Offence]:
    """Return the attacks that make a pattern with an offence: anyone's, or only its author's."""
    if pattern is Pattern.PILE_ON:
        return attacks
    return [attack for attack in attacks if attack.author == offence.author]


def _is_open(pattern: Pattern, attacks: Sequence[Offence]) -> bool:
    return any(pattern in attack.patterns for attack in attacks)


def _is_incident(
    offence: Offence,
    pattern: Pattern,
    window: Window,
    series: Sequence[Offence],
    recent: Sequence[Offence],
) -> bool:
    attackers = {offence.author, *(attack.author for attack in series)}
    received = len(series) + 1
    returned = sum(past.author == offence.target and past.target in attackers for past in recent)
    size = len(attackers) if pattern is Pattern.PILE_ON else received
    # Someone who gives back half of what they get is in a quarrel, not a victim.
    return size >= window.count and 2 * returned < received


def _was_hounded(past: Offence) -> bool:
    """Say whether an offence was a retort by an incident's victim.

    Such retorts are not counted, or they would make the incident look like a quarrel.
    """
    return past.retort and Circumstance.RETORT not in past.circumstances


def _answers_back(offence: Offence, pattern: Pattern, recent: Sequence[Offence]) -> bool:
    attacks = [past for past in recent if past.target == offence.author]
    incident = [attack for attack in attacks if pattern in attack.patterns]
    if not incident:
        return False
    if offence.target is None:
        return any(offence.time - attack.time <= _RETORT_SECONDS for attack in incident)
    involved = attacks if pattern is Pattern.PILE_ON else incident
    return any(attack.author == offence.target for attack in involved)


def _is_answered_by(past: Offence, offence: Offence) -> bool:
    """Say whether `offence` answers `past`.

    An insult at no known member is taken as aimed at whoever answers it.
    """
    if past.target is None:
        return past.aimed_at is AimedAt.MEMBER and offence.target == past.author
    return past.target == offence.author and offence.target in (past.author, None)


def _is_provoked(offence: Offence, offences: Sequence[Offence]) -> bool:
    """Say whether an everyday insult answers an attack. A retort is itself no provocation."""
    provocations = [
        past.time
        for past in offences
        if _is_answered_by(past, offence)
        and (past.counts or past.doxxing)
        and not past.retort
        and 0 <= offence.time - past.time <= _RETORT_SECONDS
    ]
    if not (provocations and offence.everyday):
        return False
    latest = max(provocations)
    retorts = sum(
        past.author == offence.author and past.retort and past.time >= latest for past in offences
    )
    return retorts < _RETORTS_A_PROVOCATION
