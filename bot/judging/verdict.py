"""What one policy makes of one message."""

from dataclasses import replace
from enum import StrEnum
from typing import Any

from bot.judging.why import explain
from bot.text.catalogues import Catalogue
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category
from policies import care
from policies.context import Circumstance, Context
from policies.decision import Action, Decision, Hold
from policies.engine import NO_CONTEXT, NOTHING
from policies.values import value


class Certainty(StrEnum):
    """How sure the judge is that a text is abusive."""

    HARMLESS = "harmless"
    UNSURE = "unsure"
    SURE = "sure"


class Treatment(StrEnum):
    """The severest thing that a decision does. The values are listed from the mildest."""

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


@value
class Verdict:
    """What was judged, what was found in it, and what the policy decided."""

    words: str  # the author's own
    assessment: Assessment  # after the policy's allowed words and `sure_at`
    terms: tuple[str, ...] = ()  # from the lexicon and from the policy's blocked words
    decision: Decision = NOTHING
    context: Context = NO_CONTEXT
    # Decisions on earlier messages that this one settled. Carry them out before `decision`.
    settled: tuple[Decision, ...] = ()

    @property
    def circumstances(self) -> tuple[Circumstance, ...]:
        """Why it drew more, or less, than its text alone would."""
        offence = self.decision.offence
        return offence.circumstances if offence else self.context.circumstances

    @property
    def categories(self) -> tuple[Category, ...]:
        """The categories that it was judged under.

        For a rude emoji or a barb they come from the conversation, not from the text's score.
        """
        offence = self.decision.offence
        return offence.categories if offence else self.assessment.categories

    @property
    def certainty(self) -> Certainty:
        if not self.assessment.abusive:
            return Certainty.HARMLESS
        return Certainty.SURE if self.assessment.sure else Certainty.UNSURE

    @property
    def distressed(self) -> bool:
        """Whether its writer may be in danger. This is health data, and is never to be shared."""
        return care.shows_distress(self.assessment)

    @property
    def doxxing(self) -> bool:
        return care.is_doxxing(self.assessment)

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
        """Catalogue keys: any danger, the main category, any blocked word, and each pattern."""
        return [
            *(["rule.distress"] if self.distressed else []),
            *(["rule.doxxing"] if self.doxxing else []),
            *(f"category.{category}" for category in self.categories[:1]),
            *(["report.blocked_word"] if self.decision.blocked else []),
            *(f"pattern.{pattern}" for pattern in self.decision.patterns),
        ]

    def why(self, catalogue: Catalogue, target: str = "") -> str:
        """Explain how the conversation changed the verdict, or return "". `target` is a name."""
        return explain(catalogue, self.circumstances, target)

    def after(self, settling: Decision) -> "Verdict":
        """Return this verdict, updated by the decision that ended its hold."""
        whole = settling.offence  # includes the actions that it drew earlier
        if whole and whole.hold is Hold.LAPSED:
            return replace(self, decision=Decision(severity=self.decision.severity, offence=whole))
        if settling.rule is None or whole is None:
            return replace(self, decision=replace(self.decision, offence=whole))
        return replace(self, decision=replace(settling, actions=whole.actions, urgent=whole.urgent))

    def as_json(self, text: str) -> dict[str, Any]:
        assessment, decision = self.assessment, self.decision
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
            "aimed_at": self.context.aimed_at if self.categories else None,
            "circumstances": self.circumstances,
            "distress": self.distressed,
            "doxxing": self.doxxing,
        }
