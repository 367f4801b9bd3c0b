"""Fine-tunes any pretrained encoder on a file's rows."""

from dataclasses import dataclass
from pathlib import Path

import torch

from classifiers.manifest import Manifest, Stage
from classifiers.model import Model
from train.project_data import chat
from train.recipe import Job
from train.recipes.encoder.fitting import Schedule, fit
from train.recipes.encoder.network import Encoder
from train.recipes.rifq.consensus import LONGEST_TEXT, calibrated
from train.targets import CATEGORIES

_GRAPH, _PIECES = "encoder.onnx", "pieces.json"


@dataclass(frozen=True)
class EncoderRecipe:
    """`base` is a name on huggingface.co or a folder. Fewer `layers` train and serve faster."""

    base: str = "FacebookAI/xlm-roberta-base"
    layers: int | None = None
    epochs: int = 3
    checkpoint: Path | None = None

    def __call__(self, job: Job) -> Model:
        torch.manual_seed(job.seed)
        categories = CATEGORIES if any(row.categories for row in job.train) else ()
        job.report(f"Loading {self.base}")
        # The project's chat only shows which pieces to keep, since a small file uses too few.
        texts = [row.text for row in (*job.train, *chat()[0])]
        encoder = Encoder(self.base, self.layers, texts, outputs=1 + len(categories))
        fit(encoder, job.train, Schedule(self.epochs, job.seed, self.checkpoint), job.report)
        manifest = Manifest(
            recipe="encoder",
            preprocessor="rifq",
            categories=categories,
            stages=(Stage(graph=_GRAPH, featuriser="pieces", table=_PIECES),),
            longest_text=LONGEST_TEXT,
        )
        files = {_GRAPH: encoder.graph(), _PIECES: encoder.tokeniser.to_str().encode()}
        return calibrated(manifest, files, job.validation)


RECIPES = {"encoder": EncoderRecipe()}
