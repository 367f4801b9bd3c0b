"""Which of a victim's answers to an attack draw nothing."""

from classifiers.taxonomy import Category
from policies.context import Circumstance, Context
from policies.decision import Offence
from policies.durations import DAY
from policies.history import History
from policies.patterns import Hounding
from policies.schema import Policy

# The categories of a wronged person's protests: "may God judge you", "have you no shame?"
_PROTESTS = frozenset({Category.CURSE, Category.GENERAL, Category.CULTURAL})


def reason_to_spare(
    offence: Offence, context: Context, hounding: Hounding, history: History, policy: Policy
) -> Circumstance | None:
    """Say why an everyday insult is only its author's self-defence, if it is."""
    if _is_protest(offence, context, hounding):
        return Circumstance.PROTEST
    is_fair = policy.hold_banter and hounding.provoked and _is_first_retort(offence, history)
    return Circumstance.RETORT if is_fair else None


def _is_protest(offence: Offence, context: Context, hounding: Hounding) -> bool:
    """Say whether an insult is only a victim's protest.

    It needs two of three signs, since each alone is easy to fake: its author was just attacked, it
    only curses, and it objects. After an attack, it is enough that the model is unsure of it.
    """
    only_curses = _PROTESTS.issuperset(offence.categories) and not offence.gesture
    if hounding.answers_attack:
        return only_curses or context.objects or not (offence.sure or offence.gesture)
    return only_curses and context.objects


def _is_first_retort(offence: Offence, history: History) -> bool:
    """Say whether a member who has given no offence today gives back no more than they got."""
    today = [past for past in history.offences if past.counts and offence.time - past.time <= DAY]
    worst = max((past.severity for past in today if past.target == offence.author), default=0)
    has_offended = any(past.author == offence.author and not past.faint for past in today)
    return offence.severity <= worst and not has_offended
