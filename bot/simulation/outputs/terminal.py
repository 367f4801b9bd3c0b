"""A replay's summary, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from bot.simulation.exports.entry import wall_clock
from bot.simulation.outputs.wording import caveats, response, tuning_result
from bot.simulation.replay.replayer import FlaggedMessage
from bot.simulation.results.accuracy import Fate
from bot.simulation.simulation import Simulation
from bot.text.catalogues import load_catalogue
from bot.text.posts import name_of, shorten
from bot.text.printable import printable

_MOST_ROWS = 12
_TEXT_LENGTH = 80

# Few terminals lay out right-to-left text, so the frame is English whatever the report's language.
_catalogue = load_catalogue("en")


def print_summary(simulation: Simulation) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(_heading(simulation), style="bold")
    for note in caveats(_catalogue, simulation):
        console.print(note)
    if simulation.entry_filter.alone == simulation.entry_filter.messages > 0:
        console.print("If the file has them, name them with --author-column and --time-column.")
    for section in (*_replay_sections(simulation), *_label_sections(simulation)):
        console.print()
        console.print(section)


def _heading(simulation: Simulation) -> str:
    entry_filter, chats = simulation.entry_filter, simulation.chats
    heading = f"Judged {entry_filter.messages:,} message{'s' * (entry_filter.messages != 1)}"
    if len(chats) > 1:
        heading += f" in {len(chats):,} chats (--chat picks one)"
    elif chats and chats[0].name:
        heading += f" in {printable(chats[0].name)}"
    if entry_filter.first <= entry_filter.last:
        heading += (
            f", {wall_clock(entry_filter.first).date()} to {wall_clock(entry_filter.last).date()}"
        )
    return heading


def _replay_sections(simulation: Simulation) -> Iterator[RenderableType]:
    tally = simulation.tally
    yield _table(
        "What the bot would have done",
        ["", *(totals.name for totals in tally.totals)],
        [
            [_catalogue(f"report.figure.{key}"), *(totals.figures[key] for totals in tally.totals)]
            for key in tally.totals[0].figures
        ],
    )
    if records := tally.worst_records():
        keys = ("delete", "warn", "strikes", "mute")
        rows = (
            [
                record.totals.name,
                *(record.totals.figures[key] for key in keys),
                _catalogue.listing(list(map(_catalogue, record.main_reasons))),
            ]
            for record in records
        )
        headings = ["Member", "Deleted", "Warned", "Strikes", "Muted", "Mostly for"]
        yield _table("Who would have been sanctioned", headings, rows, len(records))
    if incidents := simulation.log.largest():
        rows = (
            [
                f"{wall_clock(incident.start.wall):%Y-%m-%d %H:%M}",
                _catalogue(f"pattern.{incident.pattern}"),
                shorten(_catalogue.listing(list(map(name_of, incident.members.values()))), 60),
                name_of(incident.target) if incident.target else "",
                incident.messages,
            ]
            for incident in incidents
        )
        yield _table(
            "Incidents", ["Began", "Pattern", "By", "At", "Messages"], rows, len(incidents)
        )
    if flagged_messages := simulation.excerpt.flagged_messages(_MOST_ROWS):
        rows = (
            [*_message(flagged), _reason(flagged), _response(flagged)]
            for flagged in flagged_messages
        )
        headings = ["Member", "Message", "Why", "Response"]
        yield _table("Decisions", headings, rows, simulation.excerpt.total)
    if disputed := simulation.excerpt.flagged_messages(_MOST_ROWS, disputed=True):
        rows = ([*_message(each), _response(each), _response(each, 1)] for each in disputed)
        headings = ["Member", "Message", *(totals.name for totals in tally.totals)]
        yield _table("Where the two policies differ", headings, rows, tally.disputed)
    elif simulation.comparing:
        yield Text("The two policies agree on every message.")


def _label_sections(simulation: Simulation) -> Iterator[RenderableType]:
    accuracy = simulation.accuracy
    if not accuracy.rows:
        return
    rows = []
    for name, fates in accuracy.fates.items():
        score = accuracy.score(name)
        rows.append(
            [
                name,
                f"{score.caught:,} of {score.abusive:,} ({score.catch_rate:.1%})",
                fates[True, Fate.REFERRED],
                fates[True, Fate.PASSED],
                f"{score.false_alarms:,} of {score.harmless:,} ({score.false_alarm_rate:.1%})",
            ]
        )
    headings = ["Policy", "Caught", "Only referred", "Missed", "Wrongly punished"]
    yield _table("Against your labels", headings, rows)
    points = [
        [f"{threshold:.3f}", f"{score.catch_rate:.1%}", f"{score.false_alarm_rate:.1%}"]
        for threshold, score in accuracy.points
    ]
    yield _table("By threshold", ["sure_at", "Caught", "Wrongly punished"], points)
    if simulation.tuning:
        yield Text("\n".join(tuning_result(_catalogue, simulation.tuning)))


def _message(flagged: FlaggedMessage) -> tuple[str, str]:
    return name_of(flagged.entry.author), shorten(flagged.entry.text, _TEXT_LENGTH)


def _reason(flagged: FlaggedMessage) -> str:
    return _catalogue.listing(list(map(_catalogue, flagged.verdict.reasons)))


def _response(flagged: FlaggedMessage, policy: int = 0) -> str:
    return response(_catalogue, flagged.verdicts[policy].decision)


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[object]], total: int = 0
) -> Table:
    """Lay rows out; given their total, only the first few."""
    if total > _MOST_ROWS:
        rows = islice(rows, _MOST_ROWS)
        title += f" ({_MOST_ROWS} of {total:,}; --report shows more)"
    table = Table(
        title=Text(title, "bold"),
        title_justify="left",
        min_width=len(title),
        box=box.SIMPLE_HEAD,
        show_edge=False,
    )
    shown = list(rows)
    for heading, cell in zip(headings, shown[0], strict=True):
        is_number = isinstance(cell, int)
        table.add_column(Text(heading), justify="right" if is_number else "left", overflow="fold")
    for row in shown:
        table.add_row(
            *(Text(f"{cell:,}" if isinstance(cell, int) else printable(str(cell))) for cell in row)
        )
    return table
