"""Putting into words what the conversation did to a verdict: "held, then Sara objected"."""

from collections.abc import Sequence

from bot.text.catalogues import Catalogue, isolate
from policies.context import Circumstance


def explain(catalogue: Catalogue, circumstances: Sequence[Circumstance], target: str = "") -> str:
    """Return plain text, which is empty if the message was judged on its words alone."""
    name = isolate(target) if target else catalogue("why.target")

    def said(table: str) -> list[str]:
        keys = (f"why.{table}.{each}" for each in circumstances)
        return [catalogue(key, name=name) for key in keys if key in catalogue.entries]

    reasons, outcomes = said("reason"), said("outcome")
    if reasons and outcomes:
        ending = [catalogue("why.held", outcome=outcomes[-1])]
    elif reasons:
        ending = [catalogue("why.waiting", reason=reasons[-1])]
    else:
        ending = outcomes[-1:]
    return catalogue.listing([*said("reading"), *ending])
