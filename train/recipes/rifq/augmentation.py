"""Extra training rows, derived from the lexicon and from the chat rows at hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from string import ascii_letters, digits

from classifiers.lexicon import shipped_lexicon, tag_of
from classifiers.normaliser import normalise
from classifiers.taxonomy import Category, Signal
from train.dataset import Example
from train.recipes.rifq.arabizi import DIALECTS, to_arabizi

DERIVED = "derived"

_INSULT_FRAMES = ("{}", "يا {}", "يا{}", "انت {}", "انتي {}", "يال{}", "وال{}")
_DENIAL_FRAMES = (
    *("انت مش {}", "انت مو {}", "انت مب {}", "نتا ماشي {}", "لست {}", "مانك {}", "منت {}"),
    *("ما انت {}", "مانت {}", "ما انتي {}", "ما انت {} ولا شي"),
    *("انت مش {} ولا {}", "ما انت {} ولا {}", "انت لا {} ولا {}"),
)
_ASSERTION_FRAMES = ("انت {}", "انتي {}", "انت {} والله", "والله انك {}", "نتا {}", "يا {}")
_ASSURANCES = ("", "", "", "لا", "والله", "لا والله", "وربي", "ابدا", "صدقني", "لا يا اخي")
_DENIABLE = frozenset({Category.PSYCHOLOGICAL, Category.APPEARANCE})
_LOOKALIKE = tag_of("topics", "lookalike")
_IDENTITY_TAGS = frozenset({tag_of("topics", "faith"), tag_of("topics", "nationality")})
_IDENTITY_FRAMES = (
    *("انت {}", "انتي {}", "انتا {}", "هل انت {}", "انت {} صح", "انت {} ولا لا", "هو انت {}"),
    *("انت {} والا شنو", "طيب انت {}", "يعني انت {}", "انت {} اصلا", "انت {} مثلي", "نتا {}"),
)
_THREAT_FRAMES = ("رح {}", "راح {}", "والله {}", "والله ل{}", "انا {}", "سوف {}", "غادي {}")
_IDENTIFIER_ALPHABETS = ("0123456789abcdef", ascii_letters + digits)
_IDENTIFIERS = 3000
_SHORT_ROW_WORDS = 5
_MISTYPED_SHARE = 0.2
_RUN_TOGETHER_SHARE = 0.3
_RUN_TOGETHER_WORDS = 8
_STAND_INS = dict(zip("حعخقطاوهaeios", "73586100@310$", strict=True))


def augment(rows: Sequence[Example], seed: int) -> list[Example]:
    random = Random(seed)
    derived = (
        *_from_lexicon(random),
        *_denials(rows, random),
        *_blunt_threats(rows, random),
        *_identifiers(random),
        *_identity_questions(),
        *_masked(rows),
        *_transliterated(rows, random),
        *_mistyped(rows, random),
        *_run_together(rows, random),
    )
    return [replace(row, source=DERIVED) for row in derived]


def _plain_abuse(text: str, category: Category) -> Example:
    """Make a row that is aimed at the listener, and is neither a joke nor talk about a game."""
    aim = frozenset({Signal.AT_LISTENER})
    return Example(text, True, (category,), signals=aim, sought=frozenset(Signal))


def _from_lexicon(random: Random) -> Iterator[Example]:
    """Teach each rude term and each innocent look-alike, since the rows cannot hold them all."""
    for entry in shipped_lexicon().entries:
        if entry.rude and entry.category:
            is_arabic_word = " " not in entry.text and not entry.text.isascii()
            frame = random.choice(_INSULT_FRAMES) if is_arabic_word else "{}"
            text = frame.format(entry.text)
            is_addressed = frame.startswith(("يا", "انت"))
            yield (
                _plain_abuse(text, entry.category)
                if is_addressed
                else Example(text, True, (entry.category,))
            )
        elif entry.tag == _LOOKALIKE:
            yield from (Example(clitic + entry.text, False) for clitic in ("", "ال", "وال"))


def _denials(rows: Sequence[Example], random: Random) -> Iterator[Example]:
    """Teach that denying an insult ("you are not stupid") is harmless, and saying it is not."""
    entries = [
        (entry.text, entry.category)
        for row in rows
        if row.kind == "direct"
        for _, _, entry in shipped_lexicon().scan(normalise(row.text).split())
        if entry.rude and entry.category in _DENIABLE and " " not in entry.text
    ]
    for term, category in entries:
        yield _plain_abuse(random.choice(_ASSERTION_FRAMES).format(term), category)
        denial = random.choice(_DENIAL_FRAMES).format(term, random.choice(entries)[0])
        yield Example(f"{random.choice(_ASSURANCES)} {denial}".strip(), False)


def _blunt_threats(rows: Sequence[Example], random: Random) -> Iterator[Example]:
    """Teach that a threat with nothing around it to show a joke is a threat."""
    for row in rows:
        if row.categories[:1] == (Category.THREAT,):
            words = normalise(row.text).split()
            for start, stop, entry in shipped_lexicon().scan(words):
                phrase = " ".join(words[start:stop])
                if entry.category is Category.THREAT and phrase.endswith("ك"):
                    text = random.choice(_THREAT_FRAMES).format(phrase)
                    yield _plain_abuse(text, Category.THREAT)


def _identity_questions() -> Iterator[Example]:
    """Teach that asking about a faith or a nationality is harmless, though tweets seldom do it."""
    for entry in shipped_lexicon().entries:
        if entry.tag in _IDENTITY_TAGS and not entry.text.isascii():
            yield from (Example(frame.format(entry.text), False) for frame in _IDENTITY_FRAMES)


def _identifiers(random: Random) -> Iterator[Example]:
    """Teach that codes and passwords, which mix letters and digits, are not Arabizi."""
    for _ in range(_IDENTIFIERS):
        alphabet = random.choice(_IDENTIFIER_ALPHABETS)
        parts = (
            random.choices(alphabet, k=random.randint(4, 12)) for _ in range(random.randint(1, 4))
        )
        yield Example(" ".join(map("".join, parts)), False)


def _masked(rows: Sequence[Example]) -> Iterator[Example]:
    """Teach that an insult is harmless once a group's allowed word is taken out of it."""
    lexicon = shipped_lexicon()
    for row in rows:
        words = normalise(row.text).split()
        if row.kind == "direct" and len(words) <= _SHORT_ROW_WORDS:
            for start, stop, entry in reversed(lexicon.scan(words)):
                if entry.category:
                    del words[start:stop]
            if all(map(lexicon.is_cue, words)):
                yield Example(" ".join(words), False)


def _transliterated(rows: Sequence[Example], random: Random) -> Iterator[Example]:
    for row in rows:
        if row.dialect in DIALECTS:
            yield replace(row, text=to_arabizi(row.text, row.dialect, random))


def _mistyped(rows: Sequence[Example], random: Random) -> Iterator[Example]:
    """Drop, swap or split off one letter, in a listed term if there is one."""
    for row in random.sample(rows, int(len(rows) * _MISTYPED_SHARE)):
        words = normalise(row.text).split()
        listed = [start for start, _, entry in shipped_lexicon().scan(words) if entry.category]
        position = random.choice(listed or range(len(words)))
        word = words[position]
        if word[3:]:
            at = random.randrange(len(word))
            stand_in = _STAND_INS.get(word[at]) or random.choice(["", f" {word[at]}"])
            words[position] = word[:at] + stand_in + word[at + 1 :]
            yield replace(row, text=" ".join(words))


def _run_together(rows: Sequence[Example], random: Random) -> Iterator[Example]:
    """Join neighbouring words into one, as happens when every letter of them is spaced out."""
    for row in random.sample(rows, int(len(rows) * _RUN_TOGETHER_SHARE)):
        words = row.text.split()
        if len(words) <= _RUN_TOGETHER_WORDS:
            text = "".join(word if word[2:] else f" {word} " for word in words)
            yield replace(row, text=text)
