"""The command that replays an exported chat."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from bot.cli.checking import ModelFolder, PolicySource


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def simulate(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A Telegram, Discord or WhatsApp export, or a table."),
    ],
    policy: PolicySource = "balanced",
    against: Annotated[str | None, _option("P", "A second policy to compare with.")] = None,
    admin: Annotated[list[str] | None, _option("NAME", "An admin's name or id; repeat it.")] = None,
    chat: Annotated[str | None, _option("NAME", "Replay only this chat of several.")] = None,
    report: Annotated[Path | None, _option("OUT.html", "Write a report to open offline.")] = None,
    language: Annotated[Literal["ar", "en"], _option("ar|en", "The report's language.")] = "ar",
    csv: Annotated[Path | None, _option("OUT.csv", "Write every decision, for Excel.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not the summary.")] = False,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", "--anonymize", help="Leave out names and text, to share.")
    ] = False,
    tune: Annotated[Path | None, _option("OUT.toml", "Write a policy tuned on the labels.")] = None,
    budget: Annotated[str, _option("SHARE", "Harmless rows that --tune may punish.")] = "1%",
    text_column: Annotated[str | None, _option("NAME", "The column of messages.")] = None,
    author_column: Annotated[str | None, _option("NAME", "The column of senders.")] = None,
    time_column: Annotated[str | None, _option("NAME", "The column of times.")] = None,
    label_column: Annotated[str | None, _option("NAME", "The column of labels.")] = None,
    label: Annotated[list[str] | None, _option("LABEL=1|0", "Whether a label is abuse.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, _option("dmy|mdy", "How to read 01/02/2026.")
    ] = None,
    model: ModelFolder = None,
) -> None:
    """Replay an exported chat, and show what the bot would have done."""
    from bot.simulation.command import Outputs, run_simulation
    from bot.simulation.exports import Export
    from bot.simulation.exports.table import TableOptions
    from bot.simulation.replay.entry_filter import EntryFilter
    from bot.simulation.results.tuning import parse_budget
    from classifiers.tables import parse_label_map

    labels = parse_label_map(label or ())
    options = TableOptions(
        text_column, label_column, author_column, time_column, labels, date_order
    )
    run_simulation(
        Export(file, options),
        EntryFilter(admin or (), chat),
        [policy] if against is None else [policy, against],
        model,
        Outputs(as_json, report, csv, tune, parse_budget(budget), language, anonymise),
    )
