"""Recognising a chat export by its content, and streaming its entries."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

import orjson

from bot.simulation.exports.discord_json import discord_chat, discord_entry
from bot.simulation.exports.entry import Chat, ExportEntry
from bot.simulation.exports.json_stream import Json, MessageStream
from bot.simulation.exports.table import TableOptions, table_entries
from bot.simulation.exports.telegram_html import MAX_PAGE_BYTES, PageReader, find_pages
from bot.simulation.exports.telegram_json import telegram_chat, telegram_entry
from classifiers.errors import InputError
from classifiers.tables import open_input, open_text
from classifiers.tables.files import MAX_LINE_LENGTH, check_size
from classifiers.tables.reading import is_workbook


class Export:
    """A file or a folder of messages, which can be read more than once."""

    def __init__(self, path: Path, options: TableOptions) -> None:
        self.files = _files(path)
        self._options = options
        self._open: BinaryIO | None = None
        self._finished = 0

    @property
    def progress(self) -> float:
        """The share that has been read, from 0 to 1."""
        file = self._open
        if file is None or file.closed:
            return self._finished / len(self.files)
        within = file.tell() / max(1, self.files[self._finished].stat().st_size)
        return (self._finished + within) / len(self.files)

    def __iter__(self) -> Iterator[ExportEntry]:
        pages = PageReader()
        self._finished = 0
        for path in self.files:
            with open_input(path) as self._open:
                yield from self._entries(self._open, path, pages)
            self._finished += 1

    def _entries(self, file: BinaryIO, path: Path, pages: PageReader) -> Iterator[ExportEntry]:
        if not is_workbook(file):
            with open_text(file) as text:
                opening = text.read(MAX_LINE_LENGTH).lstrip()
                text.seek(0)
                if opening.startswith("<"):
                    check_size(path, MAX_PAGE_BYTES)
                    yield from pages.read(text, path.resolve().parent.name)
                    return
                if _is_json_export(opening):
                    yield from _json_entries(text)
                    return
        yield from table_entries(file, self._options)


def _files(path: Path) -> list[Path]:
    if path.name == "messages.html" and path.is_file():
        return find_pages(path.parent)
    if not path.is_dir():
        return [path]
    if (path / "result.json").exists():
        return [path / "result.json"]
    if pages := find_pages(path):
        return pages
    raise InputError(f"{path}: no result.json or messages.html here; give the export's own file")


def _is_json_export(opening: str) -> bool:
    """Tell one large JSON value from JSON Lines, whose first line is a whole object."""
    if not opening.startswith("{"):
        return opening.startswith("[") and opening[1:].lstrip().startswith(("{", "[", "]"))
    try:
        first = orjson.loads(opening.partition("\n")[0].partition("\r")[0])
    except orjson.JSONDecodeError:
        return True
    return any(isinstance(first.get(key), list | dict) for key in ("messages", "chats"))


def _json_entries(text: TextIO) -> Iterator[ExportEntry]:
    stream = MessageStream(text)
    current: Json | None = None
    chat, read = Chat(""), telegram_entry
    for number, (fields, message) in enumerate(stream, 1):
        try:
            if fields is not current:
                current = fields
                is_discord = "timestamp" in message
                chat = discord_chat(fields) if is_discord else telegram_chat(fields)
                read = discord_entry if is_discord else telegram_entry
            if not message.keys() & {"type", "text", "content"}:
                raise KeyError("text")
            entry = read(chat, message)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:100]
            raise InputError(
                f"{stream.place}: not as Telegram or Discord exports it ({cause}); "
                "export the chat again"
            ) from None
        entry.id = entry.id or str(number)
        yield entry
