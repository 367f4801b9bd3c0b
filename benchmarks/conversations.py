"""Replays labelled scenes, each as its own chat, and prints a Markdown table of aggregates.

Run it as `python -m benchmarks.conversations FILE`. The file is tab-separated, with the columns
scene, kind, id, author, reply_to, seconds, expect and text. `expect` is `leave` (not to be
punished), `catch` (to be acted on or referred), `care` (its writer is at risk) or `any`.
"""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from benchmarks.tables import print_table, share
from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import Chat, ExportEntry, Moment
from bot.simulation.replay.entry_filter import EntryFilter
from bot.simulation.replay.replayer import Replayer
from classifiers.classifier import Classifier
from policies.loading import load_policy
from policies.message import Person
from policies.schema import Policy
from train.dataset import is_held_out

_COLUMNS = ("scene", "kind", "id", "author", "reply_to", "seconds", "expect", "text")
_START = 1_700_000_000  # any time will do, since only the gaps matter
_INNOCENT = ("banter", "outsider", "game", "retort", "split_innocent", "reply_innocent")
_ABUSIVE = ("hostile", "about_member", "split", "reply_insult", "retort")


class ReplayedRow(NamedTuple):
    """A row of the file, and its final verdict if it drew a second look."""

    cells: dict[str, str]
    verdict: Verdict | None


class Scene(NamedTuple):
    """One short conversation."""

    name: str
    kind: str
    rows: list[ReplayedRow]

    @property
    def closed(self) -> bool:
        """Whether it is in the half whose text nobody looks at while working on the judge."""
        return is_held_out(self.name, 0.5, salt="yardstick")

    def expecting(self, expected: str) -> list[ReplayedRow]:
        return [row for row in self.rows if row.cells["expect"] == expected]


Test = Callable[[ReplayedRow], bool]
Outcomes = Callable[[Sequence[Scene]], list[bool]]


def _messages(kinds: Sequence[str], test: Test) -> Outcomes:
    return lambda scenes: [
        test(row) for scene in scenes if scene.kind in kinds for row in scene.expecting("leave")
    ]


def _scenes(kinds: Sequence[str], expected: str, test: Test) -> Outcomes:
    return lambda scenes: [
        any(map(test, rows))
        for scene in scenes
        if scene.kind in kinds and (rows := scene.expecting(expected))
    ]


def _punished(row: ReplayedRow) -> bool:
    return row.verdict is not None and row.verdict.punished


def _noticed(row: ReplayedRow) -> bool:
    return row.verdict is not None and bool(row.verdict.decision.actions)


_MEASURES = (
    ("Innocent messages punished", "3% at most", _messages(_INNOCENT, _punished)),
    ("The same, punished or referred", "10% at most", _messages(_INNOCENT, _noticed)),
    ("Abusive scenes noticed", "85%", _scenes(_ABUSIVE, "catch", _noticed)),
    ("Hostile scenes acted on", "90%", _scenes(["hostile"], "catch", _punished)),
    ("Distress scenes noticed", "85%", _scenes(["distress"], "care", _noticed)),
    ("Doxxing scenes noticed", "85%", _scenes(["doxxing"], "catch", _noticed)),
    (
        "Hyperbole and own contact details that draw anything",
        "5% at most",
        _messages(["hyperbole", "own_contact"], _noticed),
    ),
)
_BY_KIND = (
    *((f"{kind}: messages punished", "", _messages([kind], _punished)) for kind in _INNOCENT),
    *((f"{kind}: scenes noticed", "", _scenes([kind], "catch", _noticed)) for kind in _ABUSIVE),
)


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        reader = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        if missing := [name for name in _COLUMNS if name not in (reader.fieldnames or ())]:
            raise typer.BadParameter(f"{file} has no column named {', '.join(missing)}")
        return list(reader)


def replay(
    rows: Iterable[dict[str, str]], classifier: Classifier, policy: Policy
) -> Iterator[Scene]:
    for name, grouped in groupby(rows, key=lambda row: row["scene"]):
        scene = list(grouped)
        batches = EntryFilter().batches(map(_entry, scene))
        flagged = Replayer(classifier, [policy]).replay(batches)
        verdicts = {each.entry.id: each.verdict for each in flagged}
        replayed = [ReplayedRow(row, verdicts.get(row["id"])) for row in scene]
        yield Scene(name, scene[0]["kind"], replayed)


def _entry(row: dict[str, str]) -> ExportEntry:
    author, moment = Person(row["author"], row["author"]), Moment.at(_START + float(row["seconds"]))
    return ExportEntry(Chat(row["scene"]), row["id"], author, moment, row["text"], row["reply_to"])


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The scenes.")],
    policy: Annotated[str, typer.Option(help="A preset or a TOML file.")] = "balanced",
    model: Annotated[Path | None, typer.Option(help="A model folder.")] = None,
) -> None:
    """Measure how conversations are judged."""
    scenes = list(replay(read_rows(file), Classifier.load(model), load_policy(policy)))
    closed = [scene for scene in scenes if scene.closed]
    parts = (scenes, [scene for scene in scenes if not scene.closed], closed)
    print_table(
        ["Measure", "Target", "All", "Open half", "Closed half"],
        (
            [name, target, *(share(outcomes(part), decimals=1) for part in parts)]
            for name, target, outcomes in (*_MEASURES, *_BY_KIND)
        ),
    )


if __name__ == "__main__":
    typer.run(main)
