"""The changes to a policy that would put a wrong decision right.

The page's script gathers those that an admin picks into a policy file and into commands.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import tomli_w

from bot.judging.verdict import Verdict
from bot.simulation.simulation import Candidate
from classifiers.words import LONGEST_ENTRY, problem_with
from policies.context import Circumstance
from policies.decision import Pattern
from policies.schema import ENTRY_LISTS, MAX_WINDOW_COUNT

_NOT_IN_THE_TEXT = frozenset({Circumstance.FRAGMENTS, Circumstance.GESTURE})


class Correction(NamedTuple):
    """One change. Its kind is named under `report.correction` in the catalogues."""

    kind: str
    words: str = ""


def corrections_for(verdict: Verdict) -> Iterator[Correction]:
    """Yield the choices for one row, the narrowest first."""
    decision = verdict.decision
    yield from (Correction("unblock", word) for word in decision.blocked)
    found_by_model = verdict.categories or verdict.doxxing or verdict.distressed
    if found_by_model and (decision.actions or decision.while_muted):
        if _NOT_IN_THE_TEXT.isdisjoint(verdict.circumstances):
            yield Correction("allow_text", verdict.words)
        terms = (term for term in verdict.terms if term not in decision.blocked)
        yield from (Correction("allow_word", term) for term in terms)
    if Pattern.FLOOD in decision.patterns:
        yield Correction("allow_repeats")
    may_be_missed = not (verdict.punished or verdict.distressed or decision.blocked)
    if may_be_missed and problem_with(verdict.words) is None:
        yield Correction("block", verdict.words)


def editable_policy(candidate: Candidate) -> dict[str, Any]:
    """Split a policy into the lists that the script edits, and the rest as finished TOML."""
    document = candidate.document
    rest = {key: value for key, value in document.items() if key not in ENTRY_LISTS}
    repeats = min(2 * candidate.policy.patterns.flood.count, MAX_WINDOW_COUNT)
    patterns = rest.get("patterns", {})
    flood = {**patterns.get("flood", {}), "count": repeats}
    return {
        "lists": {key: document.get(key, []) for key in ENTRY_LISTS},
        "rest": tomli_w.dumps(rest),
        "repeats": repeats,
        "restWithRepeats": tomli_w.dumps({**rest, "patterns": {**patterns, "flood": flood}}),
        "longestWord": LONGEST_ENTRY,
    }
