"""A model's scores, as Markdown."""

from collections.abc import Sequence

from train.markdown import table
from train.scoring import HARMLESS, Classification, Rates, Scores, WorstErrors

_PLOT_ROWS, _PLOT_COLUMNS = 10, 50
_FALSE_ALARM_BUDGETS = (0.001, 0.01, 0.05, 0.1)
_SHORT_NAME = 4
_LONGEST_QUOTATION = 160


def summary(scores: Scores) -> str:
    """Give the headline figures, and what they mean for a group."""
    area = "" if scores.roc_auc is None else f", ROC AUC {scores.roc_auc:.3f}"
    verdicts = table(
        ["Verdict", "Abuse caught", "False alarms"],
        [
            ["Abusive, sure or not", f"{scores.recall:.1%}", f"{scores.false_alarm_rate:.1%}"],
            [
                "Sure, so the bot acts",
                f"{scores.sure_recall:.1%}",
                f"{scores.sure_false_alarm_rate:.1%}",
            ],
        ],
    )
    headline = f"Accuracy {scores.accuracy:.3f}, macro-F1 {scores.macro_f1:.3f}{area}"
    return f"{headline}, on {scores.rows:,} rows.\n\n{verdicts}"


def details(scores: Scores) -> str:
    """Give everything but the worst errors, which quote members."""
    sections = [summary(scores), "## Classes", _per_class(scores), _confusion(scores)]
    if scores.roc:
        sections += ["## ROC curve", _roc_plot(scores.roc), _operating_points(scores.roc)]
    if found := scores.categories:
        sections += [
            "## Main category",
            f"Accuracy {found.accuracy:.3f}, macro-F1 {found.macro_f1:.3f}.",
            _per_class(found),
            _confusion(found),
        ]
    return "\n\n".join(sections)


def quotations(errors: WorstErrors) -> str:
    """Quote the worst errors, with anything that could drive a terminal escaped."""
    kinds = {"Worst false alarms": errors.false_alarms, "Worst misses": errors.misses}
    return "".join(
        f"\n\n## {title}\n"
        + "".join(
            f"\n- Line {each.line}, at {each.probability:.3f}: {each.text[:_LONGEST_QUOTATION]!r}"
            for each in mistakes
        )
        for title, mistakes in kinds.items()
        if mistakes
    )


def _per_class(scores: Classification) -> str:
    return table(
        ["Class", "Precision", "Recall", "F1", "Rows"],
        [
            [name, each.precision, each.recall, each.f1, each.rows]
            for name, each in scores.classes.items()
        ],
    )


def _confusion(scores: Classification) -> str:
    verdicts = list(next(iter(scores.confusion.values())))
    if len(verdicts) > 2:
        verdicts = ["none" if name == HARMLESS else name[:_SHORT_NAME] for name in verdicts]
    return table(
        ["Label \\ verdict", *verdicts],
        [[label, *counts.values()] for label, counts in scores.confusion.items()],
    )


def _best_within(roc: Sequence[Rates], false_alarm_rate: float) -> Rates | None:
    allowed = (point for point in roc if point.false_alarm_rate <= false_alarm_rate)
    return max(allowed, key=lambda point: point.recall, default=None)


def _roc_plot(roc: Sequence[Rates]) -> str:
    points = [_best_within(roc, column / _PLOT_COLUMNS) for column in range(_PLOT_COLUMNS + 1)]
    heights = [round(point.recall * _PLOT_ROWS) if point else 0 for point in points]
    lines = [
        f"{row / _PLOT_ROWS:4.0%} |" + "".join("*" if each == row else " " for each in heights)
        for row in range(_PLOT_ROWS, -1, -1)
    ]
    axis = ["     +" + "-" * len(heights), f"      0%{'False alarms':^{len(heights) - 6}}100%"]
    return "\n".join(["```", "Abuse caught", *map(str.rstrip, lines), *axis, "```"])


def _operating_points(roc: Sequence[Rates]) -> str:
    points = {budget: _best_within(roc, budget) for budget in _FALSE_ALARM_BUDGETS}
    return table(
        ["False alarms at most", "Abuse caught", "Threshold"],
        [
            [f"{budget:.1%}", f"{point.recall:.1%}", point.threshold]
            for budget, point in points.items()
            if point
        ],
    )
