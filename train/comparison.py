"""Several recipes on one split."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from train.corpus import Splits
from train.experiment import run
from train.markdown import table
from train.recipe import Recipe
from train.scoring import Scores


@dataclass(frozen=True)
class Result:
    """One recipe's scores and costs. Training includes export; prediction is as served."""

    recipe: str
    training_seconds: float
    prediction_seconds: float
    model_bytes: int
    scores: Scores


def compare_recipes(
    recipes: Mapping[str, Recipe], parts: Splits, seed: int, report: Callable[[str], None]
) -> list[Result]:
    """Give the results with the best macro-F1 first."""
    results = []
    for number, (name, recipe) in enumerate(recipes.items(), 1):
        report(f"Recipe {number} of {len(recipes)}: {name}")
        outcome = run(recipe, parts, seed, lambda step: report(f"  {step}"))
        size = sum(len(outcome.model.read(file)) for file in outcome.model.files)
        results.append(
            Result(name, outcome.training_seconds, outcome.prediction_seconds, size, outcome.scores)
        )
    return sorted(results, key=lambda result: -result.scores.macro_f1)


def comparison_table(results: Iterable[Result]) -> str:
    return table(
        [
            *("Recipe", "Accuracy", "Macro-F1", "Recall", "False alarms", "AUC", "Category F1"),
            *("Training, s", "Prediction, µs a row", "MB"),
        ],
        [
            [
                each.recipe,
                each.scores.accuracy,
                each.scores.macro_f1,
                each.scores.recall,
                each.scores.false_alarm_rate,
                each.scores.roc_auc,
                each.scores.categories.macro_f1 if each.scores.categories else None,
                f"{each.training_seconds:.1f}",
                round(each.prediction_seconds / each.scores.rows * 1e6),
                f"{each.model_bytes / 1e6:.1f}",
            ]
            for each in results
        ],
    )
