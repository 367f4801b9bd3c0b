"""What the engine decides about a message, and what it wants remembered."""

from collections.abc import Collection
from dataclasses import field, replace
from enum import StrEnum
from typing import Self

from classifiers.severity import Severity
from classifiers.taxonomy import EVERYDAY, Category
from policies.context import AimedAt, Circumstance
from policies.message import Form
from policies.values import value


class Action(StrEnum):
    """What can be done about a message, in the order that it is done."""

    DELETE = "delete"
    WARN = "warn"
    MUTE = "mute"
    BAN = "ban"
    ESCALATE = "escalate"


SANCTIONS = (Action.WARN, Action.MUTE, Action.BAN)  # mildest first


def severest_sanction(actions: Collection[Action]) -> Action | None:
    return next((action for action in reversed(SANCTIONS) if action in actions), None)


class Pattern(StrEnum):
    """Harm that shows only across several messages."""

    REPEATED_TARGETING = "repeated_targeting"
    PILE_ON = "pile_on"
    FLOOD = "flood"


class Hold(StrEnum):
    """The state of an insult that was held because it may have been a joke."""

    WAITING = "waiting"
    LAPSED = "lapsed"  # it was taken well
    RELEASED = "released"  # it was not taken well, and has been acted on


LIKELIER_THAN_NOT = 0.5

# These messages are taken for abuse only because of what was said around them.
_ABUSE_BY_CONTEXT = frozenset(
    {Circumstance.BARBED, Circumstance.FOLLOW_UP, Circumstance.GESTURE, Circumstance.RESENTED}
)
# The probability of these says nothing, since the insult is not in their words.
_UNSCORED = frozenset({Circumstance.BARBED, Circumstance.GESTURE})
_AMUSED = frozenset({Circumstance.LAUGHED, Circumstance.TEASED_BACK})
_COMPLAINTS = frozenset({Circumstance.OBJECTED, Circumstance.REPORTED, Circumstance.RESENTED})


@value
class Offence:
    """What later decisions need to know about a message that was not harmless."""

    key: str
    author: str
    time: float
    target: str | None = None
    categories: tuple[Category, ...] = ()  # empty unless it was abusive
    sure: bool = False
    severity: float = 0.0
    blocked: bool = False
    doxxing: bool = False  # it may give away someone's number or whereabouts
    patterns: tuple[Pattern, ...] = ()
    retort: bool = False
    actions: tuple[Action, ...] = ()
    urgent: bool = False
    burst_start: float | None = None
    tallied: bool = False  # a warning that counts towards a strike
    strike: bool = False
    muted_until: float | None = None
    void: bool = False  # a moderator overturned it
    probability: float = 0.0
    aimed_at: AimedAt = AimedAt.MEMBER
    circumstances: tuple[Circumstance, ...] = ()
    hold: Hold | None = None
    form: Form = Form.TEXT
    pieces: tuple[str, ...] = ()  # the keys of the earlier messages that it was read together with
    cleared_until: float = 0.0  # set if it belongs to an incident that a moderator dismissed

    @property
    def excused(self) -> bool:
        """Whether it may be a joke, is a victim's protest, or was cleared by a moderator."""
        held = self.hold in (Hold.WAITING, Hold.LAPSED)
        overruled = self.void or bool(self.cleared_until)
        return held or overruled or Circumstance.PROTEST in self.circumstances

    @property
    def counts(self) -> bool:
        """Whether it is abuse that counts towards the patterns."""
        return bool(self.categories) and not self.excused and self.form is not Form.NAME

    @property
    def everyday(self) -> bool:
        """Whether it is only the kind of insult that one friend might aim at another in fun."""
        is_insult = bool(self.categories) and EVERYDAY.issuperset(self.categories)
        return is_insult and self.aimed_at is AimedAt.MEMBER and not (self.blocked or self.doxxing)

    @property
    def doubtful(self) -> bool:
        """Whether the model found its words abusive, at a member, but was unsure."""
        is_unsure = bool(self.categories) and not self.sure and self.aimed_at is AimedAt.MEMBER
        return is_unsure and _ABUSE_BY_CONTEXT.isdisjoint(self.circumstances)

    @property
    def faint(self) -> bool:
        """Whether it is too faint to be evidence: probably harmless, and nobody has complained."""
        is_unlikely = not self.sure and self.probability < LIKELIER_THAN_NOT
        return is_unlikely and not self.taken_badly and _UNSCORED.isdisjoint(self.circumstances)

    @property
    def gesture(self) -> bool:
        return Circumstance.GESTURE in self.circumstances

    @property
    def undecided(self) -> bool:
        """Whether it has drawn nothing so far only because it might be harmless."""
        return self.hold in (Hold.WAITING, Hold.LAPSED) or (self.gesture and not self.actions)

    @property
    def laughed_at(self) -> bool:
        """Whether its target laughed or teased back."""
        return not _AMUSED.isdisjoint(self.circumstances)

    @property
    def taken_well(self) -> bool:
        """Whether it proved to be a joke. A laugh makes no joke of a threat or a slur."""
        return self.laughed_at and self.everyday

    @property
    def taken_badly(self) -> bool:
        return not _COMPLAINTS.isdisjoint(self.circumstances)

    def noting(self, circumstance: Circumstance) -> Self:
        return replace(self, circumstances=(*self.circumstances, circumstance))


@value
class Decision:
    """The actions that a message draws, and why."""

    actions: tuple[Action, ...] = ()
    rule: str | None = None  # the name of the severest rule that matched
    severity: Severity = field(default_factory=Severity)
    blocked: tuple[str, ...] = ()  # the group's blocked words that it holds
    patterns: tuple[Pattern, ...] = ()
    strike: bool = False
    strikes: int = 0  # the author's live strikes, this one included
    mute_seconds: int = 0
    urgent: bool = False
    while_muted: bool = False
    supersedes: tuple[str, ...] = ()  # the keys of earlier referrals that its alert now covers
    pieces: tuple[str, ...] = ()  # the keys of earlier messages that are deleted with it
    offence: Offence | None = None  # None when there is nothing new to remember
