"""The words for a case's parts."""

from collections.abc import Iterable

from bot.domain.cases import Case, Origin
from bot.judging.why import explain
from bot.text.catalogues import Catalogue
from bot.text.posts import name_of
from classifiers.severity import level_of
from classifiers.taxonomy import DANGEROUS, Category
from policies.decision import Action, Pattern


def named(catalogue: Catalogue, table: str, names: Iterable[str]) -> str:
    return catalogue.listing([catalogue(f"{table}.{name}") for name in names])


def rule_name(catalogue: Catalogue, rule: str) -> str:
    """Translate the presets' rules. A group's own keep the names that it gave them."""
    known = (key for key in (f"rule.{rule}", f"category.{rule}") if key in catalogue.entries)
    return next(map(catalogue, known), rule)


def severity(catalogue: Catalogue, score: float, categories: Iterable[Category] = ()) -> str:
    """Two insults can add up to a threat's score, so danger to a life has a level of its own."""
    level = level_of(score) if DANGEROUS.isdisjoint(categories) else "critical"
    return f"{catalogue(f'level.{level}')} ({score:g})"


def grounds(catalogue: Catalogue, case: Case) -> str:
    """Say in a few words what a case is about, without quoting it."""
    offence = case.offence
    if offence.doxxing:
        return catalogue("rule.doxxing")
    if offence.categories:
        return named(catalogue, "category", offence.categories[:3])
    if offence.blocked:
        return catalogue("rule.blocked_word")
    if Pattern.FLOOD in offence.patterns:
        return catalogue("pattern.flood")
    return catalogue("origin.report" if case.origin is Origin.POLICY else f"origin.{case.origin}")


def why(catalogue: Catalogue, case: Case) -> str:
    target = name_of(case.target) if case.target and case.target.name else ""
    return explain(catalogue, case.offence.circumstances, target)


def response(
    catalogue: Catalogue,
    actions: Iterable[Action],
    mute: int,
    *,
    strike: bool,
    ban: int | None = None,
) -> str:
    """`mute` and `ban` are lengths in seconds, as a case has them."""

    def name(action: Action) -> str:
        if action is Action.MUTE:
            return catalogue("response.mute", length=catalogue.duration(mute))
        if action is Action.BAN and ban:
            return catalogue("response.ban", length=catalogue.duration(ban))
        return catalogue("action.kick" if action is Action.BAN and ban == 0 else f"action.{action}")

    said = list(map(name, actions))
    if strike:
        said.append(catalogue("response.strike"))
    return catalogue.listing(said) or catalogue("response.nothing")


def penalty(catalogue: Catalogue, case: Case) -> str:
    strike = case.live and case.offence.strike
    return response(catalogue, case.imposed, case.mute_seconds, strike=strike, ban=case.ban_seconds)
