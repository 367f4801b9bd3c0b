"""`rifq check`: verdicts on single messages, and the reasons for them."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import orjson

from bot.simulation.plain_text import printable
from bot.simulation.verdict import Verdict, judge_alone
from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE, open_input, open_text, read_lines
from policies.schema import Policy

_BATCH_SIZE = 1024


def read_messages(path: Path) -> Iterator[list[str]]:
    """Yield the lines of a file, or of standard input for `-`, in batches."""
    if str(path) == "-":
        try:
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")  # type: ignore[union-attr]
            yield from _batches(read_lines(sys.stdin), 1 if sys.stdin.isatty() else _BATCH_SIZE)
        except UnicodeError:
            raise InputError("standard input is not UTF-8; give the file to --file") from None
        return
    with open_input(path) as file, open_text(file) as text:
        yield from _batches(read_lines(text), _BATCH_SIZE)


def _batches(lines: Iterable[str], size: int) -> Iterator[list[str]]:
    batch, length = [], 0
    for line in lines:
        if not line.isspace():
            batch.append(line.rstrip("\r\n"))
            length += len(line)
        if len(batch) == size or length > MEGABYTE:
            yield batch
            batch, length = [], 0
    yield batch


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
