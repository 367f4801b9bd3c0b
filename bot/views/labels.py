"""The words for a case's parts."""

from collections.abc import Iterable

from bot.cases import Case, Origin
from bot.i18n import Catalogue
from classifiers.severity import level_of
from policies.decision import Action, Pattern


def named(words: Catalogue, table: str, names: Iterable[str]) -> str:
    return words.listing([words(f"{table}.{name}") for name in names])


def rule_name(words: Catalogue, rule: str) -> str:
    """Translate the presets' rules. A group's own keep the names that it gave them."""
    known = (key for key in (f"rule.{rule}", f"category.{rule}") if key in words.entries)
    return next(map(words, known), rule)


def severity(words: Catalogue, score: float) -> str:
    return f"{words(f'level.{level_of(score)}')} ({score:g})"


def grounds(words: Catalogue, case: Case) -> str:
    """Say in a few words what a case is about, without quoting it."""
    offence = case.offence
    if offence.categories:
        return named(words, "category", offence.categories[:3])
    if offence.blocked:
        return words("rule.blocked_word")
    if Pattern.FLOOD in offence.patterns:
        return words("pattern.flood")
    return words("origin.moderator" if case.origin is Origin.MODERATOR else "origin.report")


def response(words: Catalogue, actions: Iterable[Action], mute: int, *, strike: bool) -> str:
    said = [
        words("response.mute", length=words.duration(mute))
        if action is Action.MUTE
        else words(f"action.{action}")
        for action in actions
    ]
    if strike:
        said.append(words("response.strike"))
    return words.listing(said) or words("response.nothing")


def penalty(words: Catalogue, case: Case) -> str:
    strike = case.live and case.offence.strike
    return response(words, case.imposed, case.mute_seconds, strike=strike)
