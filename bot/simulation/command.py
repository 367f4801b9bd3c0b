"""`rifq simulate`: run a simulation, and deliver it in the forms asked for."""

import io
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.config import Language
from bot.simulation.exports import Export
from bot.simulation.exports.entry import file_name
from bot.simulation.outputs.files import check_outputs, open_output
from bot.simulation.outputs.listings import CsvListing, JsonListing
from bot.simulation.outputs.progress import showing_progress
from bot.simulation.outputs.report import render_report
from bot.simulation.outputs.terminal import print_summary
from bot.simulation.replay.entry_filter import EntryFilter
from bot.simulation.results.anonymiser import Anonymiser
from bot.simulation.results.tuning import tune
from bot.simulation.simulation import Candidate, ResultSink, Simulation
from bot.text.catalogues import load_catalogue
from classifiers.classifier import Classifier
from classifiers.errors import InputError


@dataclass(frozen=True)
class Outputs:
    """What the user wants back."""

    as_json: bool
    report: Path | None
    csv: Path | None
    tuned_policy: Path | None
    budget: float
    language: Language
    anonymise: bool

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.report, self.csv, self.tuned_policy) if path]


def run_simulation(
    export: Export,
    entry_filter: EntryFilter,
    policies: Sequence[str],
    model: Path | None,
    outputs: Outputs,
) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would pipe it in a code page
    check_outputs(outputs.files, [*export.files, *map(Path, policies)])
    candidates = Candidate.load(policies)
    comparing = len(candidates) > 1
    catalogue = load_catalogue(outputs.language)
    time_form = "%Y-%m-%d" if outputs.anonymise else "%Y-%m-%d %H:%M:%S"
    with (
        closing(JsonListing(comparing, time_form)) as as_json,
        closing(CsvListing(comparing, time_form)) as as_csv,
    ):
        with showing_progress() as show_progress:
            anonymiser = Anonymiser(catalogue) if outputs.anonymise else None
            simulation = Simulation(Classifier.load(model), candidates, entry_filter, anonymiser)
            listings: list[ResultSink] = [as_json] if outputs.as_json else []
            listings += [as_csv] if outputs.csv else []
            simulation.run(export, listings, show_progress)
        _check_names(entry_filter)
        for assumption in export.assumptions:
            print(f"rifq: {assumption}", file=sys.stderr)
        if outputs.tuned_policy:
            simulation.tuning = tune(simulation.accuracy, outputs.budget)
            with open_output(outputs.tuned_policy) as file:
                file.write(simulation.tuned_policy.encode())
        if outputs.csv:
            with open_output(outputs.csv) as file:
                as_csv.write(file)
        if outputs.report:
            page = render_report(simulation, catalogue)
            with open_output(outputs.report) as file:
                file.write(page.encode())
        if outputs.as_json:
            as_json.write(simulation.summary(), sys.stdout.buffer)
        else:
            print_summary(simulation)
    for path in outputs.files:
        print(f"Wrote {file_name(str(path))}", file=sys.stderr if outputs.as_json else sys.stdout)


def _check_names(entry_filter: EntryFilter) -> None:
    if entry_filter.other_chats and not entry_filter.resolvers:
        known = ", ".join(repr(chat.name or chat.id) for chat in list(entry_filter.other_chats)[:8])
        raise InputError(f"--chat names no chat in this export; it has {known}")
    for name in entry_filter.unknown_admins:
        print(f"rifq: --admin {name!r} matches nobody who wrote in this chat", file=sys.stderr)
