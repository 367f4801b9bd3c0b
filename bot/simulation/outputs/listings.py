"""Every decision, as JSON or CSV. Rows wait in a temporary file, since a read can still fail."""

import csv
import io
import shutil
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

import orjson

from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import wall_clock
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.mistakes import mistake_in
from bot.text.posts import name_of
from classifiers.tables.files import MEGABYTE

_IN_MEMORY = 8 * MEGABYTE
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_EXCEL_DIGITS = 15
_CSV_COLUMNS = (
    *("message_id", "chat", "time", "author", "author_name", "target", "text", "actions", "rule"),
    *("categories", "severity", "severity_score", "probability", "terms", "blocked_words"),
    *("patterns", "strike", "strikes", "mute_seconds", "urgent", "while_muted"),
    *("aimed_at", "circumstances", "mistake"),
)
_RESPONSE = ("actions", "rule", "strike", "mute_seconds", "urgent", "while_muted")


def describe(flagged: FlaggedMessage, verdict: Verdict, time_form: str) -> dict[str, Any]:
    entry, decision = flagged.entry, verdict.decision
    return {
        "message_id": entry.id,
        "chat": entry.chat.name,
        "time": entry.moment and wall_clock(entry.moment.wall).strftime(time_form),
        "author": entry.author.id,
        "author_name": name_of(entry.author),
        "target": flagged.target and flagged.target.id,
        **verdict.as_json(entry.text),
        "patterns": decision.patterns,
        "strike": decision.strike,
        "strikes": decision.strikes,
        "mute_seconds": decision.mute_seconds,
        "urgent": decision.urgent,
        "while_muted": decision.while_muted,
        "mistake": mistake_in(flagged),
    }


def _other_response(flagged: FlaggedMessage) -> dict[str, Any]:
    other = describe(flagged, flagged.verdicts[1], time_form="")
    return {key: other[key] for key in _RESPONSE}


class _Spool(SpooledTemporaryFile[bytes]):
    def __init__(self) -> None:
        super().__init__(_IN_MEMORY)

    def add_item(self, item: object) -> None:
        self.write((b"," if self.tell() else b"") + orjson.dumps(item))

    def copy_to(self, out: BinaryIO) -> None:
        self.seek(0)
        shutil.copyfileobj(self, out)


class JsonListing:
    """The object that `--json` prints."""

    def __init__(self, comparing: bool, time_form: str) -> None:
        self._time_form = time_form
        self._lists = {"decisions": _Spool(), "mistakes": _Spool()}
        if comparing:
            self._lists["differences"] = _Spool()

    def add(self, flagged: FlaggedMessage) -> None:
        decision = describe(flagged, flagged.verdict, self._time_form)
        if decision["actions"]:
            self._lists["decisions"].add_item(decision)
        if decision["mistake"]:
            self._lists["mistakes"].add_item(decision)
        if flagged.disputed:
            self._lists["differences"].add_item(decision | {"against": _other_response(flagged)})

    def write(self, summary: dict[str, Any], out: BinaryIO) -> None:
        out.write(orjson.dumps(summary, option=orjson.OPT_NON_STR_KEYS).removesuffix(b"}"))
        for key, spool in self._lists.items():
            out.write(f',"{key}":['.encode())
            spool.copy_to(out)
            out.write(b"]")
        out.write(b"}\n")

    def close(self) -> None:
        for spool in self._lists.values():
            spool.close()


class CsvListing:
    """A table for Excel, which needs the byte-order mark to show Arabic."""

    def __init__(self, comparing: bool, time_form: str) -> None:
        self._time_form = time_form
        self._comparing = comparing
        self._spool = _Spool()
        self._text = io.TextIOWrapper(self._spool, encoding="utf-8-sig", newline="")
        # Quoted throughout, so that where Excel splits on semicolons, none starts a new cell.
        self._writer = csv.writer(self._text, quoting=csv.QUOTE_ALL)
        others = [f"against_{key}" for key in _RESPONSE] if comparing else []
        self._writer.writerow([*_CSV_COLUMNS, *others])

    def add(self, flagged: FlaggedMessage) -> None:
        if flagged.verdict.treatment or flagged.disputed or mistake_in(flagged):
            decision = describe(flagged, flagged.verdict, self._time_form)
            others = _other_response(flagged).values() if self._comparing else ()
            self._writer.writerow(map(_cell, [*map(decision.get, _CSV_COLUMNS), *others]))

    def write(self, out: BinaryIO) -> None:
        self._text.flush()
        self._spool.copy_to(out)

    def close(self) -> None:
        self._text.close()


def _cell(value: object) -> object:
    """Keep Excel from running a text as a formula, or rounding a long id."""
    if isinstance(value, list | tuple):
        value = ", ".join(value)
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula or (value.isdigit() and len(value) > _EXCEL_DIGITS) else value
