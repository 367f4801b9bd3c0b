"""What one policy makes of one message."""

from enum import StrEnum
from typing import Any, NamedTuple

from bot.judging.judge import Suspect
from classifiers.assessment import Assessment
from policies.decision import Action, Decision
from policies.engine import NOTHING
from policies.history import Ledger
from policies.message import Message, Person
from policies.schema import Policy


class Treatment(StrEnum):
    """The most that a decision does, the mildest first."""

    REFERRED = "referred"
    WARNED = "warned"
    DELETED = "deleted"
    MUTED = "muted"
    BANNED = "banned"


_TREATMENTS = {
    Action.BAN: Treatment.BANNED,
    Action.MUTE: Treatment.MUTED,
    Action.DELETE: Treatment.DELETED,
    Action.WARN: Treatment.WARNED,
    Action.ESCALATE: Treatment.REFERRED,
}


class Verdict(NamedTuple):
    """An assessment, and the decision that followed from it."""

    assessment: Assessment
    decision: Decision = NOTHING

    @property
    def treatment(self) -> Treatment | None:
        actions = self.decision.actions
        return next(
            (treatment for action, treatment in _TREATMENTS.items() if action in actions), None
        )

    @property
    def punished(self) -> bool:
        return self.decision.strike or self.treatment not in (None, Treatment.REFERRED)

    @property
    def reasons(self) -> list[str]:
        """Catalogue keys: the main category, any blocked word, and each pattern."""
        return [
            *(f"category.{category}" for category in self.assessment.categories[:1]),
            *(["report.blocked_word"] if self.decision.blocked else []),
            *(f"pattern.{pattern}" for pattern in self.decision.patterns),
        ]

    def as_json(self, text: str) -> dict[str, Any]:
        assessment, decision = self
        return {
            "text": text,
            "abusive": assessment.abusive,
            "probability": assessment.probability,
            "categories": assessment.categories,
            "severity": decision.severity.level,
            "severity_score": decision.severity.score,
            "terms": [term.text for term in assessment.terms],
            "actions": decision.actions,
            "rule": decision.rule,
            "blocked_words": decision.blocked,
        }


def judge_alone(text: str, assessment: Assessment, policy: Policy) -> Verdict:
    """Judge a text as a member's first message."""
    if not (assessment.abusive or policy.blocked_in(text)):
        return Verdict(assessment)
    message = Message(chat="", channel="", id="", author=Person(""), time=0.0, text=text)
    return Verdict(assessment, Suspect(message, assessment, policy).judge(Ledger()))
