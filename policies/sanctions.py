"""From the rules that match to what is done: bursts, strikes and the ladder."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from policies.decision import SANCTIONS, Action, Decision, Offence, severest_sanction
from policies.history import History
from policies.schema import Response, Rule, Strikes


def respond(
    offence: Offence,
    rules: Sequence[Rule],
    own: Sequence[Offence],
    history: History,
    strikes: Strikes,
    *,
    tally: bool,
) -> Decision:
    """Turn the matching rules into a decision, withholding what would punish twice.

    A burst of messages earns one warning and one strike. A muted member earns no sanction, and a
    retort earns no strike. With `tally`, a warning counts towards a strike.
    """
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
    decision = conclude(
        offence,
        rules,
        history,
        strikes,
        offence.time,
        strike=strike and may_strike,
        withheld=withheld,
    )
    return replace(decision, while_muted=True) if muted else decision


def conclude(
    offence: Offence,
    responses: Sequence[Response],
    history: History,
    strikes: Strikes,
    now: float,
    *,
    strike: bool,
    withheld: Collection[Action] = (),
) -> Decision:
    """Merge the responses with the ladder's step, and drop what this message already drew."""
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
        pieces=_pieces_left(offence, history) if Action.DELETE in fresh else (),
        offence=_raised(earlier, offence) if earlier else offence,
    )


def _pieces_left(offence: Offence, history: History) -> tuple[str, ...]:
    if not offence.pieces:
        return ()
    deleted = (past for past in history.offences if Action.DELETE in past.actions)
    gone = {key for past in deleted for key in (past.key, *past.pieces)}
    return tuple(key for key in offence.pieces if key not in gone)


def _raised(earlier: Offence, offence: Offence) -> Offence:
    return replace(
        offence,
        actions=_merge({*earlier.actions, *offence.actions}),
        urgent=earlier.urgent or offence.urgent,
        strike=earlier.strike or offence.strike,
        muted_until=offence.muted_until or earlier.muted_until,
    )


def _merge(actions: Collection[Action]) -> tuple[Action, ...]:
    severest = severest_sanction(actions)
    return tuple(
        action
        for action in Action
        if action in actions and (action not in SANCTIONS or action is severest)
    )
