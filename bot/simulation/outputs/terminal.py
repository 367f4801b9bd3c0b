"""A replay's summary, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import wall_clock
from bot.simulation.outputs.wording import caveats, in_context, reason, response, tuning_result
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.accuracy import Fate
from bot.simulation.results.harm import Victim
from bot.simulation.results.mistakes import mistake_in
from bot.simulation.results.tally import MEMBER_FIGURES
from bot.simulation.simulation import Simulation
from bot.text.catalogues import load_catalogue
from bot.text.posts import name_of, shorten
from bot.text.printable import printable

_MOST_ROWS = 12
_TEXT_LENGTH = 80
_IMPORTING = "send its file to the bot with /policy import"

# Few terminals lay out right-to-left text, so the frame is English whatever the report's language.
_catalogue = load_catalogue("en")


def print_summary(simulation: Simulation) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(_heading(simulation), style="bold")
    for note in caveats(_catalogue, simulation):
        console.print(note)
    if simulation.entry_filter.alone == simulation.entry_filter.messages > 0:
        console.print("If the file has them, name them with --author-column and --time-column.")
    parts = (_total_sections, _decision_sections, _label_sections)
    for section in chain.from_iterable(part(simulation) for part in parts):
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


def _total_sections(simulation: Simulation) -> Iterator[RenderableType]:
    tally = simulation.tally
    yield _table(
        "What the bot would have done",
        ["", *(totals.name for totals in tally.totals)],
        [
            [_catalogue(f"report.figure.{key}"), *(totals.figures[key] for totals in tally.totals)]
            for key in tally.totals[0].figures
        ],
    )
    if victims := simulation.harm.most_targeted():
        rows = ([name_of(each.person), each.messages, _abuse_of(each)] for each in victims)
        yield _table("Who was targeted", ["Member", "Messages", "With"], rows, len(victims))
    if records := tally.worst_records():
        rows = (
            [
                name_of(record.person),
                *(record.totals.figures[key] for key in MEMBER_FIGURES),
                _catalogue.listing(list(map(_catalogue, record.main_reasons))),
            ]
            for record in records
        )
        headings = ["Member", "Deleted", "Warned", "Strikes", "Muted", "Mostly for"]
        yield _table("Who would have been sanctioned", headings, rows, len(records))
    if incidents := simulation.incidents.largest():
        time_form = "%Y-%m-%d" if simulation.anonymised else "%Y-%m-%d %H:%M"
        rows = (
            [
                wall_clock(incident.start.wall).strftime(time_form),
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


def _decision_sections(simulation: Simulation) -> Iterator[RenderableType]:
    excerpt, candidates = simulation.excerpt, simulation.candidates
    if listed := excerpt.sample(_MOST_ROWS):
        rows = (
            [*_message(each), _why(each, each.verdict), _response(each.verdict)] for each in listed
        )
        yield _table("Decisions", ["Member", "Message", "Why", "Response"], rows, excerpt.total)
    if disputed := excerpt.sample(_MOST_ROWS, lambda each: each.disputed):
        rows = ([*_message(each), *_rulings(each)] for each in disputed)
        headings = ["Member", "Message", *(each.name for each in candidates)]
        yield _table("Where the two policies differ", headings, rows, simulation.tally.disputed)
        for each in candidates:
            how = f"send /policy set {each.preset}" if each.preset else _IMPORTING
            yield Text(f"To apply {printable(each.name)}, {how}")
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
        yield Text(f"To apply the tuned policy, {_IMPORTING}")
    if wrong := simulation.excerpt.sample(_MOST_ROWS, mistake_in):
        mistakes = (
            [*_message(each), _catalogue(f"report.mistake.{mistake_in(each)}")] for each in wrong
        )
        total = simulation.tally.mistakes.total()
        yield _table("Rows that it got wrong", ["Member", "Message", "Mistake"], mistakes, total)


def _message(flagged: FlaggedMessage) -> tuple[str, str]:
    return name_of(flagged.entry.author), shorten(flagged.entry.text, _TEXT_LENGTH)


def _abuse_of(victim: Victim) -> str:
    kinds = [("rule.doxxing", victim.doxxing)]
    kinds += [(f"category.{category}", count) for category, count in victim.gravest_first]
    return _catalogue.listing([f"{_catalogue(key)} ×{count:,}" for key, count in kinds if count])


def _response(verdict: Verdict) -> str:
    return response(_catalogue, verdict.decision)


def _why(flagged: FlaggedMessage, verdict: Verdict) -> str:
    parts = reason(_catalogue, verdict), in_context(_catalogue, flagged, verdict)
    return "; ".join(filter(None, parts))


def _rulings(flagged: FlaggedMessage) -> list[str]:
    return [f"{_response(each)} ({_why(flagged, each)})" for each in flagged.verdicts]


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
    # A column with nothing in it, such as the messages once they are anonymised, is left out.
    columns = [
        (heading, cells)
        for heading, *cells in zip(headings, *rows, strict=True)
        if any(cell != "" for cell in cells)
    ]
    for heading, cells in columns:
        is_number = isinstance(cells[0], int)
        table.add_column(Text(heading), justify="right" if is_number else "left", overflow="fold")
    for row in zip(*(cells for _, cells in columns), strict=True):
        table.add_row(
            *(Text(f"{cell:,}" if isinstance(cell, int) else printable(str(cell))) for cell in row)
        )
    return table
