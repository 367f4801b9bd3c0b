"""The policy engine. It is pure: time comes from the message, the past from the history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from classifiers.assessment import Assessment
from classifiers.severity import Severity, score_severity
from classifiers.taxonomy import DANGEROUS
from policies import care, corroboration, holds, lasting, retorts
from policies.context import AT_NO_MEMBER, Circumstance, Context
from policies.decision import Action, Decision, Hold, Offence, Pattern
from policies.history import History
from policies.matching import abuse_rules, flood_rules, gesture_rules, heeded_categories
from policies.message import Form, Message
from policies.patterns import Hounding, find_hounding
from policies.sanctions import conclude, respond
from policies.schema import Policy, Response, Rule

NOTHING = Decision()
NO_CONTEXT = Context()
_ALERT_QUIET_SECONDS = 300


def decide(
    message: Message,
    assessment: Assessment,
    policy: Policy,
    history: History,
    blocked: tuple[str, ...] = (),
    *,
    context: Context = NO_CONTEXT,
) -> Decision:
    """Decide which actions a message draws.

    An edit draws only those not yet taken. The engine reads no text: `assessment`, `blocked` and
    `context` say what the judge found.
    """
    if not care.shows_distress(assessment):
        return _decide_on_conduct(message, assessment, policy, history, blocked, context=context)
    # Neither a blocked word nor repeating it makes a cry for help an offence.
    history = replace(history, repeats=0)
    decision = _decide_on_conduct(message, assessment, policy, history, (), context=context)
    return decision if decision.actions else care.DISTRESS


def excuse(offence: Offence, outcome: Circumstance) -> Decision:
    """Record that an insult's target took it well. If it was held or only referred, it lapses."""
    offence = offence.noting(outcome)
    if offence.hold is Hold.WAITING or corroboration.is_laughed_off(offence):
        offence = replace(offence, hold=Hold.LAPSED, actions=())
    return Decision(offence=offence)


def release(
    offence: Offence,
    outcome: Circumstance,
    policy: Policy,
    history: History,
    now: float,
    *,
    corroborated: bool = False,
) -> Decision:
    """Record that an insult was taken badly or kept up, and judge it now if it was in doubt."""
    offence = replace(offence.noting(outcome), cleared_until=0)
    if (corroborated and offence.doubtful) or corroboration.is_confirmed(offence, policy):
        offence = replace(offence, sure=True)
    elif not offence.undecided:
        return Decision(offence=offence)
    # Date it from now, so that insults released together make one burst and one notice.
    offence = replace(offence, hold=offence.hold and Hold.RELEASED, time=now, patterns=())
    hounding = find_hounding(offence, history, policy.patterns)
    decision = _apply_rules(offence, hounding, (), policy, history)
    return replace(decision, severity=Severity(offence.severity))


def impose(
    offence: Offence, response: Response, policy: Policy, history: History, now: float
) -> Decision:
    """Turn a moderator's order into a decision.

    Nothing is withheld for being part of a burst, and a strike counts on the ladder as usual.
    """
    offence = replace(offence, hold=offence.hold and Hold.RELEASED)
    if offence.form in lasting.UNDELETABLE_FORMS:
        response = response.model_copy(update={"actions": response.actions - {Action.DELETE}})
    return conclude(offence, [response], history, policy.strikes, now, strike=response.strike)


def _decide_on_conduct(
    message: Message,
    assessment: Assessment,
    policy: Policy,
    history: History,
    blocked: tuple[str, ...],
    *,
    context: Context,
) -> Decision:
    doxxing = care.doxxing_rules(assessment)
    categories = heeded_categories(assessment, policy)
    flooding = history.repeats >= policy.patterns.flood.count
    severity = score_severity(assessment, policy.category_weights)
    if message.exempt or not (categories or blocked or flooding or doxxing):
        return Decision(severity=severity)

    at_no_member = context.aimed_at in AT_NO_MEMBER and not doxxing
    target = message.target.id if message.target and not at_no_member else None
    offence = Offence(
        key=message.key,
        author=message.author.id,
        time=message.time,
        target=target if target != message.author.id else None,
        categories=categories,
        sure=assessment.sure,
        severity=severity.score,
        blocked=bool(blocked),
        doxxing=bool(doxxing),
        patterns=(Pattern.FLOOD,) if flooding else (),
        probability=assessment.probability,
        aimed_at=context.aimed_at,
        circumstances=context.circumstances,
        pieces=context.pieces,
        form=message.form,
    )
    if message.form is Form.NAME:
        return replace(lasting.refer_name(offence, history.earlier), severity=severity)
    if history.earlier and not _is_worse(offence, history.earlier):
        return NOTHING

    decision = _weigh(offence, context, doxxing, policy, history)
    if at_no_member and not (decision.rule or history.earlier):
        return Decision(severity=severity)  # no member was wronged, so no offence is stored
    return replace(decision, severity=severity, blocked=blocked)


def _weigh(
    offence: Offence, context: Context, built_in: Sequence[Rule], policy: Policy, history: History
) -> Decision:
    """Hold what may be a joke, let a victim's protest pass, and apply the rules to the rest."""
    protection = care.protection_rules(offence) if context.protected else []
    if not protection and holds.is_cleared(offence, history):
        offence = replace(offence, cleared_until=history.cleared_until)
    in_patterns = offence.counts and offence.aimed_at not in AT_NO_MEMBER
    hounding = find_hounding(offence, history, policy.patterns) if in_patterns else Hounding()
    may_pass = offence.everyday and not protection
    if may_pass and Pattern.FLOOD not in offence.patterns and not history.earlier_drew:
        if reason := holds.reason_to_hold(offence, context, history, policy):
            return Decision(offence=replace(offence, hold=Hold.WAITING).noting(reason))
        if reason := retorts.reason_to_spare(offence, context, hounding, history, policy):
            return Decision(offence=replace(offence, retort=True).noting(reason))
    may_be_sure = offence.doubtful and not hounding.answers_attack
    if may_be_sure and corroboration.series_before(offence, history, policy):
        offence = replace(offence, sure=True)
    return _apply_rules(offence, hounding, [*built_in, *protection], policy, history)


def _apply_rules(
    offence: Offence, hounding: Hounding, built_in: Sequence[Rule], policy: Policy, history: History
) -> Decision:
    is_retort = hounding.answers_attack and DANGEROUS.isdisjoint(offence.categories)
    offence = replace(offence, patterns=(*hounding.part_of, *offence.patterns), retort=is_retort)
    if hounding.provoked:
        offence = offence.noting(Circumstance.RETORT)

    own = [past for past in history.offences if past.author == offence.author]
    rules = [*built_in, *_rules_for_abuse(offence, hounding, policy)]
    if offence.blocked:
        rules.append(policy.blocked_rule)
    warned_for_words = any(Action.WARN in rule.actions for rule in rules)
    if Pattern.FLOOD in offence.patterns:
        rules += flood_rules(policy, under_way=_was_flooding(own, offence.time, policy))
    rules = [rule for rule in rules if rule.actions or rule.strike]
    if not hounding.opened and _has_just_alerted(own, offence):
        rules = [rule.model_copy(update={"urgent": False}) for rule in rules]
    rules, supersedes = care.respond_to_spree(offence, rules, own, policy.rapid_abuse)
    rules = lasting.refer_what_stays(offence, rules)

    decision = respond(offence, rules, own, history, policy.strikes, tally=warned_for_words)
    rule = max(rules, key=_weight).name if rules else None
    return replace(decision, rule=rule, supersedes=supersedes)


def _rules_for_abuse(offence: Offence, hounding: Hounding, policy: Policy) -> Iterable[Rule]:
    """Return the rules that match.

    A rude emoji matches only an incident's rules, unless its target has complained. It is then
    treated as an unsure insult.
    """
    if offence.gesture and not offence.taken_badly:
        return gesture_rules(offence, hounding, policy)
    return abuse_rules(offence, hounding, policy)


def _is_worse(offence: Offence, earlier: Offence) -> bool:
    return (
        offence.severity > earlier.severity
        or offence.sure > earlier.sure
        or offence.blocked > earlier.blocked
        or offence.doxxing > earlier.doxxing
        or not set(offence.categories) <= set(earlier.categories)
    )


def _was_flooding(own: Iterable[Offence], now: float, policy: Policy) -> bool:
    within = policy.patterns.flood.within
    return any(Pattern.FLOOD in past.patterns and now - past.time <= within for past in own)


def _has_just_alerted(own: Iterable[Offence], offence: Offence) -> bool:
    """Say whether moderators were just alerted to the same author, target and kind of harm."""
    return any(
        past.urgent
        and offence.time - past.time < _ALERT_QUIET_SECONDS
        and past.target == offence.target
        and past.sure >= offence.sure
        and past.doxxing >= offence.doxxing
        and DANGEROUS.intersection(offence.categories) <= set(past.categories)
        for past in own
    )


def _weight(rule: Rule) -> tuple[bool, ...]:
    return (
        Action.BAN in rule.actions,
        Action.MUTE in rule.actions,
        rule.urgent and Action.ESCALATE in rule.actions,
        rule.strike,
        Action.DELETE in rule.actions,
        Action.WARN in rule.actions,
        Action.ESCALATE in rule.actions,
    )
