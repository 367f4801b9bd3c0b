"""From messages to verdicts, for the live bot, /check, reports, `check`, `simulate` and tuning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.judging.doxxing import with_phone_numbers
from bot.judging.own_words import own_words
from bot.judging.recent_lines import RecentLines
from bot.judging.verdict import Verdict
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from policies import care, engine
from policies.history import Ledger
from policies.message import Message
from policies.repeats import RepeatCounter
from policies.schema import Policy

Batch = Sequence[tuple[Message, Policy]]


class ScreenedMessage(NamedTuple):
    """All that is known about a message before its group's past offences are looked at."""

    message: Message
    policy: Policy
    words: str  # the author's own
    assessment: Assessment
    blocked: tuple[str, ...]  # the policy's blocked words that it holds
    repeats: int = 1  # how often its author has just sent this text, this time included

    @property
    def suspect(self) -> bool:
        """Whether it may draw something. If not, deciding on it needs no ledger."""
        flooding = self.repeats >= self.policy.patterns.flood.count
        needs_care = self.distressed or care.is_doxxing(self.assessment)
        return self.assessment.abusive or bool(self.blocked) or flooding or needs_care

    @property
    def distressed(self) -> bool:
        """Whether its writer may be in danger from themselves."""
        return care.shows_distress(self.assessment)

    @property
    def terms(self) -> tuple[str, ...]:
        """The lexicon's terms and the policy's blocked words that it holds."""
        return (*(term.text for term in self.assessment.terms), *self.blocked)


class Judge:
    """Judges in two halves, so that a harmless message costs no query.

    `screen` needs only what the judge holds in memory. `decide` needs the group's ledger, which
    the live bot loads only for a suspect. Both run on message time, so a replay needs no clock.
    """

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._recent = RecentLines()
        self._repeats = RepeatCounter()

    def screen(self, batch: Batch) -> list[ScreenedMessage]:
        """Take in the chats' next messages, in the order sent, and from one thread at a time."""
        words = []
        for message, _ in batch:
            words.append(self.own_words(message))
            self._recent.remember(message, words[-1])
        return [self._in_conversation(scored) for scored in self._score(batch, words)]

    def decide(self, screened: ScreenedMessage, ledger: Ledger, *, afresh: bool = False) -> Verdict:
        """Apply the policy, and enter any offence in the group's ledger.

        An edit normally counts only if it is worse than before. `afresh` treats it as new.
        """
        message, policy, words, assessment, blocked, repeats = screened
        if not screened.suspect:
            return Verdict(words, assessment)
        history = ledger.history(message, repeats)
        if afresh:
            history = replace(history, earlier=None)
        decision = engine.decide(message, assessment, policy, history, blocked)
        if decision.offence:
            ledger.remember(decision.offence)
        return Verdict(words, assessment, screened.terms, decision)

    def judge_alone(self, messages: Sequence[Message], policy: Policy) -> list[Verdict]:
        """Judge each message as a member's first, and remember nothing of it."""
        batch = [(message, policy) for message in messages]
        scored = self._score(batch, list(map(self.own_words, messages)))
        return [self.decide(each, Ledger()) for each in scored]

    def own_words(self, message: Message) -> str:
        return own_words(message, self._recent)

    def _score(self, batch: Batch, words: Sequence[str]) -> list[ScreenedMessage]:
        """Score each text by itself. The classifier takes them in one call, and caches by text."""
        assessments = self._classifier.assess(
            [_unless_allowed(*each, own) for each, own in zip(batch, words, strict=True)]
        )
        return [
            ScreenedMessage(
                message,
                policy,
                own,
                with_phone_numbers(_with_sure_at(found, policy), own),
                policy.blocked_in(own),
            )
            for (message, policy), own, found in zip(batch, words, assessments, strict=True)
        ]

    def _in_conversation(self, scored: ScreenedMessage) -> ScreenedMessage:
        """Add what only the messages before it can show. Harmless messages pass here too."""
        repeats = self._repeats.count(scored.message, scored.policy.patterns.flood)
        return scored._replace(repeats=repeats) if repeats > 1 else scored


def _unless_allowed(message: Message, policy: Policy, words: str) -> str:
    """Return what the classifier should see. An allowed text may include the names in it."""
    if policy.allows_text(words) or (words != message.text and policy.allows_text(message.text)):
        return ""
    return policy.without_allowed_words(words)


def _with_sure_at(assessment: Assessment, policy: Policy) -> Assessment:
    """Put the policy's `sure_at` in the place of the model's own threshold."""
    if policy.sure_at is None or not assessment.abusive:
        return assessment
    return replace(assessment, sure=assessment.probability >= policy.sure_at)
