"""A model: its manifest and files, and the consensus of its ONNX graphs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
import onnxruntime
import orjson
from numpy.typing import NDArray
from pydantic import ValidationError

from classifiers.errors import InputError
from classifiers.manifest import MANIFEST_FILE, Manifest, Stage
from classifiers.registry import FEATURISERS, PREPROCESSORS

SHIPPED_MODEL = Path(__file__).parent / "data" / "model"

# A file stays on disk if it is there, so that a large graph is not in memory twice.
Files = Mapping[str, bytes | Path]

_Registered = TypeVar("_Registered")
_FATAL_ONLY = 4
_GROUP_SIZE = 20

onnxruntime.disable_telemetry_events()


def _look_up(registry: Mapping[str, _Registered], name: str) -> _Registered:
    if name not in registry:
        raise ValueError(f"it needs {name!r}, which this version of Rifq lacks")
    return registry[name]


def _read(file: bytes | Path) -> bytes:
    return file.read_bytes() if isinstance(file, Path) else file


class _Opinion:
    """A stage, ready to run."""

    def __init__(self, stage: Stage, files: Files) -> None:
        table = orjson.loads(_read(files[stage.table])) if stage.table else None
        self._featurise = _look_up(FEATURISERS, stage.featuriser)(table)
        options = onnxruntime.SessionOptions()
        # The graphs are too small to gain from threads, and idle ones spin.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it would keep the largest batch's memory for good
        options.log_severity_level = _FATAL_ONLY
        try:
            self._session = onnxruntime.InferenceSession(
                files[stage.graph], options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ValueError(f"{stage.graph} is missing or not a valid ONNX graph") from error
        self._inputs = [graph_input.name for graph_input in self._session.get_inputs()]
        self._outputs = [self._session.get_outputs()[0].name]

    def score(self, texts: Sequence[str]) -> NDArray[np.float32]:
        features = self._featurise(texts)
        feed = {name: features[name] for name in self._inputs}
        scores: NDArray[np.float32] = self._session.run(self._outputs, feed)[0]
        return scores.reshape(len(texts), -1)


class Model:
    """Scores preprocessed texts. It holds no state, so threads may share it."""

    def __init__(self, manifest: Manifest, files: Files) -> None:
        self.manifest = manifest
        self.files = files
        self.preprocess = _look_up(PREPROCESSORS, manifest.preprocessor)
        self._opinions = [_Opinion(stage, files) for stage in manifest.stages]

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
            return cls(manifest, {name: folder / name for name in manifest.files})
        except OSError as error:
            cause = f"cannot read {Path(error.filename).name} ({error.strerror})"
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([MANIFEST_FILE, *map(str, first["loc"]), first["msg"]])
        except ValueError as error:
            cause = str(error)
        raise InputError(
            f"{folder} is not a usable model: {cause}. Give a folder that `rifq train` wrote."
        )

    def read(self, name: str) -> bytes:
        return _read(self.files[name])

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Give a row for each text: the log-odds of abuse, then those of each category."""
        manifest = self.manifest
        result = np.zeros((len(texts), 1 + len(manifest.categories)))
        first = self._opinions[0].score(texts)
        result[:, 0] = first[:, 0]
        floor = -np.inf if manifest.settled_below is None else manifest.settled_below
        # A network pads a batch to its longest text, so similar lengths go together.
        open_rows = sorted(
            (first[:, 0] >= floor).nonzero()[0].tolist(), key=lambda r: len(texts[r])
        )
        for start in range(0, len(open_rows), _GROUP_SIZE):
            rows = open_rows[start : start + _GROUP_SIZE]
            group = [texts[row] for row in rows]
            scores = [first[rows], *(later.score(group) for later in self._opinions[1:])]
            result[rows, 0] = manifest.bias + sum(
                stage.weight * score[:, 0]
                for stage, score in zip(manifest.stages, scores, strict=True)
            )
            if votes := [score[:, 1:] for score in scores if score.shape[1] > 1]:
                result[rows, 1:] = sum(votes) / len(votes)
        return result
