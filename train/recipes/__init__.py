"""Ways to train a model, by name. A recipe's libraries are imported only when it is asked for."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from importlib import import_module
from typing import Any, NamedTuple

from classifiers.errors import InputError
from train.recipe import Recipe


class _Home(NamedTuple):
    module: str  # its RECIPES holds each recipe, as a dataclass whose fields are its options
    extra: str


CLASSIC = (
    *("svm", "sgd", "naive-bayes", "logistic", "tree"),
    *("forest", "knn", "adaboost", "bagging"),
)
NETWORKS = ("cnn", "lstm", "bilstm", "gru", "cnn-lstm")
_HOMES = {
    "rifq": _Home("rifq", "train"),
    **dict.fromkeys(CLASSIC, _Home("classic", "train")),
    "consensus": _Home("consensus", "train"),
    **dict.fromkeys(NETWORKS, _Home("neural", "neural")),
    "encoder": _Home("encoder", "encoder"),
}
NAMES = tuple(_HOMES)


def build_recipes(names: Sequence[str], options: Mapping[str, Any]) -> dict[str, Recipe]:
    """Give each recipe the options that it has, and refuse an option that none of them has."""
    recipes = {}
    unused = set(options)
    for name in names:
        default = _default(name)
        own = {field.name for field in fields(default)} & options.keys()
        recipes[name] = replace(default, **{option: options[option] for option in own})
        unused -= own
    if unused:
        option = min(unused).replace("_", "-")
        raise InputError(f"--{option} is not an option of {' or '.join(names)}; leave it out")
    return recipes


def _default(name: str) -> Any:
    if name not in _HOMES:
        raise InputError(f"there is no recipe {name!r}; choose from {', '.join(NAMES)}")
    home = _HOMES[name]
    try:
        import_module("train.experiment")  # what any recipe is run by
        return import_module(f"{__name__}.{home.module}").RECIPES[name]
    except ModuleNotFoundError as error:
        # Under pipx, a bare `pip` is another environment's.
        raise InputError(
            f"the {name} recipe needs {error.name}, from the {home.extra} extra; "
            f"install it with: {shlex.quote(sys.executable)} -m pip install 'rifq[{home.extra}]'"
        ) from None
