"""A model: its manifest and files, and the consensus of its ONNX graphs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
import onnxruntime
import orjson
from numpy.typing import NDArray
from pydantic import ValidationError

from classifiers.batches import batches
from classifiers.errors import InputError
from classifiers.manifest import MANIFEST_FILE, Manifest, Stage
from classifiers.registry import FEATURISERS, PREPROCESSORS

SHIPPED_MODEL = Path(__file__).parent / "data" / "model"

# A graph on disk is given by its path, so that it is not held in memory twice.
Files = Mapping[str, bytes | Path]

_Registered = TypeVar("_Registered")
_FATAL_ONLY = 4
_RUN_CHARACTERS = 8_000
_GATE_WIDTH = 2
_NEVER = -20.0


def _look_up(registry: Mapping[str, _Registered], name: str) -> _Registered:
    if name not in registry:
        raise ValueError(f"it needs {name!r}, which this version of Rifq lacks")
    return registry[name]


def _read(file: bytes | Path) -> bytes:
    return file.read_bytes() if isinstance(file, Path) else file


class _LoadedStage:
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
        """Texts of like length are run together, since some graphs pad a run to its longest."""
        order = np.fromiter(map(len, texts), int, len(texts)).argsort(kind="stable")
        runs = batches(map(texts.__getitem__, order.tolist()), _RUN_CHARACTERS)
        return np.concatenate(list(map(self._run, runs)))[order.argsort()]

    def _run(self, texts: Sequence[str]) -> NDArray[np.float32]:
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
        self._first, *self._later = (_LoadedStage(stage, files) for stage in manifest.stages)
        self._width = manifest.first_signal + len(manifest.signals)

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

    def revised(self, **fields: object) -> Self:
        """Give the same graphs under a manifest with some fields changed."""
        return type(self)(self.manifest.model_copy(update=fields), self.files)

    def read(self, name: str) -> bytes:
        return _read(self.files[name])

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Give a row for each text: the log-odds of abuse, of each category and of each signal.

        A text that the first stage clears has only the first of these.
        """
        result = np.full((len(texts), self._width), _NEVER)
        first = self._first.score(texts)
        result[:, 0] = first[:, 0]
        floor = self.manifest.settled_below
        rows = np.arange(len(texts))
        if floor is not None:
            rows = rows[first[:, :_GATE_WIDTH].max(axis=1) >= floor]
        if unsettled := [texts[row] for row in rows.tolist()]:
            scores = [first[rows], *(stage.score(unsettled) for stage in self._later)]
            result[rows] = self._averaged(scores)
            result[rows, 0] = self._weighed(scores)
        return result

    def signal_log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Give rows like those of `log_odds` that hold any text's signals, even a cleared one's."""
        return self._averaged([stage.score(texts) for stage in self._later or [self._first]])

    def _weighed(self, scores: Sequence[NDArray[np.float32]]) -> NDArray[np.float64]:
        """Combine the stages' scores of abuse."""
        abuse = np.full(len(scores[0]), self.manifest.bias)
        for stage, score in zip(self.manifest.stages, scores, strict=True):
            abuse += stage.weight * score[:, 0]
        return abuse

    def _averaged(self, scores: Sequence[NDArray[np.float32]]) -> NDArray[np.float64]:
        """Average each category and signal over the stages that score it."""
        totals = np.zeros((len(scores[0]), self._width))
        votes = np.zeros(self._width)
        for score in scores:
            if (width := score.shape[1]) >= self.manifest.first_signal:
                totals[:, :width] += score[:, : self._width]
                votes[:width] += 1
        return totals / np.maximum(votes, 1)
