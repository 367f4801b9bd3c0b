"""Real messages that the model was not trained on: 5% labelled abusive, and no two alike."""

from pathlib import Path
from random import Random

from train import corpora
from train.dataset import distinct

ABUSIVE_SHARE = 0.05
LONGEST = 300


def held_out_chat(folder: Path | None) -> list[str]:
    rows = corpora.labelled_arabic(folder).test
    rows += [row for corpus in corpora.UNLABELLED for row in corpus.splits(folder).test]
    rows = [row for row in distinct(rows) if 0 < len(row.text) <= LONGEST and row.text[0] != "/"]
    chance = Random(0)
    harmless = [row.text for row in rows if not row.abusive]
    abusive = [row.text for row in rows if row.abusive]
    texts = harmless + chance.sample(
        abusive, int(len(harmless) * ABUSIVE_SHARE / (1 - ABUSIVE_SHARE))
    )
    chance.shuffle(texts)
    return texts
