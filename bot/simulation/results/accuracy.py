"""How policies fare on rows whose right answer is known, each judged as a first message."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.judging.judge import Judge
from bot.judging.verdict import Verdict
from bot.simulation.replay.entry_filter import AdmittedEntry
from classifiers.manifest import Thresholds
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

    def __init__(
        self, judge: Judge, thresholds: Thresholds, policies: Mapping[str, Policy]
    ) -> None:
        self.fates: dict[str, Counter[tuple[bool, Fate]]] = {name: Counter() for name in policies}
        self.tuning, self.held_out = Curve(), Curve()
        self._judge = judge
        self._policies = policies
        main = next(iter(policies.values()))
        self._never_sure = main.model_copy(update={"sure_at": math.inf})
        self._always_sure = main.model_copy(update={"sure_at": 0.0})
        # Below its lower threshold the model names no category, so no rule can match.
        self.steps = range(round(thresholds.unsure * STEPS), STEPS + 1)
        self.current_step = round(
            STEPS * (thresholds.sure if main.sure_at is None else main.sure_at)
        )

    @property
    def curve(self) -> Curve:
        return Curve(self.tuning.rows + self.held_out.rows)

    @property
    def points(self) -> list[tuple[float, Score]]:
        """Scores at the lowest threshold, at the current one, and at each multiple of 0.05."""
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

    def add(self, batch: Iterable[AdmittedEntry]) -> None:
        rows = [(each.message, each.entry.label) for each in batch if each.entry.label is not None]
        if not rows:
            return
        messages = [message for message, _ in rows]
        for name, policy in self._policies.items():
            verdicts = self._judge.judge_alone(messages, policy)
            for (_, label), verdict in zip(rows, verdicts, strict=True):
                self.fates[name][label, _fate(verdict)] += 1
        if_unsure = self._judge.judge_alone(messages, self._never_sure)
        if_sure = self._judge.judge_alone(messages, self._always_sure)
        for (message, label), unsure, sure in zip(rows, if_unsure, if_sure, strict=True):
            # Split by text, so that a repeated message is never both tuned on and held out.
            held_out = zlib.crc32(normalise(message.text).encode()) % _HELD_OUT_ONE_IN == 0
            curve = self.held_out if held_out else self.tuning
            curve.rows[label, _highest_step(unsure, sure)] += 1


def _highest_step(if_unsure: Verdict, if_sure: Verdict) -> int:
    """Return the highest threshold at which a row is punished."""
    if if_unsure.punished:
        return STEPS
    return round(if_sure.assessment.probability * STEPS) if if_sure.punished else _NEVER


def _fate(verdict: Verdict) -> Fate:
    if verdict.punished:
        return Fate.PUNISHED
    return Fate.REFERRED if verdict.treatment else Fate.PASSED
