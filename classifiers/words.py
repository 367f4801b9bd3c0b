"""A group's own list of blocked or allowed words."""

from collections.abc import Iterable

from classifiers.matcher import Matcher
from classifiers.normaliser import normalise, respell

_REMEMBERED_WORDS = 512  # few, as every group may have lists of its own


class WordList:
    """Words, phrases and emoji, found through clitics, inflection and disguises."""

    def __init__(self, words: Iterable[str]) -> None:
        entries = [(word, word) for word in words]
        self._matcher = Matcher(entries, _REMEMBERED_WORDS) if entries else None

    def find(self, text: str) -> tuple[str, ...]:
        """Give the entries that a text holds, its links included, in order of appearance."""
        if self._matcher is None:
            return ()
        matches = self._matcher.scan_overlapping(respell(text).split())
        return tuple(dict.fromkeys(entry for _, _, entry in matches))

    def mask(self, text: str) -> str:
        """Give a text unchanged if it holds no entry, or else normalised and without them."""
        if self._matcher is None:
            return text
        words = normalise(text).split()
        matches = self._matcher.scan_overlapping(words)
        masked = {position for start, stop, _ in matches for position in range(start, stop)}
        if not masked:
            return text
        return " ".join(word for position, word in enumerate(words) if position not in masked)
