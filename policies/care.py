"""Responses to distress, doxxing, rapid abuse and abuse of a protected member.

They are built in rather than listed in the presets, because a policy with rules of its own
inherits none, and would leave its members without them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from classifiers.assessment import Assessment
from classifiers.taxonomy import Signal
from policies.decision import Action, Decision, Offence
from policies.matching import without
from policies.schema import RapidAbuse, Rule

RAPID_ABUSE = "rapid_abuse"

_DANGERS = frozenset({Signal.DISTRESS, Signal.EXPOSURE})

# This decision has no offence, so distress never counts against its writer.
DISTRESS = Decision(actions=(Action.ESCALATE,), rule="distress", urgent=True)

_DOXXING = Rule.model_construct(
    name="doxxing", actions=frozenset({Action.DELETE, Action.ESCALATE}), urgent=True
)
_POSSIBLE_DOXXING = Rule.model_construct(
    name="possible_doxxing", actions=frozenset({Action.ESCALATE}), urgent=True
)
_PROTECTION = Rule.model_construct(
    name="protected", actions=frozenset({Action.DELETE, Action.WARN}), strike=True
)
_UNSURE_PROTECTION = Rule.model_construct(
    name="protected", actions=frozenset({Action.ESCALATE}), urgent=True
)
_GESTURE_PROTECTION = Rule.model_construct(name="protected", actions=frozenset({Action.DELETE}))


def shows_distress(assessment: Assessment) -> bool:
    return Signal.DISTRESS in assessment.signals


def is_doxxing(assessment: Assessment) -> bool:
    """Say whether a text exposes someone's details.

    A text that shows distress never does: its writer may be giving a relative's number for help.
    """
    return Signal.EXPOSURE in assessment.signals and not shows_distress(assessment)


def needs_care(assessment: Assessment) -> bool:
    """Say whether a text shows distress or doxxing."""
    return not _DANGERS.isdisjoint(assessment.signals)


def doxxing_rules(assessment: Assessment) -> list[Rule]:
    if not is_doxxing(assessment):
        return []
    return [_DOXXING if Signal.EXPOSURE in assessment.sure_signals else _POSSIBLE_DOXXING]


def protection_rules(offence: Offence) -> list[Rule]:
    """Return what abuse of a protected member draws, on top of the policy's rules."""
    if not (offence.categories and offence.target):
        return []
    if offence.gesture:
        return [_GESTURE_PROTECTION]
    return [_PROTECTION if offence.sure else _UNSURE_PROTECTION]


class SpreeResponse(NamedTuple):
    """The rules for a message, once its author's other recent deletions are counted."""

    rules: list[Rule]
    supersedes: tuple[str, ...] = ()


def respond_to_spree(
    offence: Offence, rules: list[Rule], own: Sequence[Offence], limit: RapidAbuse
) -> SpreeResponse:
    """Mute a member whose abuse is deleted in quick succession, and refer all of it only once."""
    deletes = any(Action.DELETE in rule.actions for rule in rules)
    if not (deletes and is_attack(offence)):
        return SpreeResponse(rules)
    spree = spree_before(offence, own, limit)
    referred = [past for past in spree if Action.ESCALATE in past.actions]

    if len(spree) + 1 >= limit.count and not any(Action.MUTE in past.actions for past in spree):
        mute = Rule.model_construct(
            name=RAPID_ABUSE,
            actions=frozenset({Action.MUTE, Action.ESCALATE}),
            mute=limit.mute,
            urgent=not any(past.urgent for past in spree),
        )
        rules = [*rules, mute]

    if any(rule.urgent and Action.ESCALATE in rule.actions for rule in rules):
        return SpreeResponse(rules, tuple(past.key for past in referred if not past.urgent))
    return SpreeResponse([without(rule, Action.ESCALATE) for rule in rules] if referred else rules)


def spree_before(offence: Offence, own: Sequence[Offence], limit: RapidAbuse) -> list[Offence]:
    """Return the author's abuse that was deleted just before an offence."""
    return [
        past
        for past in own
        if 0 <= offence.time - past.time < limit.within
        and Action.DELETE in past.actions
        and is_attack(past)
    ]


def is_attack(offence: Offence) -> bool:
    """Say whether an offence counts as rapid abuse. A harmless flood or a retort does not."""
    harmful = bool(offence.categories) or offence.blocked or offence.doxxing
    return harmful and not (offence.retort or offence.excused)
