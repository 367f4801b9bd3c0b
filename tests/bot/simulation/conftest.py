import json
import re
import sys
from types import SimpleNamespace

import pytest

from bot.cli import main
from classifiers.assessment import Assessment, Term
from classifiers.classifier import Classifier
from classifiers.taxonomy import Category

TERMS = {
    "حمار": Category.ANIMAL,
    "تفو": Category.GENERAL,
    "سأقتلك": Category.THREAT,
}


class FakeClassifier:
    """Finds three words abusive. `p=0.6` in a text sets its probability."""

    thresholds = SimpleNamespace(unsure=0.5, sure=0.8)

    def assess(self, texts):
        return list(map(self._assess, texts))

    def _assess(self, text):
        terms = tuple(Term(word, category) for word, category in TERMS.items() if word in text)
        if not terms:
            return Assessment(0.01)
        stated = re.search(r"p=([\d.]+)", text)
        probability = float(stated[1]) if stated else 0.99
        categories = tuple(term.category for term in terms)
        return Assessment(probability, True, probability >= self.thresholds.sure, categories, terms)


@pytest.fixture
def fake_model(monkeypatch):
    monkeypatch.setattr(Classifier, "load", lambda folder=None: FakeClassifier())


@pytest.fixture
def rifq(monkeypatch, capsys):
    """Run the command line, and return its exit code or error line, and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rifq", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return SimpleNamespace(error=stop.value.code, **capsys.readouterr()._asdict())

    return run


@pytest.fixture
def simulate(rifq, fake_model):
    def run(*arguments):
        result = rifq("simulate", *arguments, "--json")
        assert not result.error
        return json.loads(result.out)

    return run


@pytest.fixture
def refusal(rifq, fake_model):
    """Return the one line with which `simulate` refuses, having printed nothing else."""

    def run(*arguments):
        result = rifq("simulate", *arguments, "--json")
        assert result.out == ""
        assert "\n" not in result.error
        return result.error

    return run
