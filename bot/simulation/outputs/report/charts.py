"""The numbers behind the report's charts."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from bot.simulation.results.accuracy import Accuracy
from policies.durations import DAY, HOUR, WEEK

MOST_BARS = 48
HOURLY_STEPS = (HOUR, 3 * HOUR)

Series = TypeVar("Series", bound=Hashable)


class Bar(NamedTuple):
    """A stretch of time, and each series' count in it."""

    start: int
    counts: dict[Hashable, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Timeline:
    """Stacked bars, each `step` seconds wide."""

    bars: list[Bar]
    step: int
    series: Sequence[Hashable]

    @property
    def highest(self) -> int:
        return max(bar.total for bar in self.bars)


def timeline(
    by_hour: Counter[tuple[int, Series]],
    series: Sequence[Series],
    span: tuple[float, float],
    short_steps: Sequence[int] = (),
) -> Timeline:
    """Group hourly counts into as few bars as fit: by a short step, by day, or by weeks."""
    first, last = map(int, span)
    fitting = (step for step in (*short_steps, DAY) if last // step - first // step < MOST_BARS)
    step = next(fitting, WEEK * ((last - first + DAY) // (WEEK * MOST_BARS) + 1))
    origin = first - first % min(step, DAY)
    bars = [Bar(start, dict.fromkeys(series, 0)) for start in range(origin, last + 1, step)]
    for (hour, kind), count in by_hour.items():
        bars[(hour * HOUR - origin) // step].counts[kind] += count
    present = [kind for kind in series if any(bar.counts[kind] for bar in bars)]
    return Timeline(bars, step, present)


class Load(NamedTuple):
    """How much the moderators would be asked, in a day."""

    average: float
    busiest_day: int
    most: int


def daily_load(referrals: Counter[tuple[int, bool]], span: tuple[float, float]) -> Load:
    days: Counter[int] = Counter()
    for (hour, _), count in referrals.items():
        days[hour * HOUR // DAY] += count
    [(day, most)] = days.most_common(1)
    return Load(days.total() / (span[1] // DAY - span[0] // DAY + 1), day * DAY, most)


class Plot(NamedTuple):
    """The threshold curve as SVG points in a box of 100 by 100, and where the policy is on it."""

    caught: str
    false_alarms: str
    current: float


def threshold_plot(accuracy: Accuracy) -> Plot:
    steps, curve = accuracy.steps, accuracy.curve

    def across(step: int) -> float:
        return 100 * max(0, step - steps[0]) / max(1, len(steps) - 1)

    scores = [(across(step), curve.at(step)) for step in steps[::5]]
    return Plot(
        " ".join(f"{x:.1f},{100 - 100 * score.catch_rate:.1f}" for x, score in scores),
        " ".join(f"{x:.1f},{100 - 100 * score.false_alarm_rate:.1f}" for x, score in scores),
        across(accuracy.current_step),
    )
