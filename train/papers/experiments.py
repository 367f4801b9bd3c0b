"""Each paper's main experiment, as a Markdown table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from classifiers.classifier import Classifier
from classifiers.model import Model
from classifiers.taxonomy import Category
from train.corpus import Splits
from train.dataset import Example
from train.experiment import Outcome, divide, finish, run
from train.markdown import Cell, table
from train.papers import published
from train.papers.samples import DISSERTATION_CATEGORIES, SYRIAN_CATEGORIES, categorised
from train.recipe import Job, Recipe, say_nothing
from train.recipes import NETWORKS, build_recipes
from train.recipes.classic import SYRIAN_RECIPES, ClassicRecipe
from train.scoring import HARMLESS, Classification, Scores, score, score_categories

_SEED = 0
_TEST_SHARES = (0.3, 0.5, 0.7)
_CATEGORY_TEST_SHARE = 0.2
_TWO_CLASSES = ["Accuracy", "Macro-F1", "Recall", "False alarms"]
# One member's vote runs from -½ to ½. This weight spreads it over the range of the thresholds.
_LONE_WEIGHT = 4.0


@dataclass(frozen=True)
class Experiments:
    """The experiments, on one set of corpora."""

    corpora: Splits
    repeats: int  # of the experiments on categories, whose rows are too few to trust one split
    report: Callable[[str], None]

    def scenarios(self) -> str:
        rows = _two_classes(self.corpora.train)
        splits = [divide(rows, share, _SEED) for share in _TEST_SHARES]
        lines: list[list[Cell]] = []
        for (form, stop_words), theirs in published.SCENARIOS.items():
            svm = ClassicRecipe(name="svm", preprocess=form, stop_words=stop_words, ngrams=(1, 2))
            runs = [(svm, parts) for parts in splits]
            runs += [(replace(svm, features="counts"), splits[0])]
            runs += [(replace(svm, name="naive-bayes"), splits[0])]
            self.report(f"  {svm.preprocessor}")
            ours = [_accuracy(*each) for each in runs]
            lines.append([svm.preprocessor, *map(_beside, ours, theirs)])
        shares = [f"TF-IDF, {share}" for share in _TEST_SHARES]
        headings = ["Scenario", *shares, "Counts, 0.3", "Naive Bayes, 0.3"]
        return f"{_sizes(splits[0])} That is at a share of 0.3.\n\n{table(headings, lines)}"

    def classifiers(self) -> str:
        splits = self._category_splits(SYRIAN_CATEGORIES, harmless_share=0.5)
        lines: list[list[Cell]] = []
        for name, (accuracy, f1) in published.CLASSIFIERS.items():
            outcomes, found = self._run_on_each(name, SYRIAN_RECIPES[name], splits)
            lines.append(
                [
                    name,
                    _beside(fmean(each.accuracy for each in found), accuracy),
                    fmean(each.macro_precision for each in found),
                    fmean(each.macro_recall for each in found),
                    _beside(fmean(each.macro_f1 for each in found), f1),
                    f"{fmean(each.training_seconds for each in outcomes):.1f}",
                    round(fmean(e.prediction_seconds / e.scores.rows for e in outcomes) * 1e6),
                ]
            )
        headings = ["Classifier", "Accuracy", "Precision", "Recall", "Macro-F1"]
        return _page(splits[0], [*headings, "Training, s", "Prediction, µs a row"], lines)

    def networks_on_two_classes(self) -> str:
        lines: list[list[Cell]] = []
        for name, recipe in build_recipes(NETWORKS, {}).items():
            outcome = self._run(name, recipe, self._held_out)
            accuracy, *others = _figures(outcome.scores)
            beside = _beside(accuracy, published.NETWORKS_ON_TWO_CLASSES.get(name))
            lines.append([name, beside, *others, round(outcome.training_seconds)])
        return _page(self._held_out, ["Network", *_TWO_CLASSES, "Training, s"], lines)

    def networks_on_six_classes(self) -> str:
        splits = self._category_splits(DISSERTATION_CATEGORIES, harmless_share=1 / 3)
        classes = [HARMLESS, *DISSERTATION_CATEGORIES]
        lines: list[list[Cell]] = []
        for name, recipe in build_recipes([*NETWORKS, "svm"], {}).items():
            _, found = self._run_on_each(name, recipe, splits)
            accuracy = fmean(each.accuracy for each in found)
            lines.append(
                [
                    name,
                    _beside(accuracy, published.NETWORKS_ON_SIX_CLASSES.get(name)),
                    fmean(each.macro_f1 for each in found),
                    *(_mean_f1(found, label) for label in classes),
                ]
            )
        return _page(splits[0], ["Recipe", "Accuracy", "Macro-F1", *classes], lines)

    def consensus(self) -> str:
        recipe = build_recipes(["consensus"], {})["consensus"]
        whole = self._run("consensus", recipe, self._held_out)
        lines: list[list[Cell]] = []
        for stage in whole.model.manifest.stages:
            alone = (stage.model_copy(update={"weight": _LONE_WEIGHT}),)
            scores = finish(whole.model.revised(stages=alone), self._held_out).scores
            name = stage.graph.removesuffix(".onnx")
            lines.append([name, *_figures(scores), scores.roc_auc, stage.weight])
        accuracy, f1, *rates = _figures(whole.scores)
        beside = _beside(f1, published.CONSENSUS_F1)
        lines.append(["consensus", accuracy, beside, *rates, whole.scores.roc_auc, None])
        return _page(self._held_out, ["Member", *_TWO_CLASSES, "AUC", "Weight"], lines)

    def shipped(self) -> str:
        parts = self._held_out
        recipes = build_recipes(["svm", "rifq"], {"from_scratch": True})
        results = {
            "svm": self._run("svm", recipes["svm"], parts).scores,
            "rifq --from-scratch": self._run("rifq", recipes["rifq"], parts).scores,
            "The shipped model": _scores(Classifier.load(), parts),
        }
        lines = [[name, *_figures(scores), scores.roc_auc] for name, scores in results.items()]
        return _page(parts, ["Model", *_TWO_CLASSES, "AUC"], lines)

    @property
    def _held_out(self) -> Splits:
        """The corpora's own validation and test parts, which the shipped model never learnt."""
        return self.corpora._replace(train=_two_classes(self.corpora.train))

    def _category_splits(
        self, categories: Sequence[Category], harmless_share: float
    ) -> list[Splits]:
        rows = categorised(self.corpora.train, categories, harmless_share)
        return [divide(rows, _CATEGORY_TEST_SHARE, seed) for seed in range(self.repeats)]

    def _run_on_each(
        self, name: str, recipe: Recipe, splits: Sequence[Splits]
    ) -> tuple[list[Outcome], list[Classification]]:
        outcomes = [self._run(name, recipe, parts) for parts in splits]
        pairs = zip(outcomes, splits, strict=True)
        return outcomes, [_own_categories(each.model, parts.test) for each, parts in pairs]

    def _run(self, name: str, recipe: Recipe, parts: Splits) -> Outcome:
        self.report(f"  {name}, on {len(parts.train):,} rows")
        return run(recipe, parts, _SEED, say_nothing)


TABLES: dict[str, Callable[[Experiments], str]] = {
    "shipped": Experiments.shipped,
    "scenarios": Experiments.scenarios,
    "classifiers": Experiments.classifiers,
    "two-classes": Experiments.networks_on_two_classes,
    "six-classes": Experiments.networks_on_six_classes,
    "consensus": Experiments.consensus,
}


def _two_classes(rows: Iterable[Example]) -> list[Example]:
    return [replace(row, categories=()) for row in rows]


def _accuracy(recipe: Recipe, parts: Splits) -> float:
    """Score at even odds: a threshold tuned for F1 would add noise to an accuracy."""
    return _scores(Classifier(recipe(Job(parts.train, parts.validation, _SEED))), parts).accuracy


def _scores(classifier: Classifier, parts: Splits) -> Scores:
    return score(parts.test, classifier.assess([row.text for row in parts.test]))


def _own_categories(model: Model, test: Sequence[Example]) -> Classification:
    """Score the learner's own choice of category, without the lexicon's help."""
    texts = [row.text for row in test]
    choices = model.log_odds(model.preprocess(texts))[:, 1:].argmax(axis=1)
    verdicts = [
        model.manifest.categories[choice] if assessment.abusive else None
        for choice, assessment in zip(choices, Classifier(model).assess(texts), strict=True)
    ]
    return score_categories(test, verdicts)


def _mean_f1(found: Iterable[Classification], label: str) -> float | None:
    scores = [each.classes[label].f1 for each in found if label in each.classes]
    return fmean(scores) if scores else None


def _figures(scores: Scores) -> list[float]:
    return [scores.accuracy, scores.macro_f1, scores.recall, scores.false_alarm_rate]


def _beside(ours: float, theirs: float | None) -> str:
    return f"{ours:.3f}" if theirs is None else f"{ours:.3f} ({theirs:.3f})"


def _sizes(parts: Splits) -> str:
    sizes = "{:,} rows to train, {:,} to validate and {:,} to test".format(*map(len, parts))
    abusive = sum(row.abusive for row in parts.test) / len(parts.test)
    return f"{sizes}, of which {abusive:.0%} are abusive."


def _page(parts: Splits, headings: Sequence[str], lines: Iterable[Sequence[Cell]]) -> str:
    return f"{_sizes(parts)}\n\n{table(headings, lines)}"
