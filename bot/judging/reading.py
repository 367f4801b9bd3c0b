"""Reading a line in its conversation, where it may be an answer, game talk or an insult.

A "barb" is a remark that is harmless alone, but insulting in reply to something personal.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bot.judging.aim import TURN_SECONDS, Aim, addressee, find_aim, gesture_target
from bot.judging.conversation import Line
from bot.judging.emoji import gesture_in, is_sheepish, laughs
from bot.judging.names import VOCATIVES, plain_words
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from classifiers.lexicon import shipped_lexicon
from classifiers.taxonomy import EVERYDAY, Category, Signal
from policies.context import AT_NO_MEMBER, AimedAt, Circumstance, Context
from policies.durations import MINUTE
from policies.message import Form, Person

_QUESTION_SECONDS = 5 * MINUTE
_NEARBY_LINES = 6
_LONGEST_ANSWER = 2  # words
_LONGEST_BOAST = 6  # words; a longer threat could name a real place or time
_HAS_AN_EDGE = 0.1  # from this probability, a harmless reply is referred if its target objects
_BORDERLINE = 0.35  # from this probability, a reply to something personal is referred
_PARENT_READ = 500  # only this many of the parent's last characters are read, to bound the cost
_HINTS_OF_A_GAME = 2
_IN_FUN = frozenset({Signal.PLAYFUL, Signal.AMUSEMENT})


class Reading(NamedTuple):
    """A line's assessment, context and target, once its conversation has been read."""

    assessment: Assessment
    context: Context
    target: Person | None = None  # for a line that passes, whom it might have been aimed at

    @property
    def passes(self) -> bool:
        """Whether it is taken as harmless, or as aimed at no member. An objection can undo that."""
        return self.context.aimed_at in AT_NO_MEMBER or not self.assessment.abusive


class ContextReader:
    """Reads the lines around a suspect line. Plainly harmless lines skip this work."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def read(self, line: Line, assessment: Assessment) -> Reading | None:
        """Read a line in its conversation. Return None if it is harmless there too."""
        if assessment.abusive:
            return self._read_abuse(line, assessment)
        if Signal.DISTRESS in assessment.signals:
            return None
        if category := gesture_in(line.words):
            return self._read_gesture(line, assessment, category)
        is_borderline = bool(line.message.parent) and assessment.probability >= _BORDERLINE
        if Signal.BARBED in assessment.signals or is_borderline:
            return self._read_barb(line, assessment)
        if line.message.target and _has_an_edge(line):
            return Reading(assessment, Context(), line.message.target)
        return None

    def signals(self, line: Line) -> frozenset[Signal]:
        self.read_signals([line])
        return line.signals or line.assessment.signals

    def read_signals(self, lines: Iterable[Line]) -> None:
        """Fill in the signals of lines that the model skipped as ordinary, in one batch."""
        unread = [line for line in lines if line.signals is None and not line.assessment.signals]
        if unread:
            found = self._classifier.signals([line.words for line in unread])
            for line, signals in zip(unread, found, strict=True):
                line.signals = signals

    def _read_abuse(self, line: Line, assessment: Assessment) -> Reading:
        if self._is_answer(line, assessment):
            return excused(line, assessment, Circumstance.ANSWER)
        noted: tuple[Circumstance, ...] = ()
        if self._is_play(line, assessment):
            assessment, noted = _without_threat(assessment), (Circumstance.GAME,)
            if not assessment.abusive:
                return excused(line, assessment, Circumstance.GAME)
        about_another = assessment.aim is Signal.AT_THIRD_PARTY
        personal = about_another and Signal.PERSONAL in self._parents_signals(line)
        aim = find_aim(line, assessment.aim, answers_personal=personal)
        if not aim.certain and EVERYDAY.issuperset(assessment.categories):
            assessment = replace(assessment, sure=False)
        if aim.at is AimedAt.OUTSIDER:
            noted += (Circumstance.OUTSIDER,)
        return self._aimed(line, assessment, aim, noted)

    def _read_gesture(self, line: Line, text: Assessment, category: Category) -> Reading | None:
        target = gesture_target(line)
        if target is None or self._answers_question(line):
            return None
        assessment = replace(text, abusive=True, categories=(category,))
        return self._aimed(line, assessment, Aim(AimedAt.MEMBER, target), (Circumstance.GESTURE,))

    def _read_barb(self, line: Line, text: Assessment) -> Reading:
        parent = line.message.parent
        answers_rude_word = (
            parent and parent.text and line.message.target and listed_in(parent.text)
        )
        turns_its_words = answers_rude_word and Signal.BARBED in text.signals
        if not (turns_its_words or Signal.PERSONAL in self._parents_signals(line)):
            return Reading(text, Context(), addressee(line))
        # Never sure: the same words can be a compliment, and only a person can tell.
        assessment = replace(text, abusive=True, categories=(Category.GENERAL,))
        aim = Aim(AimedAt.MEMBER, line.message.target)
        return self._aimed(line, assessment, aim, (Circumstance.BARBED,))

    def _aimed(
        self, line: Line, assessment: Assessment, aim: Aim, noted: tuple[Circumstance, ...]
    ) -> Reading:
        target = aim.member
        targets_lines = [each for each in line.before() if target and each.author.id == target.id]
        last = next(iter(targets_lines), None)
        was_addressed = last is not None and _is(addressee(last), line.author)
        may_be_banter = EVERYDAY.issuperset(assessment.categories)
        context = Context(
            aimed_at=aim.at,
            circumstances=noted,
            playful=Signal.PLAYFUL in assessment.signals or laughs(line.words),
            teasing=bool(
                may_be_banter and last and self._jokes(last, line, with_author=was_addressed)
            ),
            objects=was_addressed and Signal.OBJECTION in assessment.signals,
            target_spoke_at=last.message.time if last else 0.0,
        )
        return Reading(assessment, context, target)

    def _jokes(self, earlier: Line, line: Line, *, with_author: bool) -> bool:
        """Say whether the target has just joked with the author, or laughed at themselves."""
        if line.message.time - earlier.message.time > TURN_SECONDS or earlier.aimed_at:
            return False  # an earlier insult is weighed later, from the ledger
        if not with_author:
            return is_sheepish(earlier.words)
        signals = self.signals(earlier)
        in_fun = laughs(earlier.words) or is_sheepish(earlier.words) or bool(signals & _IN_FUN)
        return in_fun and Signal.OBJECTION not in signals

    def _is_answer(self, line: Line, assessment: Assessment) -> bool:
        excusable = EVERYDAY.issuperset(assessment.categories) or not assessment.sure
        is_threat = Category.THREAT in assessment.categories
        if is_threat or not (excusable and is_bare(line)):
            return False
        names_animal = assessment.categories == (Category.ANIMAL,)
        if names_animal and _follows_talk_of_animals(line):
            return Signal.PERSONAL not in self._parents_signals(line) or self._answers_question(
                line
            )
        return self._answers_question(line)

    def _answers_question(self, line: Line) -> bool:
        """Say whether a line answers a recent question.

        A quiz goes on with "and this one?", so several earlier lines are searched.
        """
        if addressee(line) is None or _follows_attack(line):
            return False
        parents = self._parents_signals(line)
        if Signal.QUESTION in parents or Signal.PERSONAL in parents:
            return Signal.QUESTION in parents
        nearby = list(line.before(_QUESTION_SECONDS, _NEARBY_LINES))
        if any(each.answers for each in nearby):
            return True
        asker = line.message.target
        others = (each for each in nearby if not _is(line.author, each.author))
        askers = (each for each in others if asker is None or _is(asker, each.author))
        return self._any_shows(Signal.QUESTION, askers)

    def _is_play(self, line: Line, assessment: Assessment) -> bool:
        if Category.THREAT not in assessment.categories:
            return False
        hints = int(Signal.GAME in assessment.signals)
        if Signal.GAME in assessment.sure_signals or (hints and not assessment.sure):
            return True
        is_boast = len(line.words.split()) <= _LONGEST_BOAST
        if assessment.sure and not (hints or is_boast or Signal.PLAYFUL in assessment.signals):
            return False
        # Only others' talk counts, or anyone could mention a game and then threaten freely.
        nearby = line.before(TURN_SECONDS, _NEARBY_LINES)
        others = [each for each in nearby if not _is(line.author, each.author)]
        if self._any_shows(Signal.OBJECTION, others[:1]):
            return False
        self.read_signals(others)
        hints += sum(Signal.GAME in self.signals(each) for each in others)
        # The model often sees a game where there is none, so a sure threat needs two hints.
        return hints >= (_HINTS_OF_A_GAME if assessment.sure else 1)

    def _any_shows(self, signal: Signal, lines: Iterable[Line]) -> bool:
        listed = list(lines)
        self.read_signals(listed)
        return any(signal in self.signals(line) for line in listed)

    def _parents_signals(self, line: Line) -> frozenset[Signal]:
        parent = line.message.parent
        if not (parent and parent.text and parent.by_member) or _is(parent.author, line.author):
            return frozenset()
        return self._classifier.signals([parent.text[-_PARENT_READ:]])[0]


def _has_an_edge(reply: Line) -> bool:
    """Say whether a harmless reply, or its parent, is rude enough for an objection to matter."""
    parent = reply.message.parent
    if (
        parent is None
        or reply.message.form is not Form.TEXT
        or _is(reply.message.target, reply.author)
    ):
        return False
    nearby = reply.before(TURN_SECONDS, _NEARBY_LINES)
    pair = (reply, *(each for each in nearby if each.message.id == parent.id))
    return any(each.assessment.probability >= _HAS_AN_EDGE for each in pair)


def _follows_attack(line: Line) -> bool:
    return any(each.aimed_at is AimedAt.MEMBER for each in line.before(_QUESTION_SECONDS, 2))


def _follows_talk_of_animals(line: Line) -> bool:
    """Say whether a one-word line follows a question, or a message that names an animal.

    An animal's name is then probably meant literally.
    """
    asker, nearby = addressee(line), line.before(_QUESTION_SECONDS, _NEARBY_LINES)
    asked = next((each for each in nearby if _is(asker, each.author)), None)
    if asked is None or _follows_attack(line) or len(plain_words(line.words)) > 1:
        return False
    return asked.words.rstrip().endswith(("?", "؟")) or Category.ANIMAL in listed_in(asked.words)


def listed_in(text: str) -> set[Category]:
    """Return the categories of the lexicon's terms in a text, however innocently they are used."""
    found = shipped_lexicon().scan(plain_words(text))
    return {entry.category for _, _, entry in found if entry.category}


def is_bare(line: Line) -> bool:
    """Say whether a line is only a word or two, with no mention and no vocative such as يا."""
    words = plain_words(line.words)
    calls = any(word in VOCATIVES or word.startswith(("يال", "yal")) for word in words)
    return len(words) <= _LONGEST_ANSWER and not (calls or line.message.mentions)


def excused(line: Line, assessment: Assessment, why: Circumstance) -> Reading:
    harmless = Assessment(
        assessment.probability, signals=assessment.signals, sure_signals=assessment.sure_signals
    )
    return Reading(harmless, Context(circumstances=(why,)), addressee(line))


def resented(line: Line, by: Person) -> Reading:
    """Read a line that was let through as unsure abuse of the member who objects to it."""
    categories = line.assessment.categories or (Category.GENERAL,)
    assessment = replace(line.assessment, abusive=True, sure=False, categories=categories)
    return Reading(assessment, Context(circumstances=(Circumstance.RESENTED,)), by)


def _without_threat(assessment: Assessment) -> Assessment:
    """Remove the threat from the assessment of game talk.

    Other categories stay only if a listed term supports them, since the model may have inferred
    them from the threat. Urging self-harm always stays.
    """
    terms = tuple(term for term in assessment.terms if term.category is not Category.THREAT)
    listed = {term.category for term in terms} | {Category.SELF_HARM}
    categories = tuple(each for each in assessment.categories if each in listed)
    return replace(assessment, abusive=bool(categories), categories=categories, terms=terms)


def _is(one: Person | None, other: Person) -> bool:
    return one is not None and one.id == other.id
