import pytest

from classifiers.classifier import Classifier
from tests.bot.care.script import CaringClassifier


@pytest.fixture
def classifier():
    return CaringClassifier()


@pytest.fixture
def fake_model(monkeypatch):
    monkeypatch.setattr(Classifier, "load", lambda folder=None: CaringClassifier())
