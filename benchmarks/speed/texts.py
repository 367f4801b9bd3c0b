"""Real messages that the model was not trained on: 5% abusive, and no two alike."""

from pathlib import Path
from random import Random
from statistics import fmean

from train import corpora
from train.dataset import distinct
from train.model_labels import relabelled

ABUSIVE_SHARE = 0.05
LONGEST = 300


def held_out_chat(folder: Path | None) -> list[str]:
    rows = corpora.labelled_arabic(folder).test
    # The unlabelled corpora hold abuse too: at least as much as their model-labelled part shows.
    unmarked = 0.0
    for corpus in corpora.CASUAL:
        splits = corpus.splits(folder)
        rows += splits.test
        unmarked += len(splits.test) * fmean(row.abusive for row in relabelled(splits.train))
    rows = [row for row in distinct(rows) if 0 < len(row.text) <= LONGEST and row.text[0] != "/"]
    texts = [row.text for row in rows if not row.abusive]
    lacking = (ABUSIVE_SHARE * len(texts) - unmarked) / (1 - ABUSIVE_SHARE)
    chance = Random(0)
    texts += chance.sample([row.text for row in rows if row.abusive], max(0, round(lacking)))
    chance.shuffle(texts)
    return texts
