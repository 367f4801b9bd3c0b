"""Cuts a long text into pieces, so that the words around an insult cannot dilute it."""

from math import log

from classifiers.lexicon import shipped_lexicon

_WORDS_BEFORE_TERM = 4
_WORDS_AFTER_TERM = 3
_MOST_CLOSE_UPS = 50
_EDGE_WORDS = (3, 5, 8)
# Among many harmless pieces one looks bad by chance, so each pays for the number of its kind.
_DISCOUNT = 0.8


def windows(text: str, longest: int) -> dict[str, float]:
    """Give pieces of a text of over `longest` words, each with the log-odds to take off it."""
    words = text.split()
    size, total = longest // 2, len(words)
    starts = [*range(0, total - size, size * 3 // 4), total - size]
    close_ups: dict[bool, list[slice]] = {True: [], False: []}
    for start, stop, entry in shipped_lexicon().scan(words):
        if entry.category:
            around = slice(max(0, start - _WORDS_BEFORE_TERM), stop + _WORDS_AFTER_TERM)
            close_ups[entry.rude].append(around)
            if entry.rude:  # what excuses a rude word, such as "he called me", comes before it
                close_ups[True].append(slice(around.start, stop))
    kinds = (
        [slice(start, start + size) for start in starts],
        [slice(count) for count in _EDGE_WORDS],
        [slice(-count, None) for count in _EDGE_WORDS],
        *(spans[:_MOST_CLOSE_UPS] for spans in close_ups.values()),
    )
    return {" ".join(words[span]): _DISCOUNT * log(len(kind)) for kind in kinds for span in kind}
