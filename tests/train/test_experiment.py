from dataclasses import replace

import pytest

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.model import Model
from classifiers.taxonomy import Category
from tests.train.tiny import tiny_corpus
from train.dataset import Example
from train.experiment import divide, run
from train.project_data import chat
from train.recipe import Job
from train.recipes.classic import RECIPES
from train.thresholds import everyday_false_alarms, with_thresholds


def test_no_text_is_in_two_parts_however_it_is_spelt():
    rows = tiny_corpus()
    respelt = [replace(row, text=f"{row.text}!!") for row in rows]

    texts = [row.text.rstrip("!") for part in divide(rows + respelt, 0.2, 0) for row in part]

    assert sorted(texts) == sorted({row.text for row in rows})


def test_the_split_follows_the_seed_and_not_the_order_of_rows():
    rows = tiny_corpus()

    assert divide(rows, 0.2, 0) == divide(rows[::-1], 0.2, 0) != divide(rows, 0.2, 1)


def test_the_split_ignores_spelling():
    rows = tiny_corpus()
    respelt = [replace(row, text=f"{row.text}!!") for row in rows]

    held_out = [row.text.rstrip("!") for row in divide(respelt, 0.2, 0).test]

    assert held_out == [row.text for row in divide(rows, 0.2, 0).test]


def test_every_part_of_the_smallest_file_holds_both_classes():
    parts = divide(tiny_corpus(20), 0.15, 0)

    assert [{row.abusive for row in part} for part in parts] == [{False, True}] * 3


def test_a_test_share_that_leaves_nothing_to_learn_from_is_refused():
    with pytest.raises(InputError, match="smaller --test-share"):
        divide(tiny_corpus(20), 0.9, 0)


def test_an_easy_file_does_not_lower_the_threshold_for_acting():
    outcome = run(RECIPES["svm"], divide(tiny_corpus(1200), 0.15, 0), 0, print)

    assert outcome.scores.accuracy == 1
    assert outcome.model.manifest.thresholds.sure >= 0.8


def test_a_category_s_own_bar_is_never_left_under_the_tuned_one():
    parts = divide(tiny_corpus(), 0.15, 0)
    model = RECIPES["svm"](Job(parts.train, parts.validation))
    bars = {Category.THREAT: 1.0, Category.CURSE: 0.5}
    model = Model(model.manifest.model_copy(update={"sure_by_category": bars}), model.files)

    tuned = with_thresholds(model, parts.validation).manifest

    assert tuned.sure_by_category == {Category.THREAT: 1.0, Category.CURSE: tuned.thresholds.sure}


def test_a_model_that_suspects_ordinary_chat_is_never_sure_of_it():
    train, validation = ([row.text for row in part if row.kind == "everyday"] for part in chat())
    mislabelled = [Example(text, True) for text in train[:400]]
    harmless = [row for row in tiny_corpus(200) if not row.abusive]

    model = run(RECIPES["svm"], divide(mislabelled + harmless, 0.15, 0), 0, print).model

    assert everyday_false_alarms(model) > 0.5
    assert sum(each.sure for each in Classifier(model).assess(validation)) <= len(validation) / 50
