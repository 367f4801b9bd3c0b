"""What the project knows about words: bullying terms, and the cues that surround them."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product, repeat
from zlib import crc32

from classifiers.matcher import Matcher
from classifiers.normaliser import respell_all
from classifiers.taxonomy import Category

_SECTIONS = ("cues", "topics", "ambiguous", "rude")
SECTION_BITS = 0b11
_REMEMBERED_WORDS = 60_000
_BRACE = re.compile("[{}]")


@dataclass(frozen=True, slots=True)
class Entry:
    """A listed word or phrase. Those with no category only give the model context."""

    text: str
    tag: int
    category: Category | None = None
    rude: bool = False  # is rarely innocent


Match = tuple[int, int, Entry]  # the start and stop of its words, and the entry


def tag_of(section: str, name: str) -> int:
    """Return a list's tag, which stays the same when the lexicon is edited.

    Its low bits give the list's section.
    """
    return crc32(name.encode()) & 0xFFFFFC | _SECTIONS.index(section)


def _split(listing: str) -> Iterator[str]:
    for entry in listing.split():
        choices = (part.split(",") for part in _BRACE.split(entry.replace("_", " ")))
        yield from map("".join, product(*choices))


class Lexicon:
    """The lists in `data/lexicon.toml`, ready to be looked up."""

    def __init__(self, lists: Mapping[str, Mapping[str, str]]) -> None:
        self.entries = tuple(self._read_entries(lists))
        self._matcher = Matcher([(entry.text, entry) for entry in self.entries], _REMEMBERED_WORDS)
        emphasis = list(_split(lists["cues"]["emphasis"]))
        self._emphasis = dict(zip(respell_all(emphasis), emphasis, strict=True))
        self._cues = {
            conjunction + word: tag_of("cues", name)
            for conjunction in ("و", "")
            for name, listing in lists["cues"].items()
            for word in respell_all(_split(listing))
        }

    @staticmethod
    def _read_entries(lists: Mapping[str, Mapping[str, str]]) -> Iterator[Entry]:
        for section in ("rude", "ambiguous", "topics"):
            for name, listing in lists[section].items():
                category = None if section == "topics" else Category(name)
                tag = tag_of(section, name)
                for text in _split(listing):
                    yield Entry(text, tag, category, rude=section == "rude")

    def scan(self, words: Sequence[str]) -> list[Match]:
        """List the matches in normalised words."""
        return self._matcher.scan(words)

    def is_cue(self, word: str) -> bool:
        return word in self._cues

    def tags(self, words: Sequence[str], matches: Sequence[Match] | None = None) -> list[int]:
        """Give each word the tag of its list, or 0. Pass `matches` if the words were scanned."""
        tags = list(map(self._cues.get, words, repeat(0)))
        for start, stop, entry in self.scan(words) if matches is None else matches:
            if stop - start > 1:
                tags[start:stop] = [entry.tag] * (stop - start)
            elif not tags[start]:
                tags[start] = entry.tag
        return tags

    def explain(self, words: Sequence[str]) -> tuple[list[Entry], tuple[str, ...]]:
        """Give the distinct bullying entries in normalised words, and the emphasis words."""
        matches = self.scan(words)
        in_phrase = {
            at for start, stop, _ in matches if stop - start > 1 for at in range(start, stop)
        }
        emphasis = (
            self._emphasis[word]
            for position, word in enumerate(words)
            if word in self._emphasis and position not in in_phrase
        )
        entries = dict.fromkeys(entry for _, _, entry in matches if entry.category)
        return list(entries), tuple(dict.fromkeys(emphasis))


@cache
def shipped_lexicon() -> Lexicon:
    source = files("classifiers").joinpath("data/lexicon.toml").read_text("utf-8")
    return Lexicon(tomllib.loads(source))
