"""Reading one author's quick messages together, since an insult can be sent a piece at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from bot.judging.conversation import Line
from bot.judging.words.wording import listed_in
from classifiers.assessment import Assessment
from classifiers.disguises import undisguise_all
from classifiers.taxonomy import EVERYDAY, Category
from policies.care import needs_care, shows_distress
from policies.context import Circumstance
from policies.message import Form
from policies.schema import Policy

_LONGEST_GAP = 12  # seconds
_MOST_PIECES = 8
_MOST_BETWEEN = 2  # others' messages, between two pieces
_LONGEST_PIECE = 32  # characters
_LONGEST_SCRAP = 2  # words
_LONGEST_SYLLABLE = 3  # letters; a piece this short may be part of a word
_ANSWERS = frozenset({Circumstance.ANSWER, Circumstance.BARE})


class Joining(NamedTuple):
    """One way to join a line to the messages just before it."""

    lines: tuple[Line, ...]  # the oldest first
    glued: int = 0  # how many of the last lines are joined on with no space

    @property
    def pieces(self) -> tuple[Line, ...]:
        return self.lines[:-1]

    @property
    def text(self) -> str:
        parts = [line.words.strip() for line in self.lines]
        spaced = len(parts) - self.glued
        return " ".join(parts[:spaced]) + "".join(parts[spaced:])


def piece_before(line: Line) -> Line | None:
    """Return the short message that a short line carries on, if its author has just sent one.

    Others may have written in between only if both are scraps of a word or two.
    """
    if len(line.words) > _LONGEST_PIECE:
        return None
    earlier = line.last_by(line.author, _LONGEST_GAP, _MOST_BETWEEN + 1)
    if earlier is None or not _leads_into(earlier, line):
        return None
    return earlier if earlier is line.previous or _are_scraps(earlier, line) else None


def joinings(line: Line) -> Iterator[Joining]:
    """Yield the run that a line ends, joined by spaces, then each way to glue its last word."""
    lines: tuple[Line, ...] = (line,)
    while len(lines) < _MOST_PIECES and (piece := piece_before(lines[0])):
        lines = (piece, *lines)
    yield Joining(lines)
    parts = [each.words.strip() for each in lines]
    for glued in range(1, len(lines)):
        syllables = [parts[-glued - 1].rpartition(" ")[2], *parts[-glued:]]
        if not all(map(str.isalnum, syllables)):
            return
        if min(map(len, syllables)) <= _LONGEST_SYLLABLE:
            yield Joining(lines, glued)


def endings(joining: Joining) -> Iterator[Joining]:
    """Yield the same joining without some of its earlier lines, the shortest first."""
    for count in range(max(1, joining.glued) + 1, len(joining.lines)):
        yield Joining(joining.lines[-count:], joining.glued)


def rank(scored: tuple[Joining, Assessment]) -> tuple[tuple[bool, ...], float]:
    return _strength(scored[1])


def gravity(assessment: Assessment) -> tuple[bool, bool, bool]:
    """Return a key that sorts assessments from the mildest to the gravest."""
    return assessment.abusive, assessment.sure, _is_grave(assessment)


def with_earlier_certainty(joining: Joining, together: Assessment) -> Assessment:
    """Keep grave abuse as sure as it was, when one more word of it follows."""
    was_sure = joining.pieces[-1].assessment.sure and _is_last_word(joining)
    return replace(together, sure=True) if was_sure and _is_grave(together) else together


def adds_abuse(joining: Joining, together: Assessment) -> bool:
    """Say whether the pieces together are worse than any of them alone."""
    line = joining.lines[-1]
    if _enlarges_on_answer(joining, together):
        return False
    if not _is_convincing(joining, together) or gravity(together) <= gravity(line.assessment):
        return False
    worst = max((piece.assessment for piece in joining.pieces), key=_strength)
    if line.assessment.sure and worst.sure:  # two whole insults, which must count as two
        return gravity(together) > gravity(worst)
    if _is_last_word(joining):
        return gravity(together) >= gravity(worst)
    return _strength(together) > _strength(worst)


def spells_a_term(joining: Joining, policy: Policy) -> bool:
    """Say whether the pieces hold a listed or blocked word. Glued ones count only if they do."""
    (plain,) = undisguise_all([joining.text])
    return bool(listed_in(plain.split()) or policy.blocked_in(joining.text))


def spells_blocked_word(joining: Joining, policy: Policy) -> bool:
    """Say whether the pieces make one of the group's blocked words, and none holds one alone."""
    is_found = bool(policy.blocked_in(joining.text))
    return is_found and not any(policy.blocked_in(each.words) for each in joining.lines)


def _is_convincing(joining: Joining, together: Assessment) -> bool:
    """Say whether there is enough evidence to trust the score of a joined text.

    Joining unrelated lines makes odd text, which a model may take for abuse. So a glued word must
    be in the lexicon, and other text needs a listed term, a sure score or a grave category.
    """
    if together.terms or joining.glued:
        return bool(together.terms)
    return together.sure or _is_grave(together)


def _enlarges_on_answer(joining: Joining, together: Assessment) -> bool:
    """Say whether the animal in the pieces is, or may be, the answer to a question."""
    answers = [piece for piece in joining.pieces if not _ANSWERS.isdisjoint(piece.circumstances)]
    return bool(answers) and together.categories == (Category.ANIMAL,)


def _is_last_word(joining: Joining) -> bool:
    """Say whether a line finishes grave abuse that was already coming a word or two at a time."""
    abusive, last = joining.lines[-2:]
    is_in_scraps = _are_scraps(abusive, last) and piece_before(abusive) is not None
    return is_in_scraps and _is_grave(abusive.assessment)


def adds_distress(whole: Joining, together: Assessment) -> bool:
    """Say whether the pieces together are a cry for help that none of them is alone."""
    if together.abusive or not shows_distress(together):
        return False
    return not any(shows_distress(line.assessment) for line in whole.lines)


def ends_harmlessly(whole: Joining, together: Assessment) -> bool:
    """Say whether a rude word just ends a harmless sentence, as in "I rode / a donkey"."""
    *pieces, last = whole.lines
    harmless = not (together.abusive or any(piece.assessment.abusive for piece in pieces))
    return harmless and not last.message.target and not _is_grave(last.assessment)


def with_lead_in(pieces: Sequence[Line], run: Sequence[Line]) -> tuple[Line, ...]:
    """Add to an insult's pieces the very short messages, such as يا, sent just before them."""
    earlier = reversed(run[: len(run) - len(pieces)])
    scraps = list(takewhile(lambda line: len(line.words.strip()) <= _LONGEST_SYLLABLE, earlier))
    return (*reversed(scraps), *pieces)


def _is_grave(assessment: Assessment) -> bool:
    return not EVERYDAY.issuperset(assessment.categories)


def _strength(assessment: Assessment) -> tuple[tuple[bool, ...], float]:
    return gravity(assessment), assessment.probability


def _leads_into(earlier: Line, later: Line) -> bool:
    """Say whether two lines can be one text. Distress and doxxing are judged by themselves."""
    first, second = earlier.message, later.message
    return (
        first.time <= second.time
        and len(earlier.words) <= _LONGEST_PIECE
        and earlier.words != later.words
        and first.form is second.form is Form.TEXT
        and second.target in (None, first.target)
        and not (needs_care(earlier.assessment) or needs_care(later.assessment))
    )


def _are_scraps(*lines: Line) -> bool:
    return all(len(line.words.split()) <= _LONGEST_SCRAP for line in lines)
