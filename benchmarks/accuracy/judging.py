"""Judges rows as the bot would."""

from collections.abc import Iterable, Sequence

import numpy as np

from bot.judging.judge import Judge
from bot.judging.verdict import Verdict
from classifiers.classifier import Classifier
from policies.loading import load_policy
from policies.message import Message
from train.dataset import Example
from train.scoring import macro_f1

Judged = Sequence[tuple[Example, Verdict]]

_BALANCED = load_policy("balanced")


def verdicts(classifier: Classifier, texts: Iterable[str]) -> list[Verdict]:
    """Judge each text as a member's first message, under `balanced`."""
    return Judge(classifier).judge_alone(list(map(Message.of_text, texts)), _BALANCED)


def judged(classifier: Classifier, rows: Sequence[Example]) -> Judged:
    return list(zip(rows, verdicts(classifier, (row.text for row in rows)), strict=True))


def flagged(verdict: Verdict) -> bool:
    return verdict.assessment.abusive


def f1(rows: Iterable[Example], found: Iterable[bool]) -> float:
    return 100 * macro_f1(np.array([row.abusive for row in rows]), np.array(list(found)))
