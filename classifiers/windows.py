"""Cuts a long text into pieces, so that the words around an insult cannot dilute it."""

from classifiers.lexicon import shipped_lexicon

_WORDS_BEFORE_TERM = 4
_WORDS_AFTER_TERM = 3


def windows(text: str, longest: int | None) -> list[str]:
    """Give a short text whole; a long one in overlapping runs, and close-ups of its terms."""
    if longest is None or text.count(" ") < longest:
        return [text]
    words = text.split()
    size = longest // 2
    spans = [(start, start + size) for start in range(0, len(words) - size, size * 3 // 4)]
    spans += [(len(words) - size, len(words))]
    spans += [
        (max(0, start - _WORDS_BEFORE_TERM), stop + _WORDS_AFTER_TERM)
        for start, stop, entry in shipped_lexicon().scan(words)
        if entry.category
    ]
    return list(dict.fromkeys(" ".join(words[start:stop]) for start, stop in spans))
