"""Rebuilds the shipped model: `python -m train.shipped`, with the `neural` extra."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from classifiers.errors import InputError
from classifiers.model import SHIPPED_MODEL, Model
from train import corpora
from train.dataset import Example, without
from train.export import check_destination, export
from train.project_data import CHAT, chat, is_contradicted, read_chat, relabelled, with_categories
from train.recipes.rifq.augmentation import DERIVED, augment
from train.recipes.rifq.consensus import LINEAR, NETWORK, combine
from train.recipes.rifq.context import CONTEXT, embed, excerpts
from train.recipes.rifq.linear import train_abuse
from train.recipes.rifq.network import Trainer
from train.thresholds import with_thresholds

# How much a harmless and an abusive row of each source count. Any other counts once.
WEIGHTS = {
    CHAT: (2.0, 2.0),
    DERIVED: (0.6, 0.6),
    CONTEXT: (0.4, 0.4),
    "osact4": (1.5, 1.5),
    "darija": (0.8, 1.0),
    "davidson": (0.2, 0.1),
    "hatecheck-en": (0.4, 0.2),
    "surge": (0.5, 0.5),
    "tatoeba": (1.0, 1.0),
    "shami": (0.3, 1.0),
    "saudi-irony": (0.2, 1.0),
    "arsarcasm": (0.2, 1.0),
}
_DOUBTED_WEIGHT = 0.4
_CALIBRATORS = frozenset({"osact4", "darija", "tatoeba"})
# Most of Davidson's offensive rows swear at nobody, which is not abuse here.
_ADDRESSED = re.compile(r"\b(you|your|youre|u|ur)\b", re.IGNORECASE)
_ARABIC_LETTER = re.compile("[ء-ي]")
_SEED = 0


def gather(folder: Path | None, excluded: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Give the training rows, less any text that is tested on, and the validation rows."""
    chat_train, chat_validation = chat()
    arabic = corpora.labelled_arabic(folder)
    english = corpora.merge(corpus.splits(folder) for corpus in corpora.LABELLED_ENGLISH)
    unlabelled = corpora.merge(corpus.splits(folder) for corpus in corpora.UNLABELLED)
    unseen = [row for corpus in corpora.EVALUATION_ONLY for row in corpus.read(folder)]
    tests = [*arabic.test, *unlabelled.test, *unseen, *excluded]
    public = arabic.validation + relabelled(unlabelled.validation)
    validation = without(chat_validation + [r for r in public if r.source in _CALIBRATORS], tests)
    chat_train = without(chat_train, excluded)
    everyday = relabelled(unlabelled.train) + corpora.TATOEBA_ENGLISH.splits(folder).train
    rows = [
        *chat_train,
        *augment(chat_train, _SEED),
        *embed(chat_train, chat_train + everyday, _SEED),
        *excerpts(chat_train + everyday, _SEED),
        *with_categories(arabic.train),
        *everyday,
        *(row for row in english.train if not _is_untargeted(row)),
    ]
    return without(rows, tests + validation), validation


def _weight(row: Example) -> float:
    # Darija's labels count any complaint as offensive, and so most of its Latin-script rows, which
    # would teach that Arabizi is abuse.
    if row.source == "darija" and is_contradicted(row):
        return _DOUBTED_WEIGHT if _ARABIC_LETTER.search(row.text) else 0
    return WEIGHTS.get(row.source, (1, 1))[row.abusive]


def _is_untargeted(row: Example) -> bool:
    return row.source == "davidson" and row.abusive and not _ADDRESSED.search(row.text)


def build(
    rows: Sequence[Example], validation: Sequence[Example], report: Callable[[str], None]
) -> Model:
    weights = np.array([_weight(row) for row in rows])
    report(f"Fitting the n-gram stage on {len(rows):,} rows")
    graphs = {LINEAR: train_abuse(rows, weights, _SEED)}
    report("Learning word vectors")
    trainer = Trainer(rows, weights, _SEED)
    trainer.fit(report)
    graphs[NETWORK] = trainer.graph()
    return with_thresholds(combine(graphs, validation, np.ones(len(validation))), validation)


def main(
    corpora_folder: Annotated[
        Path | None, typer.Option("--corpora", help="The corpora, instead of downloading them.")
    ] = None,
    exclude: Annotated[
        Path | None, typer.Option(help="Chat rows kept for evaluation, whose texts must not train.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = SHIPPED_MODEL,
) -> None:
    """Rebuild the shipped model from the public corpora and the project's own data."""
    try:
        check_destination(out)
        rows, validation = gather(corpora_folder, read_chat(exclude) if exclude else ())
        export(build(rows, validation, print), out)
    except InputError as error:
        sys.exit(str(error))
    print(f"Wrote {out}")


if __name__ == "__main__":
    typer.run(main)
