"""The command line and the classifier, beside the peer's own calls."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed.commands import RIFQ, in_turns, output_of, rate, seconds
from benchmarks.speed.results import Measurement
from classifiers.classifier import Classifier

_PEER_BATCH = """
import sys, time
from arabic_toxic import predict_proba
texts = open(sys.argv[1], encoding="utf-8").read().split("\\n")
predict_proba(texts[:1])
start = time.perf_counter()
predict_proba(texts)
print(len(texts) / (time.perf_counter() - start))
"""
_PEER_ONCE = "from arabic_toxic import classify; classify('نص')"
_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
_AWKWARD: dict[str, Callable[[Random], str]] = {
    "insults": lambda chance: chance.choice(["يا حمار ", "كلب ", "غبي جدا ", "والله لأقتلك "]),
    "one word": lambda chance: chance.choice(_LETTERS),
    "spaced letters": lambda chance: chance.choice(_LETTERS) + chance.choice(" .*"),
    "unseen words": lambda chance: "".join(chance.choices(_LETTERS, k=3)) + " ",
    "marks": lambda chance: chance.choice(_LETTERS) + "\u0651\u200b\u0640",
    "ligatures": lambda chance: chance.choice(["ﷺ", "ﷻ", "😀", "a@", "://"]),
}


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _checking(texts: Sequence[str], peer: Path, rounds: int) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        line, lines = Path(folder, "1.txt"), Path(folder, "all.txt")
        line.write_text(texts[0], encoding="utf-8")
        lines.write_text("\n".join(texts), encoding="utf-8")
        ours, theirs = in_turns(
            3 * rounds,
            lambda: rate(len(texts), line, lines, RIFQ, "check", "--json", "--file"),
            lambda: float(output_of(peer, "-W", "ignore", "-c", _PEER_BATCH, lines)),
        )
    measure = "`rifq check --file` on one core, start-up aside"
    return Measurement(measure, "/s", ours, ("peer's batch call", theirs), at_least=2)


def _cold_starts(peer: Path, rounds: int) -> Iterator[Measurement]:
    checking, helping, theirs = in_turns(
        3 * rounds,
        lambda: 1000 * seconds(RIFQ, "check", "نص"),
        lambda: 1000 * seconds(RIFQ, "--help"),
        lambda: 1000 * seconds(peer, "-W", "ignore", "-c", _PEER_ONCE),
    )
    once = ("peer's import and one call", theirs)
    yield Measurement("`rifq check`, cold", " ms", checking, once, under=1)
    yield Measurement("`rifq --help`", " ms", helping, once, under=0.5)


def _repeats(texts: Sequence[str]) -> Measurement:
    classifier = Classifier.load()
    batches = [texts[start : start + 100] for start in range(0, 10_000, 100)]
    first, again = (
        _seconds(lambda: [classifier.assess(batch) for batch in batches]) * 1e6 / 10_000
        for _ in range(2)
    )
    return Measurement("A repeated message", " µs", again, ("the first time", first), under=0.1)


def _long_messages() -> Measurement:
    classifier, chance = Classifier.load(cache_size=0), Random(0)

    def milliseconds(piece: Callable[[Random], str], length: int) -> float:
        texts = ["".join(piece(chance) for _ in range(length))[:length] for _ in range(15)]
        return 1000 * median(
            _seconds(lambda text=text: classifier.assess([text])) for text in texts
        )

    costs = {
        name: (milliseconds(piece, 4096), milliseconds(piece, 1024))
        for name, piece in _AWKWARD.items()
    }
    name, (whole, quarter) = max(costs.items(), key=lambda each: each[1][0])
    measure = f"4,096 characters of the dearest kind ({name}); linear is 4×"
    return Measurement(measure, " ms", whole, ("1,024 characters", quarter), under=5)


def measure(texts: Sequence[str], peer: Path, rounds: int) -> Iterator[Measurement]:
    yield _checking(texts, peer, rounds)
    yield from _cold_starts(peer, rounds)
    yield _repeats(texts)
    yield _long_messages()
