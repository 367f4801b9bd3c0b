"""Which of a policy's rules an abusive message or a flood matches."""

from collections.abc import Iterator
from dataclasses import replace

from classifiers.assessment import Assessment
from classifiers.taxonomy import Category
from policies.decision import SANCTIONS, Action, Offence, Pattern
from policies.patterns import Hounding
from policies.schema import Policy, Rule, Shorthand


def heeded_categories(assessment: Assessment, policy: Policy) -> tuple[Category, ...]:
    """Return a message's categories, less those that the policy ignores."""
    return tuple(
        category
        for category in assessment.categories
        if policy.responses.get(category) is not Shorthand.IGNORE
    )


def abuse_rules(offence: Offence, hounding: Hounding, policy: Policy) -> Iterator[Rule]:
    heeded = offence.categories
    ruled = [category for category in heeded if category not in policy.responses]
    for rule in policy.rules:
        if not _is_met(rule, offence):
            continue
        # A category's entry in `responses` replaces the rules that punish it. Rules that only refer
        # it, and rules for patterns, still apply.
        covered = ruled if rule.punishes and not rule.patterns else heeded
        if not covered or (rule.categories and rule.categories.isdisjoint(covered)):
            continue
        if not rule.patterns or not rule.patterns.isdisjoint(hounding.opened):
            yield rule
        elif not rule.patterns.isdisjoint(hounding.target_under):
            yield without(rule, Action.ESCALATE)  # an incident alerts once
    for category in heeded:
        own = policy.category_rules.get(category)
        if own and _is_met(own, offence):
            yield own


def gesture_rules(offence: Offence, hounding: Hounding, policy: Policy) -> Iterator[Rule]:
    """Yield the rules for a rude emoji: those of an open incident, without their sanctions."""
    for rule in abuse_rules(replace(offence, sure=True, probability=1.0), hounding, policy):
        if rule.patterns:
            yield without(rule, *SANCTIONS).model_copy(update={"strike": False})


def flood_rules(policy: Policy, *, under_way: bool) -> Iterator[Rule]:
    for rule in policy.rules:
        if Pattern.FLOOD in rule.patterns:
            yield without(rule, Action.WARN, Action.ESCALATE) if under_way else rule


def without(rule: Rule, *actions: Action) -> Rule:
    return rule.model_copy(update={"actions": rule.actions.difference(actions)})


def _is_met(rule: Rule, offence: Offence) -> bool:
    if rule.aimed_at and offence.aimed_at not in rule.aimed_at:
        return False
    if offence.severity < rule.min_severity or (rule.unless_sure and offence.sure):
        return False
    if isinstance(rule.confidence, float):
        return offence.probability >= rule.confidence
    needs_sure = rule.punishes if rule.confidence is None else rule.confidence == "sure"
    return offence.sure or not needs_sure
