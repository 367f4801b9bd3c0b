"""Time `rifq simulate` on Telegram exports of 100,000 and a million messages.

    python -m benchmarks.large_export [--abusive 0.05] [--messages 1000000]

Each message joins two rows of the project's chat corpus, so that the classifier's cache is no help.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import orjson
import typer
from playwright.sync_api import sync_playwright

from train.data_files import DATA
from train.markdown import table
from train.project_data import CHAT, read_chat

MEMBERS = 5_000
SECONDS_APART = 30
START = 1_767_225_600
HEADINGS = ("Messages", "Export, MB", "Seconds", "CPU seconds", "Peak memory, MB", "Report, MB")


def corpus() -> tuple[list[str], list[str]]:
    """Return the abusive and the harmless rows."""
    rows = [row for file in sorted((DATA / CHAT).glob("*.tsv")) for row in read_chat(file)]
    abusive = [row.text for row in rows if row.abusive]
    return abusive, [row.text for row in rows if not row.abusive]


def texts(abusive_share: float, chance: random.Random) -> Iterator[str]:
    abusive, harmless = corpus()
    while True:
        ending = chance.choice(abusive if chance.random() < abusive_share else harmless)
        yield f"{chance.choice(harmless)} {ending}"


def write_export(path: Path, count: int, abusive_share: float) -> None:
    chance = random.Random(count)
    with path.open("wb") as file:
        file.write(b'{"name": "Benchmark", "type": "public_supergroup", "id": 1, "messages": [\n')
        for number, text in zip(range(1, count + 1), texts(abusive_share, chance), strict=False):
            sent, member = START + number * SECONDS_APART, chance.randrange(MEMBERS)
            message = {
                "id": number,
                "type": "message",
                "date": f"{datetime.fromtimestamp(sent, UTC):%Y-%m-%dT%H:%M:%S}",
                "date_unixtime": str(sent),
                "from": f"عضو {member}",
                "from_id": f"user{member}",
                "text": text,
                "text_entities": [{"type": "plain", "text": text}],
            }
            if chance.random() < 0.3:
                message["reply_to_message_id"] = number - chance.randint(1, 20)
            file.write(orjson.dumps(message, option=orjson.OPT_INDENT_2))
            file.write(b",\n" if number < count else b"]}")


def replay(export: Path, report: Path) -> tuple[float, float, float]:
    """Return the seconds taken, the CPU seconds, and the peak memory in MB."""
    command = [sys.executable, "-m", "bot", "simulate", export, "--json", "--report", report]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the replay failed")
    peak = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def seconds_to_open(report: Path, chromium: str) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("body.scripted")
        return time.perf_counter() - start


def main(
    abusive: Annotated[float, typer.Option(min=0, max=1, help="The share of abuse.")] = 0.05,
    messages: Annotated[int, typer.Option(min=10, help="In the larger export.")] = 1_000_000,
) -> None:
    """Time `rifq simulate` on a Telegram export, and on one a tenth of its size."""
    with tempfile.TemporaryDirectory() as folder:
        export, report = Path(folder, "result.json"), Path(folder, "report.html")
        times, rows = [], []
        for count in (messages // 10, messages):
            write_export(export, count, abusive)
            seconds, cpu, peak = replay(export, report)
            times.append((seconds, cpu))
            export_size, report_size = (file.stat().st_size / 1024**2 for file in (export, report))
            costs = [f"{seconds:.1f}", f"{cpu:.1f}", round(peak)]
            rows.append([count, round(export_size), *costs, f"{report_size:.1f}"])
        print(table(HEADINGS, rows))
        wall, cpu = (large / small for small, large in zip(*times, strict=True))
        print(f"\nTen times the messages took {wall:.1f} times as long ({cpu:.1f} in CPU time).")
        if chromium := shutil.which("chromium"):
            print(f"The larger report opened in {seconds_to_open(report, chromium):.1f} s.")


if __name__ == "__main__":
    typer.run(main)
