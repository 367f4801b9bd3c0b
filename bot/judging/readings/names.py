"""Finding members' names in a text, in Arabic or in Latin letters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from bot.judging.conversation import Line
from bot.judging.words.wording import VOCATIVES, plain_words
from classifiers.cleaning import stop_words
from classifiers.normaliser import normalise
from classifiers.word_cache import WordCache
from policies.message import Person

_MOST_WORDS = 60
_SHORTEST_NAME = 3
_SAME_TURN = 30  # seconds
# A name that starts with one of these needs its second word too.
_PREFIXES = frozenset(
    map(normalise, ("أبو", "بو", "أم", "عبد", "ابن", "بنت", "abu", "abo", "abou", "om", "um", "el"))
)
_ARABIC_SPELLINGS = {
    "kh": "خ", "gh": "غ", "sh": "ش", "ch": "[شج]", "th": "[ثذظ]", "dh": "[ذظض]", "dj": "ج",
    "ph": "ف", "ou": "و?", "oo": "و", "ee": "ي", "aa": "[اع]{1,2}", "ai": "ا?ي", "ei": "ي",
    "a": "ا?", "e": "[يا]?", "i": "ي?", "o": "و?", "u": "و?", "y": "ي", "w": "و",
    "b": "ب", "c": "[كس]", "d": "[دض]", "f": "ف", "g": "[جقغ]", "h": "[هح]", "j": "ج",
    "k": "[كق]", "l": "ل", "m": "م", "n": "ن", "p": "ب", "q": "ق", "r": "ر", "s": "[سص]",
    "t": "[تط]", "v": "ف", "x": "كس", "z": "[زذظ]",
    "2": "[ءقا]", "3": "ع", "5": "خ", "6": "ط", "7": "ح", "8": "غ", "9": "[قص]",
}  # fmt: skip
_FINAL_SPELLINGS = {"a": "(?:اء?|ه|ي)", "e": "[هي]?", "i": "ي", "o": "و"}
_NOT_IN_OUTLINE = re.compile("[^لمنرlmnr]+")
_OUTLINE_LETTERS = str.maketrans("لمنر", "lmnr")
_SOUND = re.compile("|".join(_ARABIC_SPELLINGS))
_DOUBLED_CONSONANT = re.compile(r"([^aeo])\1")


class Naming(NamedTuple):
    """A member whose name is in a text."""

    member: Person
    called: bool  # spoken to, as after يا, and not spoken about


def members_named(line: Line) -> list[Naming]:
    """Return the recent speakers who are named in a line, or in its author's lines just before.

    If a member has used their own name too, it is taken to mean someone else, unless they are
    addressed by it.
    """
    earlier = line.before()
    members = {each.message.author.id: each.message.author for each in earlier}
    members.pop(line.author.id, None)
    if not members:
        return []
    same_turn = takewhile(lambda each: each.is_by(line.author), line.going_back(_SAME_TURN))
    words = [word for each in (line, *same_turn) for word in each.plain_words]
    namings = named_in(words, members.values())
    return [each for each in namings if each.called or not _uses_own_name(each.member, earlier)]


def named_in(words: Sequence[str], members: Iterable[Person]) -> Iterator[Naming]:
    """Yield the members whom some plain words name, in the order named.

    If two members share a name, the first in `members` is taken.
    """
    words = words[:_MOST_WORDS]
    outlines = [_OUTLINES[word] for word in words]
    by_outline: dict[str, dict[tuple[str, ...], Person]] = {}
    for member in members:
        name = _short_name(member.name)
        if name and (outline := _OUTLINES[name[0]]) in outlines:
            by_outline.setdefault(outline, {}).setdefault(name, member)
    for place, outline in enumerate(outlines):
        if outline not in by_outline:
            continue
        called = place > 0 and words[place - 1] in VOCATIVES
        # علي is also a preposition, and هادي a pronoun.
        if words[place] in stop_words() and words[place] not in _PREFIXES and not called:
            continue
        for name, member in by_outline[outline].items():
            if _spells(words[place : place + len(name)], name):
                yield Naming(member, called)


def _uses_own_name(member: Person, lines: list[Line]) -> bool:
    return any(any(named_in(each.plain_words, [member])) for each in lines if each.is_by(member))


def _outline(word: str) -> str:
    """Return the consonants that every spelling of a word has, in either script."""
    return "".join(dict.fromkeys(_NOT_IN_OUTLINE.sub("", word).translate(_OUTLINE_LETTERS)))


_OUTLINES = WordCache(_outline, 20_000)


@lru_cache(maxsize=20_000)
def _short_name(name: str) -> tuple[str, ...]:
    """Return what others would call a member: the first name, or both words of "Abu Ali"."""
    words = plain_words(name)
    short = words[:2] if words and words[0] in _PREFIXES else words[:1]
    return short if len("".join(short)) >= _SHORTEST_NAME else ()


def _spells(words: Sequence[str], name: Sequence[str]) -> bool:
    return len(words) == len(name) and all(map(_is_same_word, words, name))


def _is_same_word(word: str, name: str) -> bool:
    if word.isascii() == name.isascii():
        return word in (name, f"و{name}", f"يا{name}")
    latin, arabic = (word, name) if word.isascii() else (name, word)
    return _IN_ARABIC[latin].fullmatch(arabic) is not None


def _in_arabic(latin: str) -> re.Pattern[str]:
    """Match the ways that Arabic, which leaves short vowels out, could spell a Latin word."""
    sounds = _SOUND.findall(_DOUBLED_CONSONANT.sub(r"\1", latin[:16])) or [""]
    letters = [_ARABIC_SPELLINGS.get(sound, "") for sound in sounds]
    letters[-1] = _FINAL_SPELLINGS.get(sounds[-1], letters[-1])
    opening = "[اع]" if sounds[0].startswith(tuple("aeiou")) else ""
    return re.compile(opening + "".join(letters))


_IN_ARABIC = WordCache(_in_arabic, 2_000)
