from pathlib import Path

import pytest

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from train.dataset import Example
from train.export import export
from train.recipe import Job
from train.recipes.rifq import RifqRecipe


def model_that_flags(word):
    rows = [Example(f"{text} {n}", text == word) for text in ("زعتر", "بصل") for n in range(12)]
    return RifqRecipe(from_scratch=True)(Job(rows, rows))


def flagged(folder):
    verdicts = Classifier.load(folder).assess(["زعتر", "بصل"])
    return [verdict.abusive for verdict in verdicts]


def test_a_new_model_replaces_the_old_one_and_nothing_else(tmp_path):
    export(model_that_flags("زعتر"), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    export(model_that_flags("بصل"), tmp_path, {"README.md": "card"})
    assert flagged(tmp_path) == [False, True]
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".md", ".onnx", ".txt"]


def test_an_interrupted_export_leaves_the_old_model(tmp_path, monkeypatch):
    export(model_that_flags("زعتر"), tmp_path)
    replace = Path.replace

    def interrupt_at_the_manifest(path, target):
        if target.name == "manifest.json":
            raise KeyboardInterrupt
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupt_at_the_manifest)
    with pytest.raises(KeyboardInterrupt):
        export(model_that_flags("بصل"), tmp_path)
    assert flagged(tmp_path) == [True, False]


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="holds files but no model"):
        export(model_that_flags("بصل"), tmp_path, {"README.md": "card"})
    assert (tmp_path / "README.md").read_text() == "mine"
