"""A verdict and its reasons, as `rifq check` prints them."""

from bot.judging.verdict import Certainty, Verdict
from bot.text.catalogues import load_catalogue
from bot.text.printable import printable
from classifiers.severity import Severity
from policies.decision import Decision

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
        facts |= {
            "categories": ", ".join(assessment.categories),
            "terms": ", ".join(f"{term.text} ({term.category})" for term in assessment.terms),
            "blocked": ", ".join(decision.blocked),
            "severity": _as_sum(decision.severity),
            "why": verdict.why(load_catalogue("en")),
            "rule": decision.rule or "none matched",
            "actions": _actions(decision),
        }
    details = (f"  {name:<11}{printable(fact)}\n" for name, fact in facts.items() if fact)
    return f"{printable(text)}\n{''.join(details)}"


def _as_sum(severity: Severity) -> str:
    if not severity.parts:
        return ""
    parts = " + ".join(f"{weight:g} ({part})" for part, weight in severity.parts)
    is_capped = sum(weight for _, weight in severity.parts) > 1.001
    return f"{severity.level}: {severity.score:g} = {parts}{', capped at 1' if is_capped else ''}"


def _actions(decision: Decision) -> str:
    marks = {"strike": decision.strike, "urgent": decision.urgent}
    names = [*decision.actions, *(name for name, applies in marks.items() if applies)]
    return ", ".join(names) or "none"
