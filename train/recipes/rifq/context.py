"""Rows which teach that the harmless words around a message do not change its verdict.

Without them a model learns that long or formal text is harmless, and an insult can hide in it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise
from classifiers.padding import KIND_TAGS
from classifiers.taxonomy import AIMS, Signal
from classifiers.windows import cut
from train.dataset import Example
from train.recipes.rifq.consensus import LONGEST_TEXT

CONTEXT = "context"

_PADDING_WORDS = (3, 30)
_EXCERPT_WORDS = (4, 9)
_LONG_ROW_WORDS = 10
_EXCERPT_SHARE = 0.3
_FEWEST_CLOSE_UP_WORDS = 5  # any fewer may not show that the term is innocent
# Kinds that would mean something else among other words, or already stand among them.
_KINDS_LEFT_ALONE = frozenset({"implicit", "embedded", "foreign"})
# The signals that still hold once words are added to a message. The others may not.
_LASTING_SIGNALS = frozenset({*AIMS, Signal.PLAYFUL, Signal.GAME, Signal.DISTRESS, Signal.EXPOSURE})
_SHORT_ROW_WORDS = 8
_KIND_EMOJI = "❤️ 🌹 😘 🥰 😍 🙏 💕 👍 😊 🤍 💐 ✨".split()  # noqa: SIM905


def embed(rows: Sequence[Example], others: Sequence[Example], seed: int) -> list[Example]:
    """Put each row before, after or inside harmless text from one of the sources of `others`."""
    random = Random(seed)
    by_source = defaultdict(list)
    for other in filter(_is_ordinary, others):
        by_source[other.source].append(other.text)
    sources = list(by_source.values())
    embedded = []
    for row in rows:
        if row.kind not in _KINDS_LEFT_ALONE:
            texts, length = random.choice(sources), random.randint(*_PADDING_WORDS)
            words = " ".join(random.choices(texts, k=length)).split()[:length]
            words.insert(random.choice([0, length, random.randint(0, length)]), row.text)
            embedded.append(_extended(row, words))
    return embedded


def sweeten(rows: Sequence[Example], others: Sequence[Example], seed: int) -> list[Example]:
    """Add kind words, foreign words or emoji to short rows, as someone dodging the bot would."""
    random = Random(seed)
    harmless = [row for row in others if not (row.abusive or row.borderline)]
    kind = [row.text for row in harmless if _is_short(row) and _is_kind(row)]
    foreign = [row.text.split() for row in harmless if row.kind == "foreign"]

    def addition() -> str:
        words = random.choice(foreign or [[""]])
        start = random.randrange(len(words))
        return random.choice(
            [
                *random.choices(kind or [""], k=3),
                " ".join(words[start : start + random.choice([1, 2, 2, 6])]),
                random.choice(_KIND_EMOJI),
            ]
        )

    sweetened = []
    for row in filter(_is_short, rows):
        if row.kind not in _KINDS_LEFT_ALONE and not row.borderline:
            parts = [addition() for _ in range(random.randint(1, 3))]
            parts.insert(random.choice([0, 0, random.randint(0, len(parts))]), row.text)
            sweetened.append(_extended(row, parts))
    return sweetened


def _is_ordinary(row: Example) -> bool:
    is_notable = row.abusive or row.borderline or row.signals
    return not is_notable and row.kind in ("", "everyday")


def _is_short(row: Example) -> bool:
    return row.text.count(" ") < _SHORT_ROW_WORDS


def _is_kind(row: Example) -> bool:
    entries = [entry for _, _, entry in shipped_lexicon().scan(normalise(row.text).split())]
    return bool(entries) and all(entry.tag in KIND_TAGS for entry in entries)


def _extended(row: Example, parts: Sequence[str]) -> Example:
    return replace(row, text=" ".join(parts), source=CONTEXT, sought=row.sought & _LASTING_SIGNALS)


def excerpts(rows: Sequence[Example], seed: int) -> list[Example]:
    """Cut pieces from harmless rows, as the windows over a long message do."""
    random = Random(seed)
    pieces = []
    for row in rows:
        words = normalise(row.text).split()
        if row.abusive or row.signals or row.kind == "reported" or len(words) < _LONG_ROW_WORDS:
            continue
        entries, _ = shipped_lexicon().explain(words)
        if random.random() < _EXCERPT_SHARE and not any(entry.rude for entry in entries):
            size = random.randint(*_EXCERPT_WORDS)
            start = random.randint(0, len(words) - size)
            pieces.append(_extended(row, words[start : start + size]))
    return pieces


def close_ups(rows: Iterable[Example]) -> list[Example]:
    """Give the windows that hold a listed term, from long rows that use it innocently."""
    texts = ((row, normalise(row.text)) for row in rows if not row.abusive)
    return [
        _extended(row, words)
        for row, text in texts
        if text.count(" ") >= LONGEST_TEXT
        for piece in cut(text, LONGEST_TEXT)
        if len(words := piece.split()) >= _FEWEST_CLOSE_UP_WORDS and has_term(piece)
    ]


def has_term(normalised: str) -> bool:
    return any(entry.category for _, _, entry in shipped_lexicon().scan(normalised.split()))
