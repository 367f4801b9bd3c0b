"""The rows that train the shipped model, and how much each counts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from classifiers.normaliser import normalise
from classifiers.taxonomy import Signal
from train import corpora
from train.corpus import Corpus, Splits, merge
from train.dataset import Example, without
from train.model_labels import label_of, relabelled
from train.project_data import CHAT, MARKED, chat, marked
from train.recipes.rifq.augmentation import DERIVED, augment
from train.recipes.rifq.context import CONTEXT, close_ups, embed, excerpts, has_term, sweeten

SEED = 0

# How often a row of each source is drawn in an epoch.
_WEIGHTS = {
    CHAT: 1.3,
    MARKED: 2.5,
    DERIVED: 0.4,
    CONTEXT: 0.45,
    "osact4": 2.0,
    "arcyc": 1.5,
    "mpold": 1.3,
    "darija": 1.3,
    "davidson": 0.15,
    "hatecheck-en": 0.5,
    "surge": 0.5,
    "tatoeba": 1.0,
    "naous-dialogues": 1.5,
    "quran": 1.3,
    "hadith": 0.7,
    "poetry": 0.5,
}
_READ_WEIGHT = 1.3  # of tweets and comments that have a model label
_READ_ABUSE_WEIGHT = 2.4
_UNREAD_WEIGHT = 0.25
_FRAMED_WEIGHT = 0.9  # of a term set in a frame, which may be the only row that has it
# Edited text draws its false alarms where it uses a listed term, so those rows are drawn more.
_INNOCENT_TERM_FACTOR = 3
_EDITED = frozenset(corpus.name for corpus in corpora.EDITED)
# So rare in public text that a row is taken to lack them unless it is labelled otherwise.
_RARE_SIGNALS = frozenset({Signal.DISTRESS, Signal.EXPOSURE, Signal.BARBED, Signal.GAME})
# Most of Davidson's offensive rows swear at nobody, which is not abuse here.
_ADDRESSED = re.compile(r"\b(you|your|youre|u|ur)\b", re.IGNORECASE)
_ARABIC_LETTER = re.compile("[ء-ي]")
_EMBEDDED_SHARE = 0.5


def gather(folder: Path | None, excluded: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Give the training rows, less any text that is tested on, and the validation rows."""

    def splits(chosen: Iterable[Corpus]) -> Splits:
        return merge(corpus.splits(folder) for corpus in chosen)

    labelled = corpora.labelled_arabic(folder)
    english = splits(corpora.LABELLED_ENGLISH)
    unlabelled = splits([*corpora.CASUAL, *corpora.EDITED, corpora.TATOEBA_ENGLISH])
    heated = splits(corpora.HEATED)
    (chat_train, chat_validation), (marked_train, marked_validation) = chat(), marked()
    tests = [
        *(row for each in (*corpora.YARDSTICKS, corpora.DANGEROUS) for row in each.read(folder)),
        *labelled.test,
        *unlabelled.test,
        *heated.test,
        *excluded,
    ]

    validation = chat_validation + marked_validation
    validation += _public(
        labelled.validation, [*unlabelled.validation, *filter(label_of, heated.validation)]
    )
    validation = without(validation, tests)
    written = without(chat_train + marked_train, tests + validation)
    real = _public(
        [*labelled.train, *(row for row in english.train if not _is_untargeted(row))],
        [*unlabelled.train, *filter(label_of, heated.train), *corpora.QURAN.read(folder)],
    )
    real = without(real, tests + validation)
    derived = without(_derive(written, real), tests + validation)
    return written + real + derived, validation


def weight(row: Example) -> float:
    if row.source == DERIVED and not row.kind:
        return _FRAMED_WEIGHT
    if row.source in _WEIGHTS:
        return _WEIGHTS[row.source] * (_INNOCENT_TERM_FACTOR if _has_innocent_term(row) else 1)
    if row.abusive:
        return _READ_ABUSE_WEIGHT
    return _READ_WEIGHT if label_of(row) else _UNREAD_WEIGHT


def _has_innocent_term(row: Example) -> bool:
    return row.source in _EDITED and has_term(normalise(row.text))


def _public(labelled: Iterable[Example], unlabelled: Iterable[Example]) -> list[Example]:
    """Add model labels to public rows, as a second reading where people labelled them."""
    rows = [*map(_with_second_reading, labelled), *relabelled(unlabelled)]
    return [replace(row, sought=row.sought | _RARE_SIGNALS) for row in rows]


def _derive(written: Sequence[Example], real: Sequence[Example]) -> list[Example]:
    augmented = augment(written, SEED)
    everything = [*written, *real]
    bare_terms = [row for row in augmented if row.abusive and not row.kind]
    real_abuse = [row for row in real if row.categories]
    embedded = Random(SEED).sample(written, int(len(written) * _EMBEDDED_SHARE))
    return [
        *augmented,
        *embed(embedded, everything, SEED),
        *sweeten([*written, *bare_terms, *real_abuse], everything, SEED),
        *excerpts(everything, SEED),
        *close_ups(row for row in real if row.source in _EDITED),
    ]


def _with_second_reading(row: Example) -> Example:
    """Add a model label to a row that people labelled. Where the two differ, it is borderline."""
    label = label_of(row)
    if label is None:
        return row
    read = label.applied_to(row)
    # Darija's labels count any complaint as offensive, and so most of its Latin-script rows, which
    # would teach that Arabizi is abuse.
    if row.source == "darija" and not _ARABIC_LETTER.search(row.text):
        return read
    if read.abusive == row.abusive:
        return replace(read, borderline=False)
    if row.abusive:
        return replace(read, abusive=True, borderline=not label.borderline)
    return replace(row, borderline=not label.borderline)


def _is_untargeted(row: Example) -> bool:
    return row.source == "davidson" and row.abusive and not _ADDRESSED.search(row.text)
