"""A verdict and its reasons, as `rifq check` prints them."""

from bot.judging.verdict import Certainty, Verdict
from bot.text.catalogues import load_catalogue
from bot.text.printable import printable

_LABELS = {
    Certainty.HARMLESS: "harmless",
    Certainty.UNSURE: "abusive, but unsure",
    Certainty.SURE: "abusive",
}


def describe(text: str, verdict: Verdict) -> str:
    assessment, decision = verdict.assessment, verdict.decision
    label = _LABELS[verdict.certainty]
    facts = {"verdict": f"{label} (probability of abuse {assessment.probability:.3f})"}
    if verdict.distressed or verdict.doxxing:
        danger = "distress: the writer may be in danger" if verdict.distressed else "doxxing"
        facts["verdict"] = f"{danger}; {facts['verdict']}" if assessment.abusive else danger
    if decision.rule or decision.offence or assessment.abusive:
        severity = decision.severity
        parts = " + ".join(f"{weight:g} ({part})" for part, weight in severity.parts)
        capped = ", capped at 1" * (sum(weight for _, weight in severity.parts) > 1.001)
        facts |= {
            "categories": ", ".join(assessment.categories),
            "terms": ", ".join(f"{term.text} ({term.category})" for term in assessment.terms),
            "blocked": ", ".join(decision.blocked),
            "severity": parts and f"{severity.level}: {severity.score:g} = {parts}{capped}",
            "why": verdict.why(load_catalogue("en")),
            "rule": decision.rule or "none matched",
            "actions": ", ".join(
                [*decision.actions, *["strike"] * decision.strike, *["urgent"] * decision.urgent]
            )
            or "none",
        }
    details = (f"  {name:<11}{printable(fact)}\n" for name, fact in facts.items() if fact)
    return f"{printable(text)}\n{''.join(details)}"
