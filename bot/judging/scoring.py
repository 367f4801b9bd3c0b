"""Scoring words by themselves, before their conversation is read."""

from collections.abc import Sequence
from dataclasses import replace

from bot.judging.words.emoji import laughs
from bot.text.phone_numbers import has_phone_number
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from classifiers.taxonomy import Category, Signal
from policies.allowed_texts import Digest
from policies.file_names import file_words
from policies.message import Message
from policies.schema import Policy

_EXPOSURE = frozenset({Signal.EXPOSURE})
_SEXUAL = frozenset({Category.SEXUAL, Category.PHYSICAL_SEXUAL})


class Scorer:
    """The classifier, as a group's policy adjusts it."""

    def __init__(self, classifier: Classifier, digest: Digest | None) -> None:
        self._classifier = classifier
        self._digest = digest

    def score(self, texts: Sequence[tuple[str, Policy]]) -> list[Assessment]:
        """Score each text under its policy, in one call to the classifier."""
        if not texts:
            return []
        assessments = self._classifier.assess(
            [self._unless_allowed(words, policy) for words, policy in texts]
        )
        return [
            _adjusted(found, words, policy) if found.abusive or found.signals else found
            for (words, policy), found in zip(texts, assessments, strict=True)
        ]

    def allows(self, message: Message, policy: Policy) -> bool:
        """Say whether the group allows the whole message, with its mentions and quotes."""
        is_listed = policy.allows_text(message.text, self._digest)
        return is_listed and not file_words(message.attachments)

    def _unless_allowed(self, words: str, policy: Policy) -> str:
        if policy.allows_text(words, self._digest):
            return ""
        return policy.allowed_words.mask(words)


def _adjusted(assessment: Assessment, words: str, policy: Policy) -> Assessment:
    if assessment.abusive:
        return _with_phone_numbers(_with_sure_at(assessment, policy), words)
    if _is_mock_despair(assessment, words):
        return replace(assessment, signals=assessment.signals - {Signal.DISTRESS})
    return assessment


def _with_phone_numbers(assessment: Assessment, words: str) -> Assessment:
    """Raise the doxxing signal of an abusive text that holds a phone number.

    A number beside sure abuse confirms suspected doxxing, and one beside sexual abuse suggests it.
    Any other number is left alone, since it may be the writer's own or a shop's.
    """
    if Signal.EXPOSURE in assessment.signals:
        if assessment.sure and has_phone_number(words):
            return replace(assessment, sure_signals=assessment.sure_signals | _EXPOSURE)
    elif _SEXUAL.intersection(assessment.categories) and has_phone_number(words):
        return replace(assessment, signals=assessment.signals | _EXPOSURE)
    return assessment


def _is_mock_despair(assessment: Assessment, words: str) -> bool:
    """Say whether unsure distress both reads as a joke and laughs. Sure distress may laugh too."""
    is_unsure = Signal.DISTRESS in assessment.signals - assessment.sure_signals
    return is_unsure and Signal.PLAYFUL in assessment.signals and laughs(words)


def _with_sure_at(assessment: Assessment, policy: Policy) -> Assessment:
    """Put the policy's `sure_at` in the place of the model's own threshold."""
    if policy.sure_at is None:
        return assessment
    return replace(assessment, sure=assessment.probability >= policy.sure_at)
