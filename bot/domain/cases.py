"""A case: one message or moderator's order, the action taken on it, and how it was reviewed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.domain.refusals import Refusal
from bot.domain.reports import Report
from bot.text.phone_numbers import hide_phone_numbers
from policies.decision import Action, Offence, Pattern
from policies.durations import DAY
from policies.message import NOBODY, Medium, Message, Person, pair_of
from policies.values import value

INCIDENTS = frozenset({Pattern.REPEATED_TARGETING, Pattern.PILE_ON})
ATTACKS_SHOWN_FOR = 28 * DAY  # every case is kept at least this long


class Origin(StrEnum):
    """What opened a case."""

    POLICY = "policy"
    MODERATOR = "moderator"
    REPORT = "report"
    TOLD = "told"  # a member described harassment in private: it has no message and no author


class Status(StrEnum):
    """Where a case stands."""

    NOTED = "noted"  # no action was taken, but it may become part of a pattern
    OPEN = "open"  # waits for a moderator
    CLOSED = "closed"  # acted on automatically, and needs no review
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"  # a mistake
    PARDONED = "pardoned"
    LAPSED = "lapsed"  # nobody reviewed it


OVERTURNED = (Status.DISMISSED, Status.PARDONED)


class Appeal(StrEnum):
    """A case may be appealed once."""

    NONE = "none"
    WAITING = "waiting"
    HEARD = "heard"
    WAIVED = "waived"  # the member had its evidence erased, so it cannot be reviewed


def storable_name(person: Person) -> str:
    return hide_phone_numbers(_storable(person.name))


def _storable(text: str) -> str:
    """Replace invalid Unicode, which could not be stored and so would let a message escape."""
    return text.encode(errors="replace").decode()


@value
class Evidence:
    """The words and names in a case. They are stored encrypted, and they expire."""

    text: str = ""
    author_name: str = ""
    target_name: str = ""
    terms: tuple[str, ...] = ()
    note: str = ""  # a moderator's reason
    moderator_name: str = ""  # of whoever gave the order or ruled last
    plea: str = ""  # the member's, on appeal
    # A text that may hold someone's details is here instead, where no list or alert shows it.
    exposed: str = ""
    author_handle: str = ""
    medium: Medium | None = None

    @classmethod
    def of(cls, message: Message, words: str, terms: tuple[str, ...] = ()) -> "Evidence":
        target = storable_name(message.target) if message.target else ""
        author, handle = storable_name(message.author), message.author.handle
        text, medium = _storable(words), message.medium
        return cls(text, author, target, terms, author_handle=handle, medium=medium)

    @property
    def words(self) -> str:
        """The message's text, wherever it is kept."""
        return self.text or self.exposed


@value
class Case:
    """A case is numbered within its group. The policy engine sees only its `offence`."""

    group: int
    number: int
    offence: Offence
    origin: Origin
    status: Status
    opened_at: float  # renewed when it goes back into the queue
    channel: str = ""
    topic: str = ""
    message_id: str = ""
    live: bool = True  # false if seen while watching or paused: then nothing was done
    forwarded: bool = False
    # A reaction has no `message_id`, so that nothing can delete the message that it was put on.
    reacted_to: str = ""
    reaction: str = ""
    rule: str = ""
    strikes: int = 0
    mute_seconds: int = 0
    mute_end: float = 0.0  # on the platform's clock
    admins_mute_end: float = 0.0  # when an admin's shorter mute ends, if this one replaced it
    ban_seconds: int | None = None  # None for a ban with no end, and 0 for a kick
    unbanned: bool = False  # its ban has ended or been lifted since
    note_is_public: bool = False  # version 0.1.0 kept a moderator's reason from the member
    failures: dict[Action, Refusal] = field(default_factory=dict)
    reported: bool = False
    appeal: Appeal = Appeal.NONE
    handled_by: str = ""
    counted_as_mistake: bool = False  # in /stats
    evidence: Evidence = field(default_factory=Evidence)

    def without_evidence(self) -> "Case":
        return replace(self, evidence=Evidence())

    @property
    def author(self) -> Person:
        return Person(self.offence.author, self.evidence.author_name, self.evidence.author_handle)

    @property
    def target(self) -> Person | None:
        target = self.offence.target
        return Person(target, self.evidence.target_name) if target else None

    @property
    def pair(self) -> tuple[str, str] | None:
        """Its author and its target, if a moderator may mark the two as friends."""
        if not (self.offence.everyday and self.target and self.target.identified):
            return None
        return pair_of(self.offence.author, self.target.id)

    @property
    def public_note(self) -> str:
        return hide_phone_numbers(self.evidence.note) if self.note_is_public else ""

    def ruled_by(self, moderator: Person | None) -> "Case":
        moderator = moderator or NOBODY
        evidence = replace(self.evidence, moderator_name=moderator.name)
        return replace(self, handled_by=moderator.id, evidence=evidence)

    @property
    def imposed(self) -> tuple[Action, ...]:
        """What was done to the member, or is about to be."""
        return tuple(
            action
            for action in self.offence.actions
            if self.live and action is not Action.ESCALATE and action not in self.failures
        )

    @property
    def penalised(self) -> bool:
        return bool(self.imposed) or (self.live and self.offence.strike)

    @property
    def penalty_stands(self) -> bool:
        """Whether it has a penalty that no moderator has overturned."""
        return self.penalised and not self.offence.void

    @property
    def awaited(self) -> bool:
        """Whether a member waits for its outcome, after a report or an appeal."""
        return self.reported or self.appeal is Appeal.WAITING

    @property
    def bans(self) -> bool:
        """Whether it keeps its member banned."""
        return Action.BAN in self.imposed and not (self.unbanned or self.offence.void)

    @property
    def kicks(self) -> bool:
        """A kick is a ban that is lifted at once, which both platforms allow with one right."""
        return self.ban_seconds == 0

    def mutes_at(self, time: float) -> bool:
        return Action.MUTE in self.imposed and self.mute_end > time and not self.offence.void

    @property
    def raises_incident(self) -> bool:
        """Whether it went to the moderators as part of an attack on one member."""
        offence = self.offence
        is_attack = bool(offence.target and INCIDENTS.intersection(offence.patterns))
        return self.live and is_attack and Action.ESCALATE in offence.actions

    @property
    def reviewable(self) -> bool:
        """Whether no moderator has ruled on it yet."""
        return self.status not in (Status.CONFIRMED, *OVERTURNED)

    @property
    def priority(self) -> float:
        """Urgent cases come first, then those that a member waits on, then by severity."""
        return 4 * self.offence.urgent + 2 * self.awaited + self.offence.severity


def shown_to(admin: str | None, cases: Iterable[Case]) -> list[Case]:
    """Leave out reports against an admin, who could guess their makers. None is the review chat."""
    return [case for case in cases if case.penalised or case.offence.author != admin]


@dataclass(frozen=True, slots=True)
class CaseFile:
    """A case, with the other cases that a moderator needs in order to review it."""

    case: Case
    record: list[Case]  # all of its author's, the latest first
    incident: list[Case]  # the others in the same incident, the oldest first
    link: str | None  # to its message
    text_allowed: bool = False  # the group's policy already allows its text
    reports: Sequence[Report] = ()

    @property
    def rest_of_incident(self) -> list[Case]:
        """The incident's other messages that are still up, or still wait for a moderator."""
        return [
            other
            for other in self.incident
            if other.live and other.reviewable and other.evidence.words
            if other.status is Status.OPEN or Action.DELETE not in other.imposed
            if other.appeal is not Appeal.WAITING  # it deserves a look of its own
        ]


@dataclass(frozen=True, slots=True)
class ReviewQueue:
    """The cases that wait for a moderator."""

    worst: list[Case]
    length: int
    longer: bool  # counting stopped at `length`
    newest: int  # the group's last case number as this was read

    @property
    def count(self) -> str:
        return f"{self.length}+" if self.longer else str(self.length)

    def shown_to(self, admin: str | None) -> "ReviewQueue":
        return self.only(shown_to(admin, self.worst))

    def only(self, worst: list[Case]) -> "ReviewQueue":
        """Leave out the rest of the listed cases, also from the count."""
        return replace(self, worst=worst, length=self.length - len(self.worst) + len(worst))
