"""Reading a line in its conversation, where it may be an answer, game talk or an insult.

A "barb" is a remark that is harmless alone, but insulting in reply to something personal.
"""

from dataclasses import replace
from typing import NamedTuple

from bot.judging.conversation import NEARBY_LINES, TURN_SECONDS, Line
from bot.judging.readings.aim import Aim, find_aim, gesture_target, pressed_target
from bot.judging.readings.answers import answers_question, is_answer, may_be_answer
from bot.judging.readings.banter import Cue, cue_for
from bot.judging.readings.doxxing import less_exposed, was_asked_for
from bot.judging.readings.games import is_play, without_threat
from bot.judging.signals import SignalReader
from bot.judging.words.emoji import gesture_in, laughs
from bot.judging.words.wording import listed_in, plain_words
from classifiers.assessment import Assessment
from classifiers.taxonomy import EVERYDAY, Category, Signal
from policies.context import AT_NO_MEMBER, AimedAt, Circumstance, Context
from policies.decision import LIKELIER_THAN_NOT
from policies.message import Form, Person

_HAS_AN_EDGE = 0.1  # from this probability, a harmless reply is referred if its target objects
_SHARP = 0.2  # from this probability, a remark carries on its author's attack


class Reading(NamedTuple):
    """A line's assessment, context and target, once its conversation has been read."""

    assessment: Assessment
    context: Context
    target: Person | None = None  # for a line that passes, whom it might have been aimed at
    cue: Cue | None = None  # for an insult that may be banter; it decides `context.teasing`

    @property
    def passes(self) -> bool:
        """Whether it is taken as harmless, or as aimed at no member. An objection can undo that."""
        return self.context.aimed_at in AT_NO_MEMBER or not self.assessment.abusive

    @property
    def attacks(self) -> bool:
        return self.assessment.abusive and self.context.aimed_at is AimedAt.MEMBER

    @property
    def can_be_settled(self) -> bool:
        """Whether its target's response could change what it draws."""
        return self.everyday or (self.attacks and not self.assessment.sure)

    @property
    def everyday(self) -> bool:
        """Whether it is only the kind of insult that one friend might aim at another in fun."""
        return self.attacks and EVERYDAY.issuperset(self.assessment.categories)


def read_line(line: Line, signals: SignalReader) -> Reading | None:
    """Read a line in its conversation. Return None if it is harmless there too."""
    assessment = line.assessment
    if assessment.abusive:
        return _read_abuse(line, signals)
    is_barbed = False
    if shown := assessment.signals:
        if Signal.DISTRESS in shown:
            return None
        if Signal.EXPOSURE in shown and was_asked_for(line, signals):
            return Reading(less_exposed(assessment), Context(circumstances=(Circumstance.ASKED,)))
        is_barbed = Signal.BARBED in shown
    if category := gesture_in(line.words):
        return _read_gesture(line, category, signals)
    is_sharp = is_barbed or assessment.probability >= _SHARP
    if is_sharp and (reading := _read_sharp(line, signals)):
        return reading
    if line.message.parent and _has_an_edge(line):
        return Reading(assessment, Context(), line.message.target)
    return None


def likely_context(abuse: Line) -> list[Line]:
    """Return the earlier lines whose signals `read_line` will probably ask for.

    A batch reads them all in one call to the model. A wrong guess costs only time.
    """
    if abuse.previous is None:
        return []
    nearby = abuse.before(TURN_SECONDS, NEARBY_LINES)
    if any(each.assessment.abusive for each in nearby):
        return []  # the abuse before it usually shows what it means
    if abuse.is_bare:
        return [each for each in nearby if not each.is_by(abuse.author)]
    if abuse.assessment.aim is not Signal.AT_THIRD_PARTY or abuse.message.mentions:
        return []
    followed = [abuse.parent] if abuse.stated_target else nearby[:1]
    return [each for each in followed if each and not each.is_by(abuse.author)]


def excused(line: Line, why: Circumstance) -> Reading:
    found = line.assessment
    harmless = Assessment(found.probability, signals=found.signals, sure_signals=found.sure_signals)
    return Reading(harmless, Context(circumstances=(why,)), line.addressee)


def resented(line: Line, target: Person | None) -> Reading:
    """Read a line that was let through as abuse, since a member objects to it.

    It is unsure, unless it surely abuses someone and may well mean the member it replies to.
    """
    found = line.assessment
    is_unclear = line.aimed_at is AimedAt.OUTSIDER and found.aim not in found.sure_signals
    sure = found.sure and is_unclear and line.addresses(target)
    categories = found.categories or (Category.GENERAL,)
    assessment = replace(found, abusive=True, sure=sure, categories=categories)
    return Reading(assessment, Context(circumstances=(Circumstance.RESENTED,)), target)


def _read_abuse(line: Line, signals: SignalReader) -> Reading:
    assessment = line.assessment
    if is_answer(line, signals):
        return excused(line, Circumstance.ANSWER)
    noted: tuple[Circumstance, ...] = ()
    if is_play(line, signals):
        assessment, noted = without_threat(assessment), (Circumstance.GAME,)
        if not assessment.abusive:
            return excused(line, Circumstance.GAME)
    aim = find_aim(line, signals)
    if not aim.certain and EVERYDAY.issuperset(assessment.categories):
        noted += (Circumstance.UNCLEAR,)
    if aim.at is AimedAt.MEMBER and may_be_answer(line, signals):
        assessment, noted = replace(assessment, sure=False), (Circumstance.BARE,)
    if aim.at is AimedAt.OUTSIDER:
        noted += (Circumstance.OUTSIDER,)
    is_unlikely = not assessment.sure and assessment.probability < LIKELIER_THAN_NOT
    if aim.at is AimedAt.MEMBER and is_unlikely and _is_barb(line, signals):
        noted += (Circumstance.BARBED,)  # so that it counts as much as one with harmless words
    return _aimed(line, assessment, aim, noted)


def _read_gesture(line: Line, category: Category, signals: SignalReader) -> Reading | None:
    target = gesture_target(line)
    if target is None or answers_question(line, signals):
        return None
    assessment = replace(line.assessment, abusive=True, categories=(category,))
    return _aimed(line, assessment, Aim(AimedAt.MEMBER, target), (Circumstance.GESTURE,))


def _read_sharp(line: Line, signals: SignalReader) -> Reading | None:
    """Read a remark that is not abuse by itself, but may carry on an attack or be a barb."""
    barb = (Circumstance.BARBED,) if _is_barb(line, signals) else ()
    if target := pressed_target(line):
        return _read_as_unsure(line, target, (*barb, Circumstance.FOLLOW_UP))
    if barb:
        return _read_as_unsure(line, line.message.target, barb)
    if Signal.BARBED in line.assessment.signals:
        return Reading(line.assessment, Context(), line.addressee)
    return None


def _is_barb(line: Line, signals: SignalReader) -> bool:
    if Signal.BARBED not in line.assessment.signals:
        return False
    return _turns_a_rude_word(line) or Signal.PERSONAL in signals.of_parent(line)


def _read_as_unsure(line: Line, target: Person | None, noted: tuple[Circumstance, ...]) -> Reading:
    """Read harmless words as abuse. It is never sure, since only a person can tell."""
    assessment = replace(line.assessment, abusive=True, categories=(Category.GENERAL,))
    return _aimed(line, assessment, Aim(AimedAt.MEMBER, target), noted)


def _aimed(
    line: Line, assessment: Assessment, aim: Aim, noted: tuple[Circumstance, ...]
) -> Reading:
    last = line.last_by(aim.member)
    protests = Signal.OBJECTION in assessment.signals
    may_tease = not _is_gossip(line, aim)
    context = Context(
        aimed_at=aim.at,
        circumstances=noted,
        playful=may_tease and (Signal.PLAYFUL in assessment.signals or laughs(line.words)),
        objects=protests and last is not None and line.is_by(last.addressee),
        target_spoke_at=last.message.time if last else 0.0,
    )
    reading = Reading(assessment, context, aim.member)
    has_cue = may_tease and reading.everyday
    return reading._replace(cue=cue_for(line, last)) if last and has_cue else reading


def _is_gossip(line: Line, aim: Aim) -> bool:
    """Say whether a line answers someone else's abuse with more about a member: no tease does."""
    parent = line.parent
    if parent is None or parent.is_by(line.author) or parent.is_by(aim.member):
        return False
    is_about_member = aim.at is AimedAt.MEMBER and line.assessment.aim is Signal.AT_THIRD_PARTY
    return is_about_member and parent.assessment.abusive


def _turns_a_rude_word(reply: Line) -> bool:
    """Say whether a barb, such as "like you", turns a rude word in its parent on its author."""
    message = reply.message
    said = message.parent.text if message.parent and message.target else None
    return bool(said and listed_in(plain_words(said)))


def _has_an_edge(reply: Line) -> bool:
    """Say whether a harmless reply, or its parent, is rude enough for an objection to matter."""
    if reply.message.form is not Form.TEXT or reply.stated_target is None:
        return False
    parent = reply.parent
    rudest = max(reply.assessment.probability, parent.assessment.probability if parent else 0)
    return rudest >= _HAS_AN_EDGE
