"""Fuzz the normaliser, the policy and duration parsers and the export readers.

    python -m benchmarks.fuzz [--minutes 10] [--seed 1]

Valid inputs are mutated at random. A finding is any error but an `InputError` of one line, or an
input whose time grows faster than its size. Each is saved to a file, and the exit status is 1.
"""

import argparse
import math
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import policies
from bot.simulation.exports import Export
from bot.simulation.exports.table import TableOptions
from classifiers.errors import InputError
from classifiers.normaliser import normalise, respell
from policies.documents import parse_toml
from policies.durations import parse_duration
from policies.loading import build_policy
from tests.bot.simulation import formats

AWKWARD = [
    piece.encode()
    for piece in (
        *"[]{}<>\"'\\,;:.=-#@&/ \t\r\n\0",
        *"ـّلاو٣۴²ﷺﷻ\u200d\u202e\ufeff\U0001f600İß",
        *[
            "null",
            "true",
            "[]",
            "{}",
            "-1",
            "0",
            "0.5",
            "1e999",
            "nan",
            "inf",
            "99999999999999999999",
            "\\ud800",
            "&#0;",
        ],
        *["\\x0C", "\u200e", "@\u2068", "\u2069", " م", " AH", "1447", "<Media omitted>"],
        *[
            '""',
            "0000-00-00",
            "9999-12-31T23:59:59-23:59",
            "0001-01-01T00:00:00+23:59",
            "<div>",
            "</div>",
        ],
    )
] + [b"\xff", b"\xc3", b"\xff\xfe"]
VALUE = re.compile(rb'"[^"\n]*"|[0-9]+|true|false')
STRETCH_EVERY = 25
SHORT, SIZES = 8_000, (1, 2, 4, 8)  # bytes of one repeated piece, and the multiples that are tried
WORST_POWER = 1.5  # of the size, by which the time may grow: between linear and quadratic
NOTICEABLE_SECONDS = 0.05


@dataclass(frozen=True)
class Target:
    """A parser, and valid inputs for it."""

    name: str
    parse: Callable[[bytes], object]
    seeds: list[bytes]


@dataclass(frozen=True)
class Run:
    """What one input cost, and where it was refused, if it was."""

    seconds: float
    refusal: str | None


def targets(folder: Path) -> list[Target]:
    def text(content: bytes) -> str:
        return content.decode(errors="replace")

    def read_export(content: bytes) -> None:
        (folder / "input").write_bytes(content)
        deque(Export(folder / "input", TableOptions()), maxlen=0)

    def read_sheet(content: bytes) -> None:
        with zipfile.ZipFile(folder / "rebuilt", "w") as archive:
            for name, part in (parts | {sheet: content}).items():
                archive.writestr(name, part)
        read_export((folder / "rebuilt").read_bytes())

    def written(*writers: Callable[..., Path]) -> list[bytes]:
        paths = (write(Path(tempfile.mkdtemp(dir=folder)), formats.STORY) for write in writers)
        return [Export(path, TableOptions()).files[0].read_bytes() for path in paths]

    sheet = "xl/worksheets/sheet1.xml"
    with zipfile.ZipFile(formats.xlsx(folder, formats.STORY)) as workbook:
        parts = {name: workbook.read(name) for name in workbook.namelist()}
    chat = ["يا حـــمـار", "ح م ا ر", "ya 7mar @sara https://example.org/a", "ههههه 😂 مَرْحَبًا"]
    lengths = ["1h30m", "ساعة ونص", "لمدة ٣٠ دقيقة", "ثلاث ساعات", "2.5 days"]
    presets = sorted(Path(policies.__file__).with_name("presets").glob("*.toml"))
    tables = (formats.plain_csv, formats.arabic_excel_csv, formats.unicode_text)
    exports = (formats.telegram_json, formats.telegram_account, formats.discord_json)
    return [
        Target("normaliser", lambda c: respell(normalise(text(c))), [*map(str.encode, chat)]),
        Target("durations", lambda c: parse_duration(text(c)), [*map(str.encode, lengths)]),
        Target("policies", lambda c: build_policy(parse_toml(c)), [*map(Path.read_bytes, presets)]),
        Target("CSV", read_export, written(*tables, formats.discord_csv)),
        Target("JSON", read_export, written(*exports, formats.json_lines)),
        Target("HTML", read_export, written(formats.telegram_html)),
        Target("WhatsApp", read_export, written(formats.whatsapp_android, formats.whatsapp_ios)),
        Target("WhatsApp zip", read_export, written(formats.whatsapp_zip)),
        Target("xlsx archive", read_export, written(formats.xlsx)),
        Target("xlsx sheet", read_sheet, [parts[sheet]]),
    ]


def mutate(content: bytes, chance: random.Random) -> bytes:
    start = chance.randint(0, len(content))
    end = start + chance.choice((0, 1, 2, 8, 64, len(content)))
    elsewhere = chance.randint(0, len(content))
    piece = chance.choice(
        (b"", chance.randbytes(1), content[elsewhere : elsewhere + 24], *chance.sample(AWKWARD, 3))
    )
    # Swapping a whole value keeps the syntax sound, and so reaches the checks behind the parser.
    if chance.random() < 0.6 and (value := VALUE.search(content, start)):
        start, end = value.span()
        piece = b'"%s"' % piece if chance.random() < 0.3 else piece
    return content[:start] + piece + content[end:]


def run(target: Target, content: bytes) -> Run:
    started, refusal = time.process_time(), None
    try:
        target.parse(content)
    except InputError as error:
        if len(str(error).splitlines()) != 1:
            raise ValueError("the message is not one line") from error
        refusal = origin(error.__context__ or error)  # a reader rewords its parts' errors
    return Run(time.process_time() - started, refusal)


def origin(error: BaseException) -> str:
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(where.filename).name}:{where.lineno}"


def stretched(content: bytes, chance: random.Random) -> dict[int, bytes]:
    """Return an input with one piece repeated, at each of `SIZES`."""
    at = chance.randint(0, len(content))
    own = content[at : at + chance.choice((1, 2, 4, 16, 256))]
    piece = chance.choice((own, b"".join(chance.sample(AWKWARD, chance.randint(1, 3))))) or b" "
    repeated = piece * (SHORT // len(piece))
    return {size: content[:at] + repeated * size + content[at:] for size in SIZES}


def outgrows(target: Target, inputs: dict[int, bytes]) -> bool:
    """Time the longest input against the shortest that ends as it does, if any does.

    One that is refused at an earlier step says nothing of how the later steps grow.
    """
    *shorter, longest = SIZES
    refusal = run(target, inputs[longest]).refusal
    alike = (size for size in shorter if run(target, inputs[size]).refusal == refusal)
    short = next(alike, shorter[0])
    most_growth = (longest / short) ** WORST_POWER
    return all(
        run(target, inputs[longest]).seconds
        > max(NOTICEABLE_SECONDS, most_growth * run(target, inputs[short]).seconds)
        for _ in range(3)  # so that a garbage collection is no finding
    )


def fuzz(
    seconds: float, seed: int, most: float = math.inf
) -> tuple[Counter[str], dict[str, bytes]]:
    """Give each target an equal share of the time. Return the inputs tried, and the findings."""
    chance = random.Random(seed)
    tried: Counter[str] = Counter()
    findings: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as folder:
        everything = targets(Path(folder))
        for target in everything:
            deadline = time.monotonic() + seconds / len(everything)
            while time.monotonic() < deadline and tried[target.name] < most:
                content = chance.choice(target.seeds)
                for _ in range(chance.choice((1, 1, 2, 5))):
                    content = mutate(content, chance)
                tried[target.name] += 1
                try:
                    run(target, content)
                    if tried[target.name] % STRETCH_EVERY == 0:
                        inputs = stretched(content, chance)
                        content = inputs[max(SIZES)]
                        if outgrows(target, inputs):
                            findings.setdefault(f"{target.name}: super-linear", content)
                except Exception as error:
                    findings.setdefault(f"{target.name}: {origin(error)}", content)
    return tried, findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    tried, findings = fuzz(arguments.minutes * 60, arguments.seed)
    for name, count in tried.items():
        print(f"{name:14}{count:>11,} inputs")
    for finding, content in findings.items():
        with tempfile.NamedTemporaryFile(prefix="fuzz-", delete=False) as file:
            file.write(content)
        print(f"{finding}, saved as {file.name}")
    sys.exit(f"{len(findings)} findings" if findings else None)


if __name__ == "__main__":
    main()
