"""How policies fare on rows whose right answer is known, each judged as a first message."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.judging.verdict import Verdict, judge_alone
from bot.simulation.exports.entry import ExportEntry
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from classifiers.normaliser import normalise
from policies.schema import Policy

STEPS = 1000  # probabilities have three decimals
_NEVER = -1
_HELD_OUT_ONE_IN = 3


class Fate(StrEnum):
    """What becomes of a labelled message."""

    PUNISHED = "punished"
    REFERRED = "referred"
    PASSED = "passed"


@dataclass(frozen=True)
class Score:
    """How many abusive and harmless rows are punished."""

    caught: int
    abusive: int
    false_alarms: int
    harmless: int

    @property
    def catch_rate(self) -> float:
        return self.caught / max(1, self.abusive)

    @property
    def false_alarm_rate(self) -> float:
        return self.false_alarms / max(1, self.harmless)


@dataclass
class Curve:
    """Rows by their label and the highest threshold, in steps, at which they are punished."""

    rows: Counter[tuple[bool, int]] = field(default_factory=Counter)

    def at(self, step: int) -> Score:
        total: Counter[bool] = Counter()
        punished: Counter[bool] = Counter()
        for (label, highest), count in self.rows.items():
            total[label] += count
            punished[label] += count * (highest >= step)
        return Score(punished[True], total[True], punished[False], total[False])


class Accuracy:
    """The fates of labelled rows under each policy, and the first policy's threshold curve."""

    def __init__(self, classifier: Classifier, policies: Mapping[str, Policy]) -> None:
        self.fates: dict[str, Counter[tuple[bool, Fate]]] = {name: Counter() for name in policies}
        self.tuning, self.held_out = Curve(), Curve()
        self._classifier = classifier
        self._policies = policies
        main = next(iter(policies.values()))
        self._main = main.model_copy(update={"sure_at": None})
        # Below its lower threshold the model names no category, so no rule can match.
        self.steps = range(round(classifier.thresholds.unsure * STEPS), STEPS + 1)
        self.current_step = round(
            STEPS * (classifier.thresholds.sure if main.sure_at is None else main.sure_at)
        )

    @property
    def curve(self) -> Curve:
        return Curve(self.tuning.rows + self.held_out.rows)

    @property
    def points(self) -> list[tuple[float, Score]]:
        """The curve at its start, at the threshold in force, and at each twentieth."""
        marks = {self.steps[0], self.current_step, *range(0, STEPS, STEPS // 20)}
        curve = self.curve
        return [(step / STEPS, curve.at(step)) for step in sorted(marks) if step in self.steps]

    @property
    def rows(self) -> int:
        return self.curve.rows.total()

    def score(self, name: str) -> Score:
        fates = self.fates[name]
        abusive = sum(fates[True, fate] for fate in Fate)
        caught, false_alarms = fates[True, Fate.PUNISHED], fates[False, Fate.PUNISHED]
        return Score(caught, abusive, false_alarms, fates.total() - abusive)

    def add(self, entries: Iterable[ExportEntry]) -> None:
        rows = [(entry.text, entry.label) for entry in entries if entry.label is not None]
        if not rows:
            return
        for name, policy in self._policies.items():
            for (text, label), found in zip(rows, self._assess(rows, policy), strict=True):
                self.fates[name][label, _fate(judge_alone(text, found, policy))] += 1
        for (text, label), found in zip(rows, self._assess(rows, self._main), strict=True):
            # By its text, so that a repeated message is never on both sides.
            held_out = zlib.crc32(normalise(text).encode()) % _HELD_OUT_ONE_IN == 0
            curve = self.held_out if held_out else self.tuning
            curve.rows[label, self._highest_step(text, found)] += 1

    def _assess(self, rows: Sequence[tuple[str, bool]], policy: Policy) -> list[Assessment]:
        return self._classifier.assess([policy.mask(text) for text, _ in rows])

    def _highest_step(self, text: str, assessment: Assessment) -> int:
        def is_punished(*, sure: bool) -> bool:
            return judge_alone(text, replace(assessment, sure=sure), self._main).punished

        if not (assessment.abusive or self._main.blocked_words):
            return _NEVER
        if is_punished(sure=False):
            return STEPS
        return round(assessment.probability * STEPS) if is_punished(sure=True) else _NEVER


def _fate(verdict: Verdict) -> Fate:
    if verdict.punished:
        return Fate.PUNISHED
    return Fate.REFERRED if verdict.treatment else Fate.PASSED
