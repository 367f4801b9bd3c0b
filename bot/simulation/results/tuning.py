"""Choosing the confidence at which a policy acts, within a budget of false alarms."""

from dataclasses import dataclass

import tomli_w

from bot.simulation.results.accuracy import STEPS, Accuracy, Score
from classifiers.errors import InputError
from policies.documents import Document

FEWEST_ROWS = 5  # of each label, in the part tuned on and in the part held out


@dataclass(frozen=True)
class Tuning:
    """A tuned threshold, and how it and the old one score on the held-out rows."""

    budget: float
    threshold: float
    tuned_on: Score
    held_out: Score
    held_out_before: Score

    def policy_file(self, document: Document) -> str:
        rows = self.tuned_on.abusive + self.tuned_on.harmless
        note = (
            f"# sure_at was tuned on {rows:,} rows, for a false-alarm budget of {self.budget:.2%}."
        )
        return f"{note}\n{tomli_w.dumps({**document, 'sure_at': self.threshold})}"


def parse_budget(text: str) -> float:
    """Read `2%` or `0.02`. A bare 1 or more can only be a percentage."""
    try:
        number = float(text.strip("%٪ ").replace(",", "."))
    except ValueError:
        number = -1
    share = number / 100 if "%" in text or "٪" in text or number >= 1 else number
    if not 0 <= share < 1:
        raise InputError(f"--budget {text!r}: give the share of harmless messages, such as 1%")
    return share


def tune(accuracy: Accuracy, budget: float) -> Tuning:
    if not accuracy.rows:
        raise InputError("--tune needs a table with a label column; name it with --label-column")
    parts = [curve.at(0) for curve in (accuracy.tuning, accuracy.held_out)]
    if min(min(part.abusive, part.harmless) for part in parts) < FEWEST_ROWS:
        raise InputError(
            "too few different rows to tune on some and test on the rest; "
            "label at least 50 abusive and 50 harmless messages"
        )
    scores = {step: accuracy.tuning.at(step) for step in accuracy.steps}
    allowed = {step: score for step, score in scores.items() if score.false_alarm_rate <= budget}
    if not allowed:
        raise InputError(
            f"even the highest threshold punishes {scores[STEPS].false_alarm_rate:.1%} of the "
            "harmless rows; raise --budget, or check the labels and the blocked words"
        )
    best = max(allowed.values(), key=lambda score: (score.caught, -score.false_alarms))
    equals = [step for step, score in allowed.items() if score == best]
    step = equals[len(equals) // 2]  # the middle leaves most room on either side
    held_out = accuracy.held_out
    return Tuning(budget, step / STEPS, best, held_out.at(step), held_out.at(accuracy.current_step))
