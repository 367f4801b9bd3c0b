"""From messages to decisions: the one path that the live bot, `simulate` and `check` share."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from policies.decision import Decision
from policies.engine import decide
from policies.history import Ledger
from policies.message import Message
from policies.repeats import RepeatCounter
from policies.schema import Policy


@dataclass(frozen=True, slots=True)
class Suspect:
    """A message that is not plainly harmless, so that deciding on it needs the group's past."""

    message: Message
    assessment: Assessment
    policy: Policy
    repeats: int = 0

    def judge(self, ledger: Ledger) -> Decision:
        """Decide on it, and enter the outcome in its group's ledger."""
        history = ledger.history(self.message, self.repeats)
        decision = decide(self.message, self.assessment, self.policy, history)
        if decision.offence:
            ledger.remember(decision.offence)
        return decision


class Screen:
    """Lets harmless messages through without a look at any history."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._repeats = RepeatCounter()

    def suspects(self, batch: Sequence[tuple[Message, Policy]]) -> list[Suspect]:
        """Classify a batch in one call, and keep, in order, what may draw something."""
        assessments = self._classifier.assess(
            [policy.mask(message.text) for message, policy in batch]
        )
        suspects = []
        for (message, policy), assessment in zip(batch, assessments, strict=True):
            flood = policy.patterns.flood
            repeats = self._repeats.count(message, flood)
            if assessment.abusive or repeats >= flood.count or policy.blocked_in(message.text):
                suspects.append(Suspect(message, assessment, policy, repeats))
        return suspects
