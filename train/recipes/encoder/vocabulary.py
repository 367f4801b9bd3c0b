"""Rebuilds a pretrained encoder's vocabulary for normalised text, and prunes it.

An encoder knows أنت and انت as two pieces, and the normaliser leaves only the second. So each piece
is respelt, and pieces that fall together share the average of their vectors.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from math import log
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import Tensor

from classifiers.normaliser import respell

_PAD, _UNKNOWN, _START, _END = "<pad>", "<unk>", "<s>", "</s>"
SPECIAL_PIECES = (_PAD, _UNKNOWN, _START, _END)  # a vocabulary opens with these, in this order
UNKNOWN_PIECE = SPECIAL_PIECES.index(_UNKNOWN)

_MOST_PIECES = 64  # of one text
_WORD_START = "▁"
_ARABIC = re.compile(f"{_WORD_START}?[ء-ي]+")
_FEWEST_USES = 3  # of a piece that is not Arabic
_UNSEEN_USES = 0.2


def rebuild_vocabulary(
    base: Any, vectors: Tensor, texts: Sequence[str]
) -> tuple[Tokenizer, Tensor]:
    """Give a tokeniser for normalised text, and the vectors of its pieces. Piece 0 is padding.

    Args:
        base: The encoder's own tokeniser, from `transformers`.
        vectors: The encoder's own piece vectors.
        texts: Text as people wrote it, which shows which pieces are needed.
    """
    uses = Counter(chain.from_iterable(base(list(texts), add_special_tokens=False)["input_ids"]))
    sources: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for number, piece in _respelt_pieces(base).items():
        is_letter = len(piece.lstrip(_WORD_START)) <= 1 and piece.isascii()
        if uses[number] >= _FEWEST_USES or is_letter or _ARABIC.fullmatch(piece):
            sources[piece][number] = uses[number] + _UNSEEN_USES
    special = {
        _PAD: base.pad_token_id,
        _UNKNOWN: base.unk_token_id,
        _START: base.cls_token_id,
        _END: base.sep_token_id,
    }
    pieces = {name: {special[name]: 1.0} for name in SPECIAL_PIECES} | sources
    return _tokeniser(pieces), torch.stack([_average(vectors, each) for each in pieces.values()])


def _respelt_pieces(base: Any) -> dict[int, str]:
    """Spell each piece as normalised text would, however its own tokeniser marks a word's start."""
    anchor = base.tokenize("a")[0]
    pieces = {}
    for token, number in sorted(base.get_vocab().items()):
        spelling = base.convert_tokens_to_string([anchor, token]).lstrip()[1:]
        letters = respell(spelling)
        is_whole = " " not in letters and (letters or spelling == " ")
        if is_whole and token not in base.all_special_tokens:
            pieces[number] = _WORD_START * spelling.startswith(" ") + letters
    return pieces


def _average(vectors: Tensor, uses: dict[int, float]) -> Tensor:
    shares = torch.tensor(list(uses.values()))
    return shares / shares.sum() @ vectors[list(uses)]


def _tokeniser(pieces: dict[str, dict[int, float]]) -> Tokenizer:
    uses = {piece: sum(sources.values()) for piece, sources in pieces.items()}
    total = sum(uses.values())
    scores = [(piece, round(log(count / total), 2)) for piece, count in uses.items()]
    numbers = {piece: number for number, piece in enumerate(pieces)}
    tokeniser = Tokenizer(models.Unigram(scores, UNKNOWN_PIECE))
    tokeniser.pre_tokenizer = pre_tokenizers.Metaspace(_WORD_START)
    tokeniser.post_processor = processors.TemplateProcessing(
        single=f"{_START} $A {_END}",
        special_tokens=[(_START, numbers[_START]), (_END, numbers[_END])],
    )
    tokeniser.enable_truncation(_MOST_PIECES)
    return tokeniser
