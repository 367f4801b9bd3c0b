"""`rifq check`: verdicts on single messages, and the reasons for them."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

import orjson

from bot.judging.judge import Judge
from bot.judging.verdict import Certainty, Verdict
from bot.simulation.check.message_lines import BATCH_SIZE, read_messages
from bot.text.catalogues import load_catalogue
from bot.text.printable import printable
from classifiers.classifier import Classifier
from policies.loading import load_policy
from policies.message import Message
from policies.schema import Policy

_WORKERS = min(4, os.cpu_count() or 1)
_LABELS = {
    Certainty.HARMLESS: "harmless",
    Certainty.UNSURE: "abusive, but unsure",
    Certainty.SURE: "abusive",
}


def run_check(
    texts: list[str], file: Path | None, model: Path | None, policy: str, *, as_json: bool
) -> Iterator[bytes]:
    """Yield what to print for each batch.

    Once a batch is full, several processes share the work.
    """
    _load.cache_clear()  # the model or the policy may have changed on disk
    check = partial(_check_batch, model, policy, as_json)
    batches = chain([texts], read_messages(file) if file else ())
    for batch in batches:
        if len(batch) < BATCH_SIZE or _WORKERS == 1:
            yield check(batch)
        else:
            yield from _in_parallel(check, chain([batch], batches))


def _in_parallel(
    check: Callable[[list[str]], bytes], batches: Iterator[list[str]]
) -> Iterator[bytes]:
    """Check batches in parallel and in order. `Executor.map` would read all the input first."""
    with ProcessPoolExecutor(_WORKERS, initializer=signal, initargs=(SIGINT, SIG_IGN)) as workers:
        started = deque(workers.submit(check, batch) for batch in islice(batches, 2 * _WORKERS))
        while started:
            yield started.popleft().result()
            started.extend(workers.submit(check, batch) for batch in islice(batches, 1))


@cache
def _load(model: Path | None, policy: str) -> tuple[Policy, Judge]:
    """Load once in each process; a forked worker inherits its parent's."""
    return load_policy(policy), Judge(Classifier.load(model))


def _check_batch(model: Path | None, source: str, as_json: bool, texts: list[str]) -> bytes:
    policy, judge = _load(model, source)
    messages = list(map(Message.of_text, texts))
    verdicts = zip(texts, judge.judge_alone(messages, policy), strict=True)
    if as_json:
        return b"".join([orjson.dumps(each.as_json(text)) + b"\n" for text, each in verdicts])
    return "".join([_explain(text, verdict) for text, verdict in verdicts]).encode()


def _explain(text: str, verdict: Verdict) -> str:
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
