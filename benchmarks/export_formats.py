"""Compare the rate of `rifq simulate` on each format with that of `rifq check --file`.

    python -m benchmarks.export_formats [--messages 20000]

All are given the same messages. Rates are by CPU time, less that of a run on one message.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.large_export import MEMBERS, SECONDS_APART, texts
from tests.bot.simulation import formats
from tests.bot.simulation.formats import Line

Writer = Callable[[Path, Sequence[Line]], Path]

MESSAGES_A_PAGE = 1_000  # as Telegram Desktop writes them


def one_a_line(folder: Path, lines: Sequence[Line]) -> Path:
    (folder / "lines.txt").write_text("\n".join(line.text for line in lines), encoding="utf-8")
    return folder / "lines.txt"


def telegram_pages(folder: Path, lines: Sequence[Line]) -> Path:
    blocks = [formats.html_message(number, line) for number, line in enumerate(lines, 1)]
    for page, start in enumerate(range(0, len(blocks), MESSAGES_A_PAGE), 1):
        formats.html_page(folder / f"messages{page}.html", blocks[start : start + MESSAGES_A_PAGE])
    return folder


WRITERS: dict[str, Writer] = {
    "Telegram JSON": formats.telegram_json,
    "Telegram HTML": telegram_pages,
    "Discord JSON": formats.discord_json,
    "WhatsApp zip": formats.whatsapp_zip,
    "CSV": formats.plain_csv,
    "JSON Lines": formats.json_lines,
    "xlsx": formats.xlsx,
}


def chat(count: int) -> list[Line]:
    """Make a chat in which 5% of the messages are abusive and 30% are replies."""
    chance = random.Random(count)
    lines = []
    for place, text in enumerate(islice(texts(0.05, chance), count)):
        parent = max(1, place - chance.randrange(20)) if place and chance.random() < 0.3 else None
        lines.append(Line(place * SECONDS_APART, f"عضو {chance.randrange(MEMBERS)}", text, parent))
    return lines


def cpu_seconds(command: Sequence[str], write: Writer, lines: Sequence[Line]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = [sys.executable, "-m", "bot", *command, write(Path(folder), lines), "--json"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(arguments, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rate(command: Sequence[str], write: Writer, lines: Sequence[Line]) -> float:
    start_up = cpu_seconds(command, write, lines[:1])
    return len(lines) / (cpu_seconds(command, write, lines) - start_up)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=20_000)
    lines = chat(parser.parse_args().messages)
    checking = rate(["check", "--file"], one_a_line, lines)
    print("| Input | Messages a CPU second | Share of `check --file` |\n|---|---|---|")
    print(f"| `check --file` | {checking:,.0f} | |")
    for name, write in WRITERS.items():
        replaying = rate(["simulate"], write, lines)
        print(f"| {name} | {replaying:,.0f} | {replaying / checking:.2f} |", flush=True)


if __name__ == "__main__":
    main()
