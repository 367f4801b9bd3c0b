"""Scoring words by themselves, under a policy's allowed words and `sure_at`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.judging.doxxing import with_phone_numbers
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from policies.allowed_texts import Digest
from policies.schema import Policy


def score(
    classifier: Classifier, digest: Digest | None, texts: Sequence[tuple[str, Policy]]
) -> list[Assessment]:
    """Score each text under its policy, in one call to the classifier."""
    if not texts:
        return []
    assessments = classifier.assess(
        [_unless_allowed(words, policy, digest) for words, policy in texts]
    )
    return [
        with_phone_numbers(_with_sure_at(found, policy), words) if found.abusive else found
        for (words, policy), found in zip(texts, assessments, strict=True)
    ]


def _unless_allowed(words: str, policy: Policy, digest: Digest | None) -> str:
    return "" if policy.allows_text(words, digest) else policy.without_allowed_words(words)


def _with_sure_at(assessment: Assessment, policy: Policy) -> Assessment:
    """Put the policy's `sure_at` in the place of the model's own threshold."""
    if policy.sure_at is None:
        return assessment
    return replace(assessment, sure=assessment.probability >= policy.sure_at)
