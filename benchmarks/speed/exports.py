"""`rifq simulate` on each format, beside `rifq check --file` on the same messages."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.speed import traffic
from benchmarks.speed.commands import RIFQ, in_turns, rate
from benchmarks.speed.crowd import MEMBERS, name_of
from benchmarks.speed.results import Measurement
from tests.bot.simulation import formats
from tests.bot.simulation.formats import Line

Writer = Callable[[Path, Sequence[Line]], Path]

TEXTS = 15_000
SECONDS_APART = 10
MESSAGES_A_PAGE = 1_000  # as Telegram Desktop writes them


def one_a_line(folder: Path, lines: Sequence[Line]) -> Path:
    (folder / "lines.txt").write_text("\n".join(line.text for line in lines), "utf-8")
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


def _lines(texts: Sequence[str]) -> list[Line]:
    """Make one group's chat. An export lists no reactions among its messages."""
    turns = [turn for turn in traffic.chat(texts, 1, MEMBERS) if not turn.is_reaction]
    line_of = {turn.number: line for line, turn in enumerate(turns, 1)}
    return [
        Line(
            turn.number * SECONDS_APART,
            name_of(turn.member),
            turn.text,
            line_of.get(turn.parent),
            None if turn.mention is None else name_of(turn.mention),
        )
        for turn in turns
    ]


def _timer(
    folder: Path, write: Writer, lines: Sequence[Line], *command: str
) -> Callable[[], float]:
    one, whole = (write(Path(tempfile.mkdtemp(dir=folder)), each) for each in (lines[:1], lines))
    return lambda: rate(len(lines), one, whole, RIFQ, *command)


def measure(texts: Sequence[str], rounds: int) -> Iterator[Measurement]:
    lines = _lines(texts[:TEXTS])
    with tempfile.TemporaryDirectory() as folder:
        check = _timer(Path(folder), one_a_line, lines, "check", "--json", "--file")
        for name, write in WRITERS.items():
            simulate = _timer(Path(folder), write, lines, "simulate", "--json")
            replaying, checking = in_turns(2 * rounds, simulate, check)
            beside = ("`check --file`", checking)
            yield Measurement(f"`rifq simulate`, {name}", "/s", replaying, beside, at_least=0.8)
