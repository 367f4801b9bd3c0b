"""Version 0.1.0 trained each recipe on the tiny corpus, and recorded what the models said."""

import json
import zipfile
from pathlib import Path

import pytest

from classifiers.classifier import Classifier
from classifiers.taxonomy import Signal

ARCHIVE = zipfile.ZipFile(Path(__file__).with_name("models_from_0.1.0.zip"))
PROBABILITIES = json.loads(ARCHIVE.read("probabilities.json"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    ARCHIVE.extractall(folder)
    return folder


@pytest.mark.parametrize("recipe", PROBABILITIES)
def test_a_released_model_still_gives_the_same_probabilities(models, recipe):
    texts, expected = zip(*PROBABILITIES[recipe].items(), strict=True)
    assessments = Classifier.load(models / recipe).assess(texts)
    assert [each.probability for each in assessments] == pytest.approx(expected, abs=0.002)


def test_a_model_without_signals_borrows_the_shipped_one_s(models):
    (assessment,) = Classifier.load(models / "svm").assess(["انا حمار وبشع وبدي انتحر الليلة"])
    assert Signal.DISTRESS in assessment.signals
    assert not assessment.abusive
