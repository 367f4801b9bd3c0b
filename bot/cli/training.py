"""The commands of someone who trains a model. Nothing else in `bot` imports `train`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bot.cli import training_options as shared
from classifiers.errors import InputError

if TYPE_CHECKING:
    from train.corpus import Splits
    from train.labelled import LabelledFile

_RECIPES = (
    "rifq, svm, sgd, naive-bayes, logistic, tree, forest, knn, adaboost, bagging, consensus, "
    "cnn, lstm, bilstm, gru, cnn-lstm or encoder"
)
_TEST_SHARE = 0.15
_FEW_ROWS = 300


def train(
    file: shared.LabelledFile,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or a model's to replace.")],
    recipe: Annotated[str, Option(metavar="NAME", help=f"{_RECIPES}.")] = "rifq",
    text_column: shared.TextColumn = None,
    label_column: shared.LabelColumn = None,
    categories_column: shared.CategoriesColumn = None,
    label: shared.Labels = None,
    category: shared.CategoryNames = None,
    no_categories: shared.NoCategories = False,
    test_share: shared.TestShare = _TEST_SHARE,
    seed: shared.Seed = 0,
    from_scratch: shared.FromScratch = False,
    preprocess: shared.Preprocess = None,
    stop_words: shared.StopWords = False,
    features: shared.Features = None,
    ngrams: shared.Ngrams = None,
    vectors: shared.Vectors = None,
    epochs: shared.Epochs = None,
    base: shared.Base = None,
    layers: shared.Layers = None,
    checkpoint: shared.Checkpoint = None,
    as_json: shared.AsJson = False,
) -> None:
    """Train a model on labelled messages."""
    from train.export import check_destination, export
    from train.recipes import build_recipes

    check_destination(out)
    labelled = _read(
        file, text_column, label_column, categories_column, label, category, no_categories
    )
    options = _options(
        from_scratch,
        preprocess,
        stop_words,
        features,
        ngrams,
        vectors,
        epochs,
        base,
        layers,
        checkpoint,
    )
    (chosen,) = build_recipes([recipe], options).values()

    from train.card import documents
    from train.experiment import run
    from train.reports import summary
    from train.thresholds import TOLERATED_REVIEWS, everyday_false_alarms

    parts = _divide(labelled, test_share, seed)
    outcome = run(chosen, parts, seed, _say)
    export(outcome.model, out, documents(outcome, parts, file.name, {**options, "seed": seed}))
    print(_json(outcome.scores) if as_json else summary(outcome.scores))
    if (share := everyday_false_alarms(outcome.model)) > TOLERATED_REVIEWS:
        _say(
            f"This model flags {share:.0%} of ordinary chat, which would flood the review queue. "
            "Add more harmless rows, or use the default recipe with the project's data."
        )
    _say(f'Saved in {out}, with a card in README.md. Try: rifq check --model {out} "TEXT"')


def evaluate(
    file: shared.LabelledFile,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="A model's folder; else the shipped model.")
    ] = None,
    errors: Annotated[
        int, Option(min=0, metavar="N", help="How many of the worst errors of each kind to show.")
    ] = 5,
    text_column: shared.TextColumn = None,
    label_column: shared.LabelColumn = None,
    categories_column: shared.CategoriesColumn = None,
    label: shared.Labels = None,
    category: shared.CategoryNames = None,
    no_categories: shared.NoCategories = False,
    as_json: shared.AsJson = False,
) -> None:
    """Score a model on labelled messages."""
    from classifiers.classifier import Classifier
    from train.reports import details, quotations
    from train.scoring import score, worst_errors

    classifier = Classifier.load(model, cache_size=0)
    labelled = _read(
        file, text_column, label_column, categories_column, label, category, no_categories
    )
    assessments = classifier.assess([row.text for row in labelled.examples])
    scores = score(labelled.examples, assessments)
    if len(scores.classes) == 1:
        _say(f"One class only: every row is {', '.join(scores.classes)}, so there is no ROC curve.")
    worst = worst_errors(labelled, assessments, errors)
    if as_json:
        print(_json({**vars(scores), "worst_errors": worst}))
    else:
        print(details(scores) + quotations(worst))


def compare(
    file: shared.LabelledFile,
    recipe: Annotated[
        list[str] | None,
        Option(
            "--recipe",
            "--recipes",
            metavar="NAME,...",
            help=f"Any of {_RECIPES}, or all. Else the first ten.",
        ),
    ] = None,
    text_column: shared.TextColumn = None,
    label_column: shared.LabelColumn = None,
    categories_column: shared.CategoriesColumn = None,
    label: shared.Labels = None,
    category: shared.CategoryNames = None,
    no_categories: shared.NoCategories = False,
    test_share: shared.TestShare = _TEST_SHARE,
    seed: shared.Seed = 0,
    from_scratch: shared.FromScratch = False,
    preprocess: shared.Preprocess = None,
    stop_words: shared.StopWords = False,
    features: shared.Features = None,
    ngrams: shared.Ngrams = None,
    vectors: shared.Vectors = None,
    epochs: shared.Epochs = None,
    base: shared.Base = None,
    layers: shared.Layers = None,
    as_json: shared.AsJson = False,
) -> None:
    """Train several recipes on one split, and set their scores and times side by side."""
    from train.recipes import CLASSIC, NAMES, build_recipes

    labelled = _read(
        file, text_column, label_column, categories_column, label, category, no_categories
    )
    names = " ".join(recipe or []).replace(",", " ").split() or ["rifq", *CLASSIC]
    options = _options(
        from_scratch, preprocess, stop_words, features, ngrams, vectors, epochs, base, layers
    )
    if "all" in names:  # an encoder is a download and hours of training, so it must be asked for
        names = [name for name in NAMES if name != "encoder" or name in names]
    recipes = build_recipes(names, options)

    from train.comparison import compare_recipes, comparison_table

    results = compare_recipes(recipes, _divide(labelled, test_share, seed), seed, _say)
    print(_json(results) if as_json else comparison_table(results))


def _read(
    file: Path,
    text_column: str | None,
    label_column: str | None,
    categories_column: str | None,
    labels: list[str] | None,
    category_names: list[str] | None,
    no_categories: bool,
) -> "LabelledFile":
    from classifiers.tables import parse_label_map
    from train.labelled import Layout, parse_category_map, read_labelled

    layout = Layout(
        text_column,
        label_column,
        categories_column,
        parse_label_map(labels or []),
        parse_category_map(category_names or []),
        use_categories=not no_categories,
    )
    labelled = read_labelled(file, layout)
    if labelled.incomplete:
        _say(f"Rows left out for want of a text or a label: {labelled.incomplete:,}")
    return labelled


def _options(
    from_scratch: bool,
    preprocess: str | None,
    stop_words: bool,
    features: str | None,
    ngrams: str | None,
    vectors: Path | None,
    epochs: int | None,
    base: str | None,
    layers: int | None,
    checkpoint: Path | None = None,
) -> dict[str, Any]:
    """Give the recipe options that were set."""
    options = {
        "from_scratch": from_scratch,
        "preprocess": preprocess,
        "stop_words": stop_words,
        "features": features,
        "ngrams": ngrams and _ngram_range(ngrams),
        "vectors": vectors,
        "epochs": epochs,
        "base": base,
        "layers": layers,
        "checkpoint": checkpoint,
    }
    return {name: value for name, value in options.items() if value}


def _ngram_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-5])(?:[-, ]([1-5]))?", text)
    if not match or match[1] > (match[2] or match[1]):
        raise InputError(f"--ngrams {text!r}: give a range within 1 to 5, such as 1-2")
    return int(match[1]), int(match[2] or match[1])


def _divide(labelled: "LabelledFile", test_share: float, seed: int) -> "Splits":
    from train.experiment import divide

    parts = divide(labelled.examples, test_share, seed)
    kept = sum(map(len, parts))
    if dropped := len(labelled.examples) - kept:
        _say(f"Rows left out as repeats, wordless or labelled both ways: {dropped:,}")
    _say("Rows: {:,} to train, {:,} to validate, {:,} to test".format(*map(len, parts)))
    if kept < _FEW_ROWS:
        _say("With so few rows the scores are rough. Try the model with rifq simulate first.")
    return parts


def _say(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def _json(value: object) -> str:
    import orjson

    return orjson.dumps(value).decode()
