"""The command line and the classifier, beside the peer's own calls."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import median

import orjson

from benchmarks.speed.results import Measurement
from classifiers.classifier import Classifier

RIFQ = Path(sys.executable).with_name("rifq")
EXPORT_COPIES = 10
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


def _run(rounds: int, *command: object) -> float:
    words = list(map(str, command))
    return median(
        _seconds(lambda: subprocess.run(words, check=True, capture_output=True))
        for _ in range(rounds)
    )


def _export(texts: Sequence[str]) -> bytes:
    """Make a Telegram export. Each copy of the texts differs, so that the cache is no help."""
    chance = Random(0)
    copies = [f"{text} {copy}" for copy in range(EXPORT_COPIES) for text in texts]
    messages = [
        {
            "id": number,
            "type": "message",
            "date_unixtime": str(1_767_225_600 + 30 * number),
            "from": f"عضو {(member := chance.randrange(3000))}",
            "from_id": f"user{member}",
            "text": text,
            "text_entities": [{"type": "plain", "text": text}],
        }
        for number, text in enumerate(copies, 1)
    ]
    chat = {"name": "Benchmark", "type": "public_supergroup", "id": 1, "messages": messages}
    return orjson.dumps(chat, option=orjson.OPT_INDENT_2)


def _commands(texts: Sequence[str], peer: Path, rounds: int) -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        line, lines, export = (Path(folder, name) for name in ("1.txt", "all.txt", "result.json"))
        line.write_text(texts[0], encoding="utf-8")
        lines.write_text("\n".join(texts), encoding="utf-8")
        export.write_bytes(_export(texts))
        call = [peer, "-W", "ignore", "-c", _PEER_BATCH, lines]
        batch = (
            "peer's batch call",
            median(float(subprocess.check_output(call)) for _ in range(rounds)),
        )
        cold = _run(3 * rounds, RIFQ, "check", "نص")
        few, many = (_run(3 * rounds, RIFQ, "check", "--json", "--file", f) for f in (line, lines))
        checking = len(texts) / (many - few)
        replaying = EXPORT_COPIES * len(texts) / _run(rounds, RIFQ, "simulate", export, "--json")
    once = (
        "peer's import and one call",
        1000 * _run(3 * rounds, peer, "-W", "ignore", "-c", _PEER_ONCE),
    )
    return [
        Measurement("`rifq check --file`, start-up aside", "/s", checking, batch, at_least=2),
        Measurement(
            "`rifq simulate`, reading and start-up included", "/s", replaying, batch, at_least=1
        ),
        Measurement("`rifq check`, cold", " ms", 1000 * cold, once, under=1),
        Measurement(
            "`rifq --help`", " ms", 1000 * _run(3 * rounds, RIFQ, "--help"), once, under=0.5
        ),
    ]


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


def measure(texts: Sequence[str], peer: Path, rounds: int) -> list[Measurement]:
    return [*_commands(texts, peer, rounds), _repeats(texts), _long_messages()]
