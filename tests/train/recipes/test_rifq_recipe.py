import numpy as np
import pytest

from classifiers.classifier import Classifier
from classifiers.manifest import Manifest, Stage, Thresholds
from classifiers.model import Model
from classifiers.taxonomy import Category, Signal
from train.dataset import Example
from train.project_data import chat
from train.recipe import Job
from train.recipes.rifq import RifqRecipe
from train.recipes.rifq.features import FEATURISER
from train.targets import CATEGORIES

OPENINGS = ["يا", "انت", "والله انك", "اسكت يا", "روح يا", "هذا", "شوفوا هال", "صاحبك"]
LOCAL_SLUR = [Example(f"{opening} زعبوط", True, (Category.CULTURAL,)) for opening in OPENINGS]
LOCAL_JIBE = [Example(f"{opening} شنكوح", True, (Category.APPEARANCE,)) for opening in OPENINGS]
KIND = [Example(f"{opening} {word}", False) for opening in OPENINGS for word in ("بطل", "غالي")]
ROWS = LOCAL_SLUR + LOCAL_JIBE + KIND
JOB = Job([row for n, row in enumerate(ROWS) if n % 4], ROWS[::4])


def test_a_community_s_words_are_added_to_what_the_project_knows(monkeypatch):
    train, validation = chat()
    monkeypatch.setattr("train.recipes.rifq.chat", lambda: (train[::12], validation[::4]))
    monkeypatch.setattr("train.recipes.rifq.marked", lambda: ([], []))
    classifier = Classifier(RifqRecipe()(JOB))
    local, common, harmless = classifier.assess(["تعال يا زعبوط", "يا حمار", "صباح الخير"])
    assert local.abusive
    assert common.sure
    assert common.categories == ("animal",)
    assert not harmless.abusive
    own, shipped = (each.model.manifest for each in (classifier, Classifier.load()))
    assert own.sure_by_category == shipped.sure_by_category


def test_from_scratch_learns_the_rows_and_their_categories():
    classifier = Classifier(RifqRecipe(from_scratch=True)(JOB))
    verdicts = classifier.assess([row.text for row in JOB.validation])
    assert [verdict.categories for verdict in verdicts] == [
        row.categories for row in JOB.validation
    ]


def test_the_exported_network_agrees_with_the_trained_one():
    torch = pytest.importorskip("torch")
    from train.recipes.rifq.network import Trainer

    trainer = Trainer(ROWS, np.full(len(ROWS), 30.0), seed=0)
    trainer.fit(report=print)
    stages = (Stage(graph="network.onnx", featuriser=FEATURISER),)
    manifest = Manifest(
        recipe="rifq",
        preprocessor="rifq",
        categories=CATEGORIES,
        signals=dict.fromkeys(Signal, Thresholds()),
        stages=stages,
    )
    model = Model(manifest, {"network.onnx": trainer.graph()})
    served = model.log_odds(model.preprocess(row.text for row in ROWS))

    vectors = trainer.words.counts @ (trainer.table.numpy() * trainer.scale[:, None])
    trained = trainer.network.eval()(torch.tensor(vectors), torch.tensor(trainer.lengths)).detach()
    np.testing.assert_allclose(served, trained, atol=0.05)
    assert (served[:, 0] > 0).tolist() == [row.abusive for row in ROWS]
