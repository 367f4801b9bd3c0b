"""The description of a model folder, kept in its `manifest.json`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from classifiers.taxonomy import Category, Signal

MANIFEST_FILE = "manifest.json"

FileName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
Probability = Annotated[float, Field(ge=0, le=1)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Thresholds(_Frozen):
    """The probabilities at which a moderator is asked, and at which the bot acts."""

    unsure: Probability = 0.5
    sure: Probability = 0.8


class Stage(_Frozen):
    """One stage of a model: an ONNX graph and the featuriser that feeds it.

    The graph's first output has a row for each text: a score of abuse, then optionally the log-odds
    of each of the manifest's categories, then optionally those of its signals. A first stage that
    comes before others may have two columns instead: abuse, and any urgent signal.
    """

    graph: FileName
    featuriser: str
    table: FileName | None = None  # JSON for the featuriser, such as a vocabulary
    weight: float = 1.0


class Manifest(_Frozen):
    """The log-odds of abuse are `bias` plus the weighted sum of the stages' scores."""

    format: Literal[1, 2] = 2  # format 2 has signals
    recipe: str
    preprocessor: str
    categories: tuple[Category, ...] = ()  # with none, the lexicon's are used
    signals: dict[Signal, Thresholds] = {}
    stages: tuple[Stage, ...] = Field(min_length=1)
    bias: float = 0.0
    # If the first stage scores a text below these log-odds, the later stages are skipped.
    settled_below: float | None = None
    # A text of more words than this is judged in windows.
    longest_text: int | None = Field(default=None, ge=8)
    thresholds: Thresholds = Thresholds()
    # These replace `thresholds` for a category. A text must pass the lowest of its categories'.
    unsure_by_category: dict[Category, Probability] = {}
    sure_by_category: dict[Category, Probability] = {}

    @property
    def first_signal(self) -> int:
        """The column of a row of scores at which the signals start."""
        return 1 + len(self.categories)

    @property
    def files(self) -> set[str]:
        return {name for stage in self.stages for name in (stage.graph, stage.table) if name}
