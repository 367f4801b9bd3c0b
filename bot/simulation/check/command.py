"""`rifq check`: judges single messages, in several processes if there are many."""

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
from bot.simulation.check.description import describe
from bot.simulation.check.message_lines import read_messages
from classifiers.batches import BATCH_SIZE
from classifiers.classifier import Classifier
from policies.loading import load_policy
from policies.message import Message
from policies.schema import Policy

# Only some systems say which cores this process may use.
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
_WORKERS = min(4, _CORES or 1)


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
        rows = (verdict.as_json(text) for text, verdict in verdicts)
        return b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows])
    return "".join([describe(text, verdict) for text, verdict in verdicts]).encode()
