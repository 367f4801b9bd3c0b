"""Rows which teach that the harmless words around a message do not change its verdict.

Without them a model learns that long or formal text is harmless, and an insult can hide in it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise
from train.dataset import Example

CONTEXT = "context"

_PADDING_WORDS = (3, 30)
_EXCERPT_WORDS = (4, 9)
_LONG_ROW_WORDS = 10
_EXCERPT_SHARE = 0.3
# Kinds that would mean something else among other words, or already stand among them.
_KINDS_LEFT_ALONE = frozenset({"implicit", "embedded", "foreign"})


def embed(rows: Sequence[Example], others: Sequence[Example], seed: int) -> list[Example]:
    """Put each row before, after or inside harmless text from one of the sources of `others`."""
    random = Random(seed)
    by_source = defaultdict(list)
    for other in others:
        if not other.abusive and other.kind in {"", "everyday"}:
            by_source[other.source].append(other.text)
    sources = list(by_source.values())
    embedded = []
    for row in rows:
        if row.kind not in _KINDS_LEFT_ALONE:
            texts, length = random.choice(sources), random.randint(*_PADDING_WORDS)
            words = " ".join(random.choices(texts, k=length)).split()[:length]
            words.insert(random.choice([0, length, random.randint(0, length)]), row.text)
            embedded.append(replace(row, text=" ".join(words), source=CONTEXT))
    return embedded


def excerpts(rows: Sequence[Example], seed: int) -> list[Example]:
    """Cut pieces from harmless rows, as the windows over a long message do."""
    random = Random(seed)
    pieces = []
    for row in rows:
        words = normalise(row.text).split()
        if row.abusive or row.kind == "reported" or len(words) < _LONG_ROW_WORDS:
            continue
        entries, _ = shipped_lexicon().explain(words)
        if random.random() < _EXCERPT_SHARE and not any(entry.rude for entry in entries):
            size = random.randint(*_EXCERPT_WORDS)
            start = random.randint(0, len(words) - size)
            pieces.append(Example(" ".join(words[start : start + size]), False, source=CONTEXT))
    return pieces
