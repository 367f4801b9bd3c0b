import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from classifiers.errors import InputError
from tests.train.tiny import tiny_corpus, write_csv
from train.dataset import Example
from train.recipes import NAMES

TRAINING_LIBRARIES = ["sklearn", "scipy", "onnx", "torch", "xgboost", "pooch", "gensim"]


def rifq(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rifq_without_extras(*arguments):
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({TRAINING_LIBRARIES}));"
        "from bot.cli import main; main()"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("rows") / "rows.csv", tiny_corpus())


@pytest.fixture(scope="module")
def model(file):
    folder = file.with_name("model")
    rifq("train", file, "--out", folder, "--recipe", "svm")
    return folder


def test_a_trained_model_moderates_without_any_training_library(model):
    result = rifq_without_extras("check", "--model", model, "--json", "يا خنزير", "صباح الخير")

    insult, greeting = map(json.loads, result.stdout.splitlines())
    assert (insult["categories"], insult["actions"]) == (["animal"], ["delete", "warn"])
    assert (greeting["abusive"], greeting["actions"]) == (False, [])


def test_the_folder_holds_scores_and_a_card_that_quotes_nobody(model):
    card = (model / "README.md").read_text("utf-8")

    assert json.loads((model / "scores.json").read_text())["macro_f1"] == 1
    assert "stemmed-without-stop-words" in card
    assert card.isascii()


def test_options_reach_the_recipe(file, tmp_path):
    options = "--preprocess segmented --stop-words --features counts --ngrams 2-3 --no-categories"
    rifq("train", file, "--out", tmp_path, "--recipe", "svm", *options.split())

    manifest = json.loads((tmp_path / "manifest.json").read_text())
    table = json.loads((tmp_path / manifest["stages"][0]["table"]).read_bytes())
    assert (manifest["preprocessor"], manifest["categories"]) == ("segmented", [])
    assert (table["ngrams"], table["idf"]) == ([2, 3], None)


def test_an_interrupted_run_leaves_the_model_intact(file, model, monkeypatch):
    before = contents(model)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupt)
    result = CliRunner().invoke(app, ["train", str(file), "--out", str(model), "--recipe", "sgd"])

    assert result.exit_code == 130
    assert contents(model) == before


def test_a_folder_that_is_not_a_model_is_left_alone(file, tmp_path):
    (tmp_path / "README.md").write_text("mine")

    with pytest.raises(InputError, match="no model"):
        rifq("train", file, "--out", tmp_path, "--recipe", "svm")

    assert contents(tmp_path) == {"README.md": b"mine"}


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (tiny_corpus()[::2], "", "one class only: every row is labelled harmless"),
        (tiny_corpus(6) * 20, "", "too few rows: 3 abusive and 3 harmless"),
        (tiny_corpus(), "--recipe bert", "no recipe 'bert'; choose from rifq, svm"),
        (tiny_corpus(), "--epochs 3", "--epochs is not an option of svm"),
        (tiny_corpus(), "--ngrams 2-1", "such as 1-2"),
        (tiny_corpus(), "--ngrams 5", "shorter --ngrams"),
        (tiny_corpus(), "--category x=y", "NAME= and one of sexual"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, rows, options, message):
    file = write_csv(tmp_path / "rows.csv", rows)

    with pytest.raises(InputError, match=message):
        rifq("train", file, "--out", tmp_path / "model", "--recipe", "svm", *options.split())

    assert not (tmp_path / "model").exists()


def test_a_missing_extra_is_named_with_its_install_line(file, tmp_path):
    result = rifq_without_extras("train", file, "--out", tmp_path, "--recipe", "cnn")

    assert result.returncode == 1
    assert result.stderr.endswith("pip install 'rifq[neural]'\n")


def test_the_help_names_every_recipe():
    words = rifq("train", "--help").stdout.replace(",", " ").replace(".", " ").split()

    assert set(NAMES) <= set(words)


def test_evaluate_shows_the_worst_errors_as_inert_text(model, tmp_path):
    wrong = [Example("حمار \x1b[2J", False), Example("شكرا", True)]
    file = write_csv(tmp_path / "rows.csv", wrong + tiny_corpus(18))

    page = rifq_without_extras("evaluate", file, "--model", model).stdout
    scores = json.loads(rifq("evaluate", file, "--model", model, "--json").stdout)

    assert all(part in page for part in ["Accuracy 0.900", "ROC curve", "Line 2", r"\x1b[2J"])
    assert scores["false_alarm_rate"] == pytest.approx(0.1)
    assert scores["confusion"]["abusive"] == {"harmless": 1, "abusive": 9}
    assert [each["line"] for each in scores["worst_errors"]["misses"]] == [3]


def test_evaluate_counts_false_alarms_in_a_file_of_one_class(model, tmp_path):
    rows = [replace(row, abusive=False) for row in tiny_corpus(20)]

    result = rifq("evaluate", write_csv(tmp_path / "rows.csv", rows), "--model", model, "--json")

    scores = json.loads(result.stdout)
    assert (scores["false_alarm_rate"], scores["roc_auc"]) == (0.5, None)
    assert "One class only" in result.stderr


def test_compare_ranks_recipes_on_one_split_with_their_times(file):
    arguments = ["compare", file, "--recipe", "knn,svm", "--recipe", "tree"]

    results = json.loads(rifq(*arguments, "--json").stdout)

    assert {each["recipe"] for each in results} == {"knn", "svm", "tree"}
    assert len({each["scores"]["rows"] for each in results}) == 1
    assert all(each["training_seconds"] and each["prediction_seconds"] for each in results)
    ranking = [each["scores"]["macro_f1"] for each in results]
    assert ranking == sorted(ranking, reverse=True)
    assert "| svm " in rifq(*arguments).stdout
