"""A verdict, as /check shows it."""

from bot.judging.verdict import Verdict
from bot.text.catalogues import Catalogue
from bot.text.posts import Post, lines, say, spoiler
from bot.views import labels

_LONGEST_TERMS = 200


def explanation(catalogue: Catalogue, verdict: Verdict, why: str) -> Post:
    """`why` says what the conversation did to it, if anything."""
    assessment, decision = verdict.assessment, verdict.decision
    probability = f"{assessment.probability:.0%}"
    rows = []
    if assessment.abusive or not (verdict.distressed or verdict.doxxing):
        rows.append(say(catalogue, f"check.{verdict.certainty}", probability=probability))
    if verdict.distressed:
        rows.append(say(catalogue, "check.distress"))
    if verdict.doxxing:
        rows.append(say(catalogue, "check.doxxing"))
    if assessment.abusive:
        severity = labels.severity(catalogue, decision.severity.score, assessment.categories)
        categories = labels.named(catalogue, "category", assessment.categories)
        rows.append(say(catalogue, "card.category", category=categories))
        rows.append(say(catalogue, "check.severity", severity=severity))
    if verdict.terms:
        terms = spoiler(catalogue.listing(list(verdict.terms)), _LONGEST_TERMS)
        rows.append(say(catalogue, "check.terms", terms=terms))
    if why:
        rows.append(say(catalogue, "card.why", why=why))
    if decision.rule:
        reason = labels.rule_name(catalogue, decision.rule)
        rows.append(say(catalogue, "card.reason", reason=reason))
    response = labels.response(
        catalogue, decision.actions, decision.mute_seconds, strike=decision.strike
    )
    return Post(lines(*rows, say(catalogue, "card.response", response=response)))
