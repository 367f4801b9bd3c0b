"""One spelling for every way of typing or disguising a word, in time linear in the text.

A batch is read as one string with a text on each line, so no pattern here may match across lines.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from pyarabic import araby

from classifiers.lookalikes import plain_letter
from classifiers.word_cache import WordCache

_SAME_LETTER = {
    araby.ALEF: araby.ALEF_WASLA + "ٲٳ",
    araby.YEH: araby.ALEF_MAKSURA + "یےېێۍؠ",
    araby.HEH: araby.TEH_MARBUTA + "ھہەۃ",
    araby.KAF: "کگڪڭݣګ",
    araby.JEEM: "چڄ",
    araby.BEH: "پٻ",
    araby.FEH: "ڤڢڥ",
    araby.QAF: "ڨڧ",
    araby.ZAIN: "ژ",
    araby.WAW: "ۆۇۈۋ",
    araby.REH: "ڕڑ",
    araby.LAM: "ڵ",
    araby.NOON: "ں",
    araby.AIN: "؏",
}
_PLAIN_LETTER = {variant: plain for plain, others in _SAME_LETTER.items() for variant in others}
_UNSEEN = araby.TATWEEL + "*|~`'’ʼ\u115f\u1160"
_UNSEEN_KINDS = frozenset({"Mn", "Me", "Cf", "Sk"})
_UNASSIGNED_KINDS = frozenset({"Cn", "Co", "Cs"})
_JOINERS = "._-/\\+،,"
_REMEMBERED_CHARACTERS = 50_000

_ARABIC = "[ء-ي]"
_NOT_PLAIN = re.compile("([^\n 0-9a-zءابت-غف-وي])")
_LINK_OR_MENTION = re.compile(
    r"https?://[!-~]+|www\.[!-~]+|\b[\w-]{1,63}\.(?:com|net|org|me|gg|io|ly|be)\b(?:/[!-~]*)?"
    r"|<(?:@[!&]?|#|a?:\w{1,32}:)\d+>|@[\w.]+",
    re.ASCII | re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(r"\[([^][]*)\]\((<?https?://[^\s()]{1,2000})\)")
_LATIN_OR_MENTION = re.compile("[A-Za-z<@]")
# A mark inside a word is a disguise when it leaves a piece too short to be a word: حم.ار
_MARK_INSIDE_WORD = re.compile(
    rf"\.(?<={_ARABIC}\.)(?={_ARABIC})(?:(?<!{_ARABIC}{{3}}\.)|(?!{_ARABIC}{{3}}))"
)
# Digits or emoji that cut a word into single letters: ح1م1ا1ر
_FILLER = r"(?:[0-9]+|(?: [^\w ] )+)"
_FILLED_WORD = re.compile(
    rf"{_ARABIC}(?:{_FILLER}{_ARABIC}){{2,}}|[a-z](?:(?: [^\w ] )+[a-z]){{2,}}"
)
_LETTER_BETWEEN_FILLERS = re.compile("[^ء-يa-z ] ?[ء-يa-z] ?[^ء-يa-z ]")  # much quicker to rule out
_NOT_LETTER = re.compile("[^ء-يa-z]")
_LATIN_ALEF = re.compile(rf"[li](?:(?<={_ARABIC}.)(?![a-z])|(?<![a-z].)(?={_ARABIC}))")
_SPACED_LETTERS = re.compile(  # the first look-ahead only saves time
    rf" (?=. . )(?:{_ARABIC}(?: {_ARABIC}(?= ))+|[a-z0-9](?: [a-z0-9](?= )){{2,}})"
)
_STRETCHED_LATIN = re.compile(r"([a-z])\1\1+")
_REPEATED_EMOJI = re.compile(r" ([^\w\s])(?: +\1)+")


def _fold(character: str) -> str:
    kind = unicodedata.category(character)
    if character in _UNSEEN or kind in _UNSEEN_KINDS:
        return ""
    if character in _JOINERS:
        return "."
    if kind == "Nd":
        return str(unicodedata.digit(character))
    if letter := _PLAIN_LETTER.get(character) or plain_letter(character):
        return letter
    if kind == "So":
        return f" {character} "
    return character if kind[0] == "L" else " "


def _decompose_and_fold(character: str) -> str:
    if unicodedata.category(character) in _UNASSIGNED_KINDS:
        return " "
    parts = unicodedata.normalize("NFKD", character).casefold()
    # The isolated form of a diacritic decomposes to a space and the mark.
    return "".join(map(_fold, parts.lstrip(" ") or parts))


_FOLDED = WordCache(_decompose_and_fold, _REMEMBERED_CHARACTERS)


def _fold_all(text: str) -> str:
    """Fold only the characters that need it, which is twice as fast as `str.translate`."""
    parts = _NOT_PLAIN.split(text)
    parts[1::2] = map(_FOLDED.__getitem__, parts[1::2])
    return "".join(parts)


def normalise(text: str) -> str:
    """Give a text's words and emoji in their plain spelling, without links and mentions."""
    return respell(_without_links(text))


def normalise_all(texts: Iterable[str]) -> list[str]:
    """Normalise each text, in half the time that they would take one by one."""
    return respell_all(map(_without_links, texts))


def respell(text: str) -> str:
    """Undo disguises and variant spellings, and leave single spaces for punctuation."""
    return respell_all([text])[0]


def respell_all(texts: Iterable[str]) -> list[str]:
    lines = [text.replace("\n", " ") for text in texts]
    if not lines:
        return []
    batch = _without_dots(_fold_all("\n".join(lines).replace("__", "")))
    batch = "\n".join([f" {_without_fillers(line)} " for line in batch.split("\n")])
    batch = _LATIN_ALEF.sub(araby.ALEF, batch)
    batch = _REPEATED_EMOJI.sub(_first_emoji, batch)
    batch = _SPACED_LETTERS.sub(_close_up, batch)
    return list(map(str.strip, _unstretched(batch).split("\n")))


def _without_links(text: str) -> str:
    if not _LATIN_OR_MENTION.search(text):
        return text
    return _LINK_OR_MENTION.sub(" ", _MARKDOWN_LINK.sub(r"\1", text))


def _without_dots(text: str) -> str:
    """Turn the marks that were folded to dots into spaces, unless they disguise a word."""
    text = _MARK_INSIDE_WORD.sub("", text)
    return text.replace(" . ", " ").replace(". ", ".").replace(".", " ")


def _without_fillers(text: str) -> str:
    return _FILLED_WORD.sub(_letters_only, text) if _LETTER_BETWEEN_FILLERS.search(text) else text


def _unstretched(text: str) -> str:
    """Drop repeated letters and spaces.

    Arabic writes a doubled sound once, so any repeat is stretching. Latin spelling has pairs.
    """
    codes = np.frombuffer(f"\n{text}".encode("utf-32-le"), np.uint32)
    earlier, each = codes[:-1], codes[1:]
    is_latin_or_digit = (each >= ord("0")) & (each <= ord("z"))
    kept = each[(each != earlier) | is_latin_or_digit].tobytes().decode("utf-32-le")
    return _STRETCHED_LATIN.sub(_first_letter, kept)


def _letters_only(word: re.Match[str]) -> str:
    return _NOT_LETTER.sub("", word[0])


def _close_up(letters: re.Match[str]) -> str:
    return " " + letters[0].replace(" ", "")


def _first_emoji(run: re.Match[str]) -> str:
    return " " + run[1]


def _first_letter(run: re.Match[str]) -> str:
    return run[1]
