"""When what happens next makes unsure abuse sure, or shows that it was harmless."""

from collections.abc import Sequence
from math import prod

from policies.context import AMBIGUOUS, VOUCHED_FOR, Circumstance
from policies.decision import LIKELIER_THAN_NOT, Action, Hold, Offence
from policies.durations import MINUTE
from policies.history import History
from policies.schema import Policy

_LIKELY = 0.65  # the probability from which the target's objection settles the doubt
_LIKELY_TOGETHER = 0.8  # the chance that at least one message of a series is abuse
_SERIES_SECONDS = 10 * MINUTE


def is_confirmed(offence: Offence, policy: Policy) -> bool:
    """Say whether the target's objection makes unsure but likely abuse sure."""
    is_likely = policy.sure_at is None and offence.probability >= _LIKELY
    return is_likely and offence.doubtful and Circumstance.OBJECTED in offence.circumstances


def series_before(offence: Offence, history: History, policy: Policy) -> list[Offence]:
    """Return the earlier attacks that, together with this one, leave no doubt.

    Each is likely abuse by its author, at its target, who has neither laughed nor given any back.
    """
    if policy.sure_at is not None or offence.target is None or not _is_likely_attack(offence):
        return []
    recent = [past for past in history.offences if 0 <= offence.time - past.time <= _SERIES_SECONDS]
    attacks = _from_to(offence.author, offence.target, recent)
    laughed = any(past.laughed_at for past in attacks)
    gave_back = any(not past.retort for past in _from_to(offence.target, offence.author, recent))
    if laughed or gave_back:
        return []
    earlier = [
        past for past in attacks if _is_likely_attack(past) and past.key not in offence.pieces
    ]
    return earlier if _leave_no_doubt([offence, *earlier]) else []


def is_laughed_off(offence: Offence) -> bool:
    """Say whether its target's laughter leaves the moderators nothing to review."""
    only_referred = offence.actions == (Action.ESCALATE,) and not offence.urgent
    is_slight = offence.everyday and not (offence.sure or offence.patterns)
    return only_referred and is_slight and Circumstance.LAUGHED in offence.circumstances


def _from_to(author: str, target: str, offences: Sequence[Offence]) -> list[Offence]:
    return [past for past in offences if (past.author, past.target) == (author, target)]


def _is_likely_attack(offence: Offence) -> bool:
    is_in_doubt = offence.hold is Hold.WAITING and VOUCHED_FOR.isdisjoint(offence.circumstances)
    is_attack = (offence.counts or is_in_doubt) and not offence.retort
    return is_attack and offence.probability >= LIKELIER_THAN_NOT and not offence.void


def _leave_no_doubt(series: Sequence[Offence]) -> bool:
    # A repeat is no new evidence. Offences keep no text, but the same text has the same score.
    if len({each.probability for each in series}) == 1:
        return False
    clear = {each.probability for each in series if AMBIGUOUS.isdisjoint(each.circumstances)}
    return 1 - prod(1 - probability for probability in clear) >= _LIKELY_TOGETHER
