"""Recognising a chat export by its content, and streaming its entries."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from bot.simulation.exports.archives import open_archived_chat
from bot.simulation.exports.entry import ExportEntry, check_length
from bot.simulation.exports.json_export import is_json_export, json_entries
from bot.simulation.exports.other_formats import refuse_other_file, refuse_other_text
from bot.simulation.exports.table import ChatTable, TableOptions
from bot.simulation.exports.telegram_html import MAX_PAGE_BYTES, PageReader, find_pages
from bot.simulation.exports.whatsapp import WhatsAppChat, is_whatsapp
from classifiers.errors import InputError
from classifiers.tables import open_input, open_text
from classifiers.tables.files import MAX_LINE_LENGTH, check_size
from classifiers.tables.reading import is_zip


class Export:
    """A file or a folder of messages."""

    def __init__(self, path: Path, options: TableOptions) -> None:
        self.files = _files(path)
        self.assumptions: list[str] = []  # what the file left unsaid, for the user to check
        self._options = options
        self._pages = PageReader()
        self._finished = 0
        self._share_of_file: Callable[[], float] = lambda: 0

    @property
    def progress(self) -> float:
        """The share that has been read, from 0 to 1."""
        if self._finished == len(self.files):
            return 1
        return (self._finished + self._share_of_file()) / len(self.files)

    def __iter__(self) -> Iterator[ExportEntry]:
        for path in self.files:
            with open_input(path) as file:
                refuse_other_file(file)
                read = self._read_archive if is_zip(file) else self._read_text
                for entry in read(file, path, path.stat().st_size):
                    check_length(entry.id, len(entry.text))
                    yield entry
            self._finished += 1

    def _read_archive(self, file: BinaryIO, path: Path, size: int) -> Iterator[ExportEntry]:
        with open_archived_chat(file) as chat:
            if chat:
                yield from self._read_text(chat.file, path, chat.size)
                return
        yield from self._read_table(file, size)

    def _read_text(self, file: BinaryIO, path: Path, size: int) -> Iterator[ExportEntry]:
        self._share_of_file = lambda: file.tell() / max(1, size)
        with open_text(file) as text:
            opening = text.read(MAX_LINE_LENGTH).lstrip()
            text.seek(0)
            refuse_other_text(opening)
            if opening.startswith("<"):
                check_size(path, MAX_PAGE_BYTES)
                yield from self._pages.read(text, path.resolve().parent.name)
                return
            if is_whatsapp(opening):
                chat = WhatsAppChat(text, path, self._options.date_order)
                self.assumptions += chat.assumptions
                yield from chat
                return
            if is_json_export(opening):
                yield from json_entries(text)
                return
        yield from self._read_table(file, size)

    def _read_table(self, file: BinaryIO, size: int) -> Iterator[ExportEntry]:
        table = ChatTable(file, size, self._options)
        self._share_of_file = lambda: table.progress
        return iter(table)


def _files(path: Path) -> list[Path]:
    if path.name in ("messages.html", "export_results.html") and path.is_file():
        return find_pages(path.parent) or [path]
    if not path.is_dir():
        return [path]
    if (path / "result.json").exists():
        return [path / "result.json"]
    if pages := find_pages(path):
        return pages
    if len(texts := list(path.glob("_chat.txt")) or list(path.glob("*.txt"))) == 1:
        return texts
    raise InputError(
        f"{path}: no result.json or messages.html here, and no WhatsApp chat; "
        "give the export's own file"
    )
