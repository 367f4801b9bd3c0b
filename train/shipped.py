"""Rebuilds the shipped model: `python -m train.shipped`, with the `neural` extra."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from classifiers.errors import InputError
from classifiers.manifest import Thresholds
from classifiers.model import SHIPPED_MODEL, Model
from classifiers.tables import read_table
from classifiers.taxonomy import Category, Signal
from train.data_files import columns
from train.dataset import Example
from train.export import check_destination, export
from train.recipes.rifq.consensus import LINEAR, NETWORK, combine
from train.recipes.rifq.linear import train_abuse
from train.recipes.rifq.network import Trainer
from train.shipped_rows import SEED, gather, weight

# Chosen on the validation rows and the open halves of the yardsticks.
THRESHOLDS = Thresholds(unsure=0.33, sure=0.9)
# A missed threat costs more than a needless look at one.
UNSURE_BY_CATEGORY = {Category.THREAT: 0.22}
# Friends threaten each other in fun. An unsure threat still calls a moderator at once.
SURE_BY_CATEGORY = {Category.THREAT: 0.975}
SIGNAL_THRESHOLDS = dict.fromkeys(Signal, Thresholds()) | {
    # These are read only beside a suspect message, where a miss costs more than a false one.
    Signal.PLAYFUL: Thresholds(unsure=0.3),
    Signal.OBJECTION: Thresholds(unsure=0.2),
    Signal.AMUSEMENT: Thresholds(unsure=0.5),
    Signal.QUESTION: Thresholds(unsure=0.2),
    Signal.PERSONAL: Thresholds(unsure=0.25),
    Signal.BARBED: Thresholds(unsure=0.25),
    # These call a moderator by themselves.
    Signal.DISTRESS: Thresholds(unsure=0.9, sure=0.98),
    Signal.EXPOSURE: Thresholds(unsure=0.5, sure=0.9),
}


def build(
    rows: Sequence[Example], validation: Sequence[Example], report: Callable[[str], None]
) -> Model:
    draws = np.array(list(map(weight, rows)))
    report(f"Fitting the n-gram stage on {len(rows):,} rows")
    graphs = {LINEAR: train_abuse(rows, draws, SEED)}
    report("Learning word vectors")
    trainer = Trainer(rows, draws, SEED)
    trainer.fit(report)
    graphs[NETWORK] = trainer.graph()
    model = combine(graphs, validation, np.ones(len(validation)), SIGNAL_THRESHOLDS)
    return model.revised(
        thresholds=THRESHOLDS,
        unsure_by_category=UNSURE_BY_CATEGORY,
        sure_by_category=SURE_BY_CATEGORY,
    )


def _texts(paths: Sequence[Path]) -> list[Example]:
    rows = (row for path in paths for row in read_table(path, columns("text")))
    return [Example(row.cells["text"], False) for row in rows]


def main(
    corpora_folder: Annotated[
        Path | None, typer.Option("--corpora", help="The corpora, instead of downloading them.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="A table whose `text` column must not train.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = SHIPPED_MODEL,
) -> None:
    """Rebuild the shipped model from the public corpora and the project's own data."""
    try:
        check_destination(out)
        rows, validation = gather(corpora_folder, _texts(exclude or []))
        export(build(rows, validation, print), out)
    except InputError as error:
        sys.exit(str(error))
    print(f"Wrote {out}")


if __name__ == "__main__":
    typer.run(main)
