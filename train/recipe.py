"""What a recipe is, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from classifiers.model import Model
from train.dataset import Example


def say_nothing(_step: str) -> None:
    pass


@dataclass(frozen=True, slots=True)
class Job:
    """What a recipe learns from. Validation rows are for calibration and early stopping."""

    train: Sequence[Example]
    validation: Sequence[Example]
    seed: int = 0
    report: Callable[[str], None] = say_nothing  # told of each step as it starts


# The model that a recipe returns is the one that is served: graphs and tables, and no pickle.
Recipe = Callable[[Job], Model]
