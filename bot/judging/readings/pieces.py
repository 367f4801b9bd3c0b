"""Choosing how to read a line that may be the last piece of something longer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.judging.conversation import Line
from bot.judging.readings import fragments
from bot.judging.readings.fragments import Joining
from bot.judging.readings.reading import Reading, excused, read_line
from bot.judging.scoring import Scorer
from bot.judging.signals import SignalReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Signal
from policies.context import AimedAt, Circumstance, Context
from policies.schema import Policy

Joinings = list[tuple[Joining, Assessment]]  # the first has all the lines, joined by spaces


class Whole(NamedTuple):
    """The line to judge in place of the last piece, and its reading."""

    line: Line
    reading: Reading | None


class PieceReader:
    """Scores the ways to join an author's quick messages, and reads the one that matters."""

    def __init__(self, scorer: Scorer, signals: SignalReader) -> None:
        self._scorer = scorer
        self._signals = signals

    def join(self, lines: Sequence[tuple[Line, Policy]]) -> dict[Line, Joinings]:
        """Score the ways in which each line could be the end of something sent in pieces."""
        wanted = [
            (line, joining, policy)
            for line, policy in lines
            if fragments.piece_before(line) and not line.allowed
            for joining in fragments.joinings(line)
            if not joining.glued or fragments.spells_a_term(joining, policy)
        ]
        scores = self._scorer.score([(joining.text, policy) for _, joining, policy in wanted])
        joinings: dict[Line, Joinings] = {}
        for (line, joining, _), assessment in zip(wanted, scores, strict=True):
            together = fragments.with_earlier_certainty(joining, assessment)
            joinings.setdefault(line, []).append((joining, together))
        return joinings

    def read(self, line: Line, policy: Policy, joinings: Joinings) -> Whole | None:
        """Return None if the earlier pieces change nothing."""
        sentence, as_sentence = joinings[0]
        if fragments.adds_distress(sentence, as_sentence):
            return Whole(Line(line.message, sentence.text, as_sentence), None)
        if worse := [each for each in joinings if fragments.adds_abuse(*each)]:
            joining, together = self._fewest_pieces(max(worse, key=fragments.rank), policy)
            pieces = fragments.with_lead_in(joining.pieces, sentence.pieces)
            if _calls_someone(sentence, as_sentence, joining):
                sure = together.sure_signals | {Signal.AT_LISTENER}
                together = replace(together, aim=Signal.AT_LISTENER, sure_signals=sure)
            return self._as_one(line, pieces, joining.text, together)
        if not line.assessment.abusive:
            spelt = _spelling_blocked_word(joinings, policy)
            return spelt and self._as_one(line, spelt.pieces, spelt.text, line.assessment)
        if line.is_bare and fragments.ends_harmlessly(sentence, as_sentence):
            return Whole(line, excused(line, Circumstance.SENTENCE))
        if pieces := fragments.with_lead_in((), sentence.pieces):
            text = " ".join(each.words for each in (*pieces, line))
            return self._as_one(line, pieces, text, line.assessment)
        return None

    def _fewest_pieces(
        self, found: tuple[Joining, Assessment], policy: Policy
    ) -> tuple[Joining, Assessment]:
        """Leave out the earlier messages that the abuse does not need."""
        shorter = list(fragments.endings(found[0]))
        scores = self._scorer.score([(each.text, policy) for each in shorter])
        enough = (
            (joining, assessment)
            for joining, assessment in zip(shorter, scores, strict=True)
            if fragments.gravity(assessment) >= fragments.gravity(found[1])
            and fragments.adds_abuse(joining, assessment)
        )
        return next(enough, found)

    def _as_one(
        self, last: Line, pieces: Sequence[Line], text: str, assessment: Assessment
    ) -> Whole:
        """Read several messages as one, in the context of the lines before the first."""
        first = pieces[0]
        message = replace(last.message, inferred_target=last.message.target or first.message.target)
        line = Line(message, text, assessment, first.previous)
        reading = read_line(line, self._signals) or Reading(assessment, Context())
        context = replace(
            reading.context,
            circumstances=(Circumstance.FRAGMENTS, *reading.context.circumstances),
            pieces=tuple(each.message.key for each in pieces),
        )
        return Whole(line, reading._replace(context=context))


def _calls_someone(run: Joining, as_sentence: Assessment, insult: Joining) -> bool:
    """Say whether a run is at "you", which the insult that ends it may not show.

    Nobody spells out a single word to talk about an outsider.
    """
    attacked = any(piece.aimed_at is AimedAt.MEMBER for piece in run.pieces)
    is_spelt_out = " " not in insult.text
    return attacked or is_spelt_out or as_sentence.aim is Signal.AT_LISTENER


def _spelling_blocked_word(joinings: Joinings, policy: Policy) -> Joining | None:
    if not policy.blocked_words:
        return None
    candidates = (each for whole, _ in joinings for each in (*fragments.endings(whole), whole))
    return next((each for each in candidates if fragments.spells_blocked_word(each, policy)), None)
