"""The policy engine. It is pure: time comes from the message, the past from the history."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from classifiers.assessment import Assessment
from classifiers.severity import score_severity
from classifiers.taxonomy import DANGEROUS
from policies import care
from policies.decision import SANCTIONS, Action, Decision, Offence, Pattern, severest_sanction
from policies.history import History
from policies.matching import abuse_rules, flood_rules, heeded_categories, is_dangerous
from policies.message import Message
from policies.patterns import Hounding, find_hounding
from policies.schema import Policy, Response, Rule, Strikes

NOTHING = Decision()
ALERT_QUIET_SECONDS = 300


def decide(
    message: Message,
    assessment: Assessment,
    policy: Policy,
    history: History,
    blocked: tuple[str, ...] = (),
) -> Decision:
    """Decide what a message draws. For an edit, that is only what it has not drawn already.

    The engine reads no text: `assessment` and `blocked` say what the judge found in it.
    """
    if not care.shows_distress(assessment):
        return _decide_on_conduct(message, assessment, policy, history, blocked)
    # Neither a blocked word nor repeating it makes a cry for help an offence.
    decision = _decide_on_conduct(message, assessment, policy, replace(history, repeats=0), ())
    return decision if decision.actions else care.DISTRESS


def _decide_on_conduct(
    message: Message,
    assessment: Assessment,
    policy: Policy,
    history: History,
    blocked: tuple[str, ...],
) -> Decision:
    doxxing = care.doxxing_rules(assessment)
    categories = heeded_categories(assessment, policy)
    flooding = history.repeats >= policy.patterns.flood.count
    severity = score_severity(assessment, policy.category_weights)
    if message.exempt or not (categories or blocked or flooding or doxxing):
        return Decision(severity=severity)

    hounding = find_hounding(message, history, policy.patterns) if categories else Hounding()
    target = message.target.id if message.target else None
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
        patterns=(*hounding.part_of, Pattern.FLOOD) if flooding else hounding.part_of,
        retort=hounding.retort and not is_dangerous(assessment),
    )
    if history.earlier and not _is_worse(offence, history.earlier):
        return NOTHING

    own = [past for past in history.offences if past.author == offence.author]
    rules = [*doxxing, *abuse_rules(assessment, severity.score, hounding, policy)]
    if blocked:
        rules.append(policy.blocked_rule)
    warned_for_words = any(Action.WARN in rule.actions for rule in rules)
    if flooding:
        rules += flood_rules(policy, under_way=_was_flooding(own, message.time, policy))
    rules = [rule for rule in rules if rule.actions or rule.strike]
    if not hounding.opened and _has_just_alerted(own, offence):
        rules = [rule.model_copy(update={"urgent": False}) for rule in rules]
    rules, supersedes = care.respond_to_spree(offence, rules, own, policy.rapid_abuse)

    decision = _respond(offence, rules, own, history, policy.strikes, tally=warned_for_words)
    rule = max(rules, key=_weight).name if rules else None
    return replace(decision, rule=rule, severity=severity, blocked=blocked, supersedes=supersedes)


def impose(
    offence: Offence, response: Response, policy: Policy, history: History, now: float
) -> Decision:
    """Decide what a moderator's order comes to. No burst softens it; a strike climbs the ladder."""
    return _conclude(offence, [response], history, policy.strikes, now, strike=response.strike)


def _respond(
    offence: Offence,
    rules: Sequence[Rule],
    own: Sequence[Offence],
    history: History,
    strikes: Strikes,
    *,
    tally: bool,
) -> Decision:
    """Soften what the rules ask for, in a burst, a mute or a retort."""
    muted = offence.time < history.muted_until
    burst = [
        past
        for past in own
        if past.burst_start is not None and 0 <= offence.time - past.burst_start < strikes.burst
    ]
    withheld = set(SANCTIONS) if muted else set()
    if any(severest_sanction(past.actions) for past in burst):
        withheld.add(Action.WARN)
    if any(rule.punishes for rule in rules):
        offence = replace(offence, burst_start=burst[0].burst_start if burst else offence.time)

    strike = any(rule.strike for rule in rules)
    may_strike = not (muted or offence.retort or any(past.strike for past in burst))
    if tally and may_strike and not strike and Action.WARN not in withheld:
        offence = replace(offence, tallied=True)
        warnings = 1 + sum(
            past.tallied and offence.time - past.time < strikes.warnings_within for past in own
        )
        strike = warnings % strikes.warnings == 0
    decision = _conclude(
        offence,
        rules,
        history,
        strikes,
        offence.time,
        strike=strike and may_strike,
        withheld=withheld,
    )
    return replace(decision, while_muted=True) if muted else decision


def _conclude(
    offence: Offence,
    responses: Sequence[Response],
    history: History,
    strikes: Strikes,
    now: float,
    *,
    strike: bool,
    withheld: Collection[Action] = (),
) -> Decision:
    """Merge the responses with the ladder's, less what this same message has drawn before."""
    earlier = history.earlier if history.earlier and not history.earlier.void else None
    strike = strike and not (earlier and earlier.strike)
    live_strikes = strike + sum(now - time < strikes.expire_after for time in history.strikes)
    asked = {action for response in responses for action in response.actions}.difference(withheld)
    urgent = any(each.urgent and Action.ESCALATE in each.actions for each in responses)
    mute = max((each.mute for each in responses if Action.MUTE in each.actions), default=0)
    if strike and (step := strikes.step_at(live_strikes)):
        mute = max(mute, step.mute or 0)
        asked.update(step.actions)

    fresh = _merge(asked)
    if earlier:
        urgent = urgent and not earlier.urgent
        repeatable = {Action.ESCALATE: urgent, Action.MUTE: True}
        fresh = tuple(
            action for action in fresh if action not in earlier.actions or repeatable.get(action)
        )
    mute = mute if Action.MUTE in fresh else 0
    offence = replace(
        offence,
        actions=fresh,
        urgent=urgent,
        strike=strike,
        muted_until=now + mute if mute else None,
    )
    return Decision(
        actions=fresh,
        patterns=offence.patterns,
        strike=strike,
        strikes=live_strikes,
        mute_seconds=mute,
        urgent=urgent,
        offence=_raised(earlier, offence) if earlier else offence,
    )


def _raised(earlier: Offence, offence: Offence) -> Offence:
    return replace(
        offence,
        actions=_merge({*earlier.actions, *offence.actions}),
        urgent=earlier.urgent or offence.urgent,
        strike=earlier.strike or offence.strike,
        muted_until=offence.muted_until or earlier.muted_until,
    )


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
    """Say whether the moderators were just called for the same thing, so this one can queue."""
    return any(
        past.urgent
        and offence.time - past.time < ALERT_QUIET_SECONDS
        and past.target == offence.target
        and past.sure >= offence.sure
        and past.doxxing >= offence.doxxing
        and DANGEROUS.intersection(offence.categories) <= set(past.categories)
        for past in own
    )


def _merge(actions: Collection[Action]) -> tuple[Action, ...]:
    severest = severest_sanction(actions)
    return tuple(
        action
        for action in Action
        if action in actions and (action not in SANCTIONS or action is severest)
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
