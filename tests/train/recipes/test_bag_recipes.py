"""The exported graphs are checked against the estimators that they came from."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from tests.train.tiny import tiny_corpus
from train.dataset import Example
from train.experiment import divide
from train.recipe import Job
from train.recipes import CLASSIC, build_recipes
from train.recipes.classic import ESTIMATORS, RECIPES
from train.recipes.consensus import ConsensusRecipe
from train.recipes.conversion import evidence

UNSEEN = ["", "كلمات غريبه", "حمار حمار البيت شكرا"]


def job_and_texts(categories=3):
    parts = divide(tiny_corpus(categories=categories), 0.2, 0)
    return Job(parts.train, parts.validation), [row.text for row in parts.test] + UNSEEN


def served(model, texts):
    return expit(model.log_odds(model.preprocess(texts)))


def category_shares(learnt, vectors):
    return softmax(learnt.sharpness * evidence(learnt.categoriser, vectors), axis=1)


@pytest.mark.parametrize("categories", [0, 2, 3])
@pytest.mark.parametrize("name", CLASSIC)
def test_the_exported_model_agrees_with_the_trained_one(name, categories):
    job, texts = job_and_texts(categories)
    # Counts tie so often that there would be no one set of nearest neighbours.
    recipe = replace(RECIPES[name], features="tfidf") if name == "knn" else RECIPES[name]
    bags = recipe.vectorise(job)
    learnt = bags.learn(ESTIMATORS[name], job.seed)
    model = recipe(job)
    vectors = bags.vectoriser.transform(model.preprocess(texts))

    probabilities = served(model, texts)

    assert len(model.manifest.categories) == categories
    assert probabilities[:, 0] == pytest.approx(learnt.probabilities(vectors), abs=1e-3)
    if categories:
        known = vectors.getnnz(axis=1) > 0
        expected = category_shares(learnt, vectors)
        assert probabilities[known, 1:] == pytest.approx(expected[known], abs=2e-3)


@pytest.mark.parametrize("categories", [0, 3])
def test_the_exported_consensus_is_the_sigmoid_of_its_members_weighted_votes(categories):
    job, texts = job_and_texts(categories)
    recipe = ConsensusRecipe()
    bags = recipe.vectorise(job)
    members = recipe.fit(bags, job).values()
    model = recipe(job)
    vectors = bags.vectoriser.transform(model.preprocess(texts))

    probabilities = served(model, texts)

    votes = sum(weight * (member.probabilities(vectors) - 0.5) for member, weight in members)
    assert len(members) == 6
    assert probabilities[:, 0] == pytest.approx(expit(votes), abs=1e-3)
    if categories:
        shares = np.array([category_shares(member, vectors) for member, _ in members])
        odds = np.log((shares + 1e-3) / (1 + 1e-3 - shares)).mean(axis=0)
        assert probabilities[:, 1:] == pytest.approx(expit(odds), abs=2e-3)


def test_a_text_with_no_known_word_is_harmless_even_when_most_rows_are_abusive():
    rows = [row for place, row in enumerate(tiny_corpus(200)) if row.abusive or place % 8 == 0]
    parts = divide(rows, 0.1, 0)
    classifier = Classifier(RECIPES["naive-bayes"](Job(parts.train, parts.validation)))

    assert not any(each.abusive for each in classifier.assess(["hello", "كلمات غريبه", "👍"]))


def test_a_model_without_categories_takes_them_from_the_lexicon():
    job, _ = job_and_texts(categories=0)

    (verdict,) = Classifier(RECIPES["svm"](job)).assess(["يا حمار"])

    assert verdict.categories == ("animal",)


def test_a_seed_fixes_the_model():
    job, texts = job_and_texts()
    first, again, other = (
        served(RECIPES["forest"](replace(job, seed=seed)), texts) for seed in (1, 1, 2)
    )

    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_rows_that_cleaning_empties_are_refused_with_the_option_that_keeps_them():
    rows = [Example(f"{['hello', 'idiot'][n % 2]} {n}", bool(n % 2)) for n in range(40)]
    job = Job(rows[:30], rows[30:])

    with pytest.raises(InputError, match="--preprocess rifq"):
        RECIPES["svm"](job)
    model = build_recipes(["svm"], {"preprocess": "rifq"})["svm"](job)

    assert [each.abusive for each in Classifier(model).assess(["hello", "idiot"])] == [False, True]
