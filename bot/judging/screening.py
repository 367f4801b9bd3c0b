"""The judge's first step: scoring messages in their conversations, with no database query."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import NamedTuple

from cachetools import FIFOCache

from bot.judging import fragments
from bot.judging.conversation import Conversations, Line
from bot.judging.doubts import follows_talk_of_its_author, objected_to
from bot.judging.fragments import Joining
from bot.judging.own_words import own_words
from bot.judging.reading import ContextReader, Reading, excused, is_bare, resented
from bot.judging.recent_lines import RecentLines
from bot.judging.receptions import AwaitedMembers, reception_in
from bot.judging.scoring import score
from bot.judging.screened import ScreenedMessage
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from classifiers.taxonomy import EVERYDAY
from policies.allowed_texts import Digest
from policies.context import AimedAt, Circumstance, Context
from policies.file_names import file_words
from policies.message import Message
from policies.repeats import RepeatCounter
from policies.schema import Policy

Batch = Sequence[tuple[Message, Policy]]
Joinings = Sequence[tuple[Joining, Assessment]]

_RESPONSES_READ = 4
_MOST_PASSED = 5_000


class _Response(NamedTuple):
    """A line that may show how its author took something that was said to them."""

    line: Line
    insulted: bool
    passed: Line | None  # an earlier line that was let through, and that an objection would reopen


class Screener:
    """Scores messages, and remembers each chat's recent lines to read the next ones by."""

    def __init__(self, classifier: Classifier, digest: Digest | None) -> None:
        self.awaited = AwaitedMembers(_RESPONSES_READ)  # the targets of insults
        self._doubted = AwaitedMembers(1)  # the possible targets of lines that passed
        self._assess = partial(score, classifier, digest)
        self._digest = digest
        self._reader = ContextReader(classifier)
        self._conversations = Conversations()
        self._recent = RecentLines()
        self._repeats = RepeatCounter()
        # The readings that let rude messages through. Telegram can send a message again as an edit,
        # long after the conversation that excused it is forgotten.
        self._passed: FIFOCache[int, Reading] = FIFOCache(_MOST_PASSED)
        self._turn = Lock()

    def screen(self, batch: Batch) -> list[ScreenedMessage]:
        """Score a batch of new messages in their conversations. Give them in the order sent."""
        if not batch:
            return []
        with self._turn:
            self._conversations.forget_old(batch[0][0].time)
            lines = [(self._add(message), policy) for message, policy in batch]
            self._score(lines)
            joinings = self._join(lines)
            screened, responses = [], {}
            for place, (line, policy) in enumerate(lines):
                read = self._read(line, policy, joinings.get(line, ()))
                if response := self._response_in(line):
                    responses[place] = response
                screened.append(self._follow(read, line))
            # Responses are read last, so that the network takes them all in one call.
            self._reader.read_signals(
                each.line for each in responses.values() if not each.line.message.form.is_emoji
            )
            for place, response in responses.items():
                screened[place] = self._with_reception(screened[place], response)
            return screened

    def screen_alone(self, messages: Sequence[Message], policy: Policy) -> list[ScreenedMessage]:
        """Score messages without remembering them. A recent one is read in its conversation."""
        lines = [(Line(message, self.own_words(message)), policy) for message in messages]
        for line, _ in lines:
            if known := self._conversations.find(line.message, line.message.id):
                line.previous = known.previous
        self._score(lines)
        joinings = self._join(lines)
        return [self._read(line, policy, joinings.get(line, ())) for line, _ in lines]

    def own_words(self, message: Message) -> str:
        return own_words(message, self._recent)

    def forget_old(self, now: float) -> None:
        """Drop expired lines. This is skipped while `screen` runs, since it drops them itself."""
        if self._turn.acquire(blocking=False):
            try:
                self._conversations.forget_old(now)
            finally:
                self._turn.release()

    def _add(self, message: Message) -> Line:
        if message.parent and message.parent.text is None:
            message = self._conversations.with_parent(message)
        words = self.own_words(message)
        self._recent.remember(message, words)
        return self._conversations.add(message, words)

    def _score(self, lines: Sequence[tuple[Line, Policy]]) -> None:
        texts = [(self._text_to_score(line, policy), policy) for line, policy in lines]
        for (line, _), assessment in zip(lines, self._assess(texts), strict=True):
            line.assessment = assessment

    def _text_to_score(self, line: Line, policy: Policy) -> str:
        """Return the words to score: none for a sticker, a reaction or an allowed text."""
        is_text = not line.message.form.is_emoji
        return line.words if is_text and not _is_allowed(line, policy, self._digest) else ""

    def _join(self, lines: Sequence[tuple[Line, Policy]]) -> dict[Line, Joinings]:
        """Score the ways in which each line could be the end of something sent in pieces."""
        wanted = [
            (line, joining, policy)
            for line, policy in lines
            if (run := fragments.run_before(line)) and not _is_allowed(line, policy, self._digest)
            for joining in fragments.joinings(line, run)
        ]
        scores = self._assess([(joining.text, policy) for _, joining, policy in wanted])
        joinings: dict[Line, Joinings] = {}
        for (line, joining, _), assessment in zip(wanted, scores, strict=True):
            joinings[line] = [*joinings.get(line, ()), (joining, assessment)]
        return joinings

    def _read(self, line: Line, policy: Policy, joinings: Joinings) -> ScreenedMessage:
        if not line.message.original and (passed := self._passed.get(_version(line))):
            return _screened(line, policy, passed)
        if joinings:
            return self._read_together(line, policy, joinings)
        reading = self._reader.read(line, line.assessment)
        if reading and _is_allowed(line, policy, self._digest):
            reading = None
        return _screened(line, policy, reading)

    def _read_together(self, line: Line, policy: Policy, joinings: Joinings) -> ScreenedMessage:
        (whole, as_sentence), alone = joinings[0], line.assessment
        if fragments.adds_distress(whole, as_sentence):
            return _screened(Line(line.message, whole.text, as_sentence), policy, None)
        worse = [each for each in joinings if fragments.adds_abuse(*each, line)]
        if worse:
            joining, together = self._fewest_pieces(max(worse, key=fragments.rank), policy, line)
            pieces = fragments.with_lead_in(joining.pieces, whole.pieces)
            return self._read_pieces(line, policy, joining.text, together, pieces)
        if not alone.abusive:
            return self._read_blocked(line, policy, joinings) or self._read(line, policy, ())
        if is_bare(line) and fragments.ends_harmlessly(whole, as_sentence):
            return _screened(line, policy, excused(line, alone, Circumstance.SENTENCE))
        if pieces := fragments.with_lead_in((), whole.pieces):
            text = " ".join(each.words for each in (*pieces, line))
            return self._read_pieces(line, policy, text, alone, pieces)
        return self._read(line, policy, ())

    def _read_blocked(
        self, line: Line, policy: Policy, joinings: Joinings
    ) -> ScreenedMessage | None:
        for whole, _ in joinings if policy.blocked_words else ():
            for joining in (*fragments.endings(whole), whole):
                if fragments.spells_blocked_word(joining, policy):
                    return self._read_pieces(
                        line, policy, joining.text, line.assessment, joining.pieces
                    )
        return None

    def _fewest_pieces(
        self, found: tuple[Joining, Assessment], policy: Policy, line: Line
    ) -> tuple[Joining, Assessment]:
        """Leave out the earlier messages that the abuse does not need."""
        shorter = list(fragments.endings(found[0]))
        scores = self._assess([(each.text, policy) for each in shorter])
        enough = (
            (joining, assessment)
            for joining, assessment in zip(shorter, scores, strict=True)
            if fragments.gravity(assessment) >= fragments.gravity(found[1])
            and fragments.adds_abuse(joining, assessment, line)
        )
        return next(enough, found)

    def _read_pieces(
        self, line: Line, policy: Policy, text: str, assessment: Assessment, pieces: Sequence[Line]
    ) -> ScreenedMessage:
        """Read several messages as one, in the context of the lines before the first."""
        first = pieces[0]
        message = replace(line.message, inferred_target=line.message.target or first.message.target)
        whole = Line(message, text, assessment, first.previous)
        reading = self._reader.read(whole, assessment) or Reading(assessment, Context())
        context = replace(
            reading.context,
            circumstances=(Circumstance.FRAGMENTS, *reading.context.circumstances),
            pieces=tuple(each.message.key for each in pieces),
        )
        return _screened(whole, policy, reading._replace(context=context))

    def _response_in(self, line: Line) -> _Response | None:
        insulted, doubted = self.awaited.take(line.message), self._doubted.take(line.message)
        passed = objected_to(line) if doubted or follows_talk_of_its_author(line) else None
        return _Response(line, insulted, passed) if insulted or passed else None

    def _with_reception(self, screened: ScreenedMessage, response: _Response) -> ScreenedMessage:
        line, insulted, passed = response
        reception = reception_in(line, self._reader)
        if reception and reception.objects and passed:
            earlier = _screened(passed, screened.policy, resented(passed, line.author))
            screened = screened._replace(resented=earlier)
        return screened._replace(reception=reception) if insulted else screened

    def _follow(self, screened: ScreenedMessage, line: Line) -> ScreenedMessage:
        """Remember a line's reading for later lines, and count how often it was repeated."""
        message, policy = line.message, screened.policy
        if screened.reading:
            self._note(line, screened.reading)
        repeats = 0 if message.exempt else self._repeats.count(message, policy.patterns.flood)
        return screened._replace(repeats=repeats) if repeats > 1 else screened

    def _note(self, line: Line, reading: Reading) -> None:
        message, target = line.message, reading.target
        line.target = target
        line.answers = Circumstance.ANSWER in reading.context.circumstances
        if reading.assessment.abusive:
            line.aimed_at = reading.context.aimed_at
        if message.exempt:
            return
        if reading.passes:
            if line.assessment.abusive:
                self._passed[_version(line)] = reading._replace(target=None)
            line.doubted = True
            if target:
                self._doubted.add(message.chat, target.id, message.author.id, message.time)
        elif _may_be_held(reading):
            self.awaited.add(
                message.chat, target.id if target else None, message.author.id, message.time
            )


def _version(line: Line) -> int:
    return hash((line.message.chat, line.message.key, line.words))


def _may_be_held(reading: Reading) -> bool:
    context = reading.context
    everyday = EVERYDAY.issuperset(reading.assessment.categories)
    return (
        everyday and context.aimed_at is AimedAt.MEMBER and bool(reading.target or context.playful)
    )


def _is_allowed(line: Line, policy: Policy, digest: Digest | None) -> bool:
    """Say whether the group allows the whole message, with its mentions and quotes."""
    message = line.message
    return policy.allows_text(message.text, digest) and not file_words(message.attachments)


def _screened(line: Line, policy: Policy, reading: Reading | None) -> ScreenedMessage:
    message, words = line.message, line.words
    if reading and reading.target and not reading.passes:
        message = replace(message, inferred_target=reading.target)
    blocked = policy.blocked_in(words)
    return ScreenedMessage(message, policy, words, line.assessment, blocked, reading=reading)
