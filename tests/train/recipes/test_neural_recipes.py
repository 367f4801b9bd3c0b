# ruff: noqa: E402
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
gensim = pytest.importorskip("gensim")

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.vocabularies import WordSequence
from tests.train.tiny import tiny_corpus
from train.experiment import divide
from train.recipe import Job
from train.recipes import NETWORKS
from train.recipes.neural import RECIPES
from train.recipes.neural.vectors import load_vectors

PARTS = divide(tiny_corpus(), 0.2, 0)
JOB = Job(PARTS.train, PARTS.validation)
TEXTS = [row.text for row in PARTS.test]


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    torch.set_num_threads(1)


@pytest.mark.parametrize("name", NETWORKS)
def test_the_exported_model_agrees_with_the_trained_one(name):
    recipe = replace(RECIPES[name], epochs=1, batch_size=16)
    trained = recipe.fit(JOB)
    model = recipe.export(trained)
    texts = [*model.preprocess(TEXTS), "", "حمار " * 40]

    expected = trained.network(torch.from_numpy(WordSequence(trained.table)(texts)["words"]))

    assert expected.shape == (len(texts), 4)
    assert model.log_odds(texts) == pytest.approx(expected.detach().numpy(), abs=1e-3)


def test_a_network_learns_two_classes_from_few_rows_and_a_seed_fixes_it():
    parts = divide(tiny_corpus(categories=0), 0.2, 0)
    recipe = replace(RECIPES["gru"], epochs=6, batch_size=16)
    first, again = (recipe(Job(parts.train, parts.validation)) for _ in range(2))

    verdicts = Classifier(first).assess([*(row.text for row in parts.test), "غريب"])

    assert [each.abusive for each in verdicts] == [*(row.abusive for row in parts.test), False]
    assert first.files == again.files


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin", "aravec.mdl"])
def test_vectors_from_a_file_are_found_under_their_preprocessed_spelling(tmp_path, name):
    word2vec = gensim.models.Word2Vec([["حِمار", "شكراً", "جحش"]], vector_size=4, min_count=1)
    word2vec.wv.vectors[:] = 1
    word2vec.wv["شكراً"] = -np.ones(4)
    path = tmp_path / name
    if name.endswith(".mdl"):
        word2vec.save(str(path))
    else:
        word2vec.wv.save_word2vec_format(str(path), binary=name.endswith(".bin"))
    recipe = replace(RECIPES["lstm"], vectors=path, preprocess="cleaned", epochs=1)

    model = recipe(JOB)
    words, matrix = load_vectors(path, model.preprocess, ["حمار شكرا"], 0)

    assert model.manifest.recipe == "lstm"
    assert words == ["حمار", "شكرا", "جحش"]
    assert matrix[1] == pytest.approx(matrix[3])
    assert matrix[1] != pytest.approx(matrix[2])


def test_a_file_that_holds_no_vectors_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("not vectors")

    with pytest.raises(InputError, match=r"cannot read word vectors from .*notes\.txt"):
        replace(RECIPES["lstm"], vectors=tmp_path / "notes.txt")(JOB)
