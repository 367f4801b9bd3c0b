"""The judge's first step: scoring messages in their conversations, with no database query."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from threading import Lock

from bot.judging.conversation import Conversations, Line
from bot.judging.own_words import own_words
from bot.judging.readings.banter import invites_teasing
from bot.judging.readings.pieces import Joinings, PieceReader
from bot.judging.readings.reading import Reading, likely_context, read_line, resented
from bot.judging.recent_lines import RecentLines
from bot.judging.responses.doubts import wronged_by
from bot.judging.responses.receptions import reception_in, reopens
from bot.judging.responses.watcher import Response, ResponseWatcher
from bot.judging.scoring import Scorer
from bot.judging.screened import ScreenedMessage
from bot.judging.signals import SignalReader
from classifiers.recent import RecentDict
from policies.context import AMBIGUOUS
from policies.decision import Offence
from policies.message import Message
from policies.repeats import RepeatCounter
from policies.schema import Policy

Batch = Sequence[tuple[Message, Policy]]

_MOST_PASSED = 5_000


class Screener:
    """Scores messages, and remembers each chat's recent lines to read the next ones by."""

    def __init__(self, scorer: Scorer, signals: SignalReader) -> None:
        self._scorer = scorer
        self._signals = signals
        self._pieces = PieceReader(scorer, signals)
        self._responses = ResponseWatcher()
        self._conversations = Conversations()
        self._recent = RecentLines()
        self._repeats = RepeatCounter()
        # The readings that let rude messages through. Telegram can send a message again as an edit,
        # long after the conversation that excused it is forgotten.
        self._passed: RecentDict[int, Reading] = RecentDict(_MOST_PASSED)
        self._turn = Lock()

    def screen(self, batch: Batch) -> list[ScreenedMessage]:
        """Score a batch of new messages in their conversations. Give them in the order sent."""
        if not batch:
            return []
        with self._turn:
            self._conversations.forget_old(batch[0][0].time)
            lines = [(self._add(message), policy) for message, policy in batch]
            joinings = self._score(lines)
            screened, responses = [], {}
            for place, (line, policy) in enumerate(lines):
                read = self._read(line, policy, joinings.get(line))
                if response := self._responses.response_in(line):
                    responses[place] = response
                if read.reading:
                    self._remember(line, read.reading)
                repeats = self._repeats.count(line.message, policy.patterns.flood)
                screened.append(replace(read, repeats=repeats) if repeats > 1 else read)
            return self._with_tone(screened, responses)

    def screen_alone(self, messages: Iterable[Message], policy: Policy) -> list[ScreenedMessage]:
        """Score messages without remembering them. A recent one is read in its conversation."""
        lines = [(Line(message, own_words(message, self._recent)), policy) for message in messages]
        if self._conversations:
            for line, _ in lines:
                if known := self._conversations.find(line.message, line.message.id):
                    line.previous = known.previous
        joinings = self._score(lines)
        screened = [self._read(line, policy, joinings.get(line)) for line, _ in lines]
        return self._with_tone(screened, {})

    def own_words(self, message: Message) -> str:
        return own_words(message, self._recent)

    def resume(self, chat: str, held: Offence) -> None:
        self._responses.resume(chat, held)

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
        words = own_words(message, self._recent)
        self._recent.remember(message, words)
        return self._conversations.add(message, words)

    def _score(self, lines: Sequence[tuple[Line, Policy]]) -> dict[Line, Joinings]:
        """Give each line its assessment, and return the scores of those that may be pieces."""
        texts = []
        for line, policy in lines:
            if policy.allowed_texts:
                line.allowed = self._scorer.allows(line.message, policy)
            texts.append(("" if line.allowed or line.message.form.is_emoji else line.words, policy))
        for (line, _), assessment in zip(lines, self._scorer.score(texts), strict=True):
            line.assessment = assessment
        abuse = [line for line, _ in lines if line.assessment.abusive]
        self._signals.read(each for line in abuse for each in likely_context(line))
        return self._pieces.join(lines)

    def _read(self, line: Line, policy: Policy, joinings: Joinings | None) -> ScreenedMessage:
        if not line.message.original and (passed := self._passed.get(_version(line))):
            return _screened(line, policy, passed)
        if joinings and (whole := self._pieces.read(line, policy, joinings)):
            return _screened(whole.line, policy, whole.reading)
        return _screened(line, policy, None if line.allowed else read_line(line, self._signals))

    def _remember(self, line: Line, reading: Reading) -> None:
        """Keep what later lines need to know of a reading."""
        line.target = reading.target
        line.circumstances = reading.context.circumstances
        if reading.assessment.abusive and AMBIGUOUS.isdisjoint(line.circumstances):
            line.aimed_at = reading.context.aimed_at
        if line.message.exempt:
            return
        if reading.passes and line.assessment.abusive:
            self._passed.keep(_version(line), reading._replace(target=None))
        self._responses.expect(line, reading)

    def _with_tone(
        self, screened: list[ScreenedMessage], responses: Mapping[int, Response]
    ) -> list[ScreenedMessage]:
        """Add whether each insult was invited, and how it was taken.

        No later line depends on either, so they are read last, in one call to the model.
        """
        readings = {place: each.reading for place, each in enumerate(screened) if each.reading}
        cues = {place: reading.cue for place, reading in readings.items() if reading.cue}
        responding = [each.line for each in responses.values()]
        self._signals.read([*(cue.line for cue in cues.values()), *responding])
        for place, cue in cues.items():
            if invites_teasing(cue, self._signals):
                context = replace(readings[place].context, teasing=True)
                reading = readings[place]._replace(context=context)
                screened[place] = replace(screened[place], reading=reading)
        for place, response in responses.items():
            screened[place] = self._with_reception(screened[place], response)
        return screened

    def _with_reception(self, screened: ScreenedMessage, response: Response) -> ScreenedMessage:
        line, insulted, passed = response
        if passed and reopens(line, passed, self._signals):
            reading = resented(passed, wronged_by(passed, line))
            screened = replace(screened, resented=_screened(passed, screened.policy, reading))
        if insulted:
            screened = replace(screened, reception=reception_in(line, self._signals))
        return screened


def _version(line: Line) -> int:
    return hash((line.message.chat, line.message.key, line.words))


def _screened(line: Line, policy: Policy, reading: Reading | None) -> ScreenedMessage:
    message, words = line.message, line.words
    if reading and reading.target and not reading.passes:
        message = replace(message, inferred_target=reading.target)
    blocked = policy.blocked_in(words)
    return ScreenedMessage(message, policy, words, line.assessment, blocked, reading)
