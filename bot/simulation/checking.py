"""`rifq check`: verdicts on single messages, and the reasons for them."""

from collections.abc import Sequence

import orjson

from bot.simulation.plain_text import printable
from bot.simulation.verdict import Verdict, judge_alone
from classifiers.classifier import Classifier
from policies.schema import Policy


def check(texts: Sequence[str], classifier: Classifier, policy: Policy, *, as_json: bool) -> bytes:
    """Return what to print for a batch of texts."""
    assessments = classifier.assess(list(map(policy.mask, texts)))
    verdicts = (
        (text, judge_alone(text, assessment, policy))
        for text, assessment in zip(texts, assessments, strict=True)
    )
    if as_json:
        return b"".join([orjson.dumps(each.as_json(text)) + b"\n" for text, each in verdicts])
    return "".join([_explain(text, verdict) for text, verdict in verdicts]).encode()


def _explain(text: str, verdict: Verdict) -> str:
    assessment, decision = verdict
    sure = decision.offence.sure if decision.offence else assessment.sure
    label = ("abusive" if sure else "abusive, but unsure") if assessment.abusive else "harmless"
    facts = {"verdict": f"{label} (probability of abuse {assessment.probability:.3f})"}
    if decision.offence or assessment.abusive:
        severity = decision.severity
        parts = " + ".join(f"{weight:g} ({part})" for part, weight in severity.parts)
        capped = ", capped at 1" * (sum(weight for _, weight in severity.parts) > 1.001)
        facts |= {
            "categories": ", ".join(assessment.categories),
            "terms": ", ".join(f"{term.text} ({term.category})" for term in assessment.terms),
            "blocked": ", ".join(decision.blocked),
            "severity": parts and f"{severity.level}: {severity.score:g} = {parts}{capped}",
            "rule": decision.rule or "none matched",
            "actions": ", ".join(
                [*decision.actions, *["strike"] * decision.strike, *["urgent"] * decision.urgent]
            )
            or "none",
        }
    details = (f"  {name:<11}{printable(fact)}\n" for name, fact in facts.items() if fact)
    return f"{printable(text)}\n{''.join(details)}"
