"""Finding a WhatsApp chat in its zip file, among the photos and documents that were sent in it."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, cast

from bot.simulation.exports.whatsapp import is_whatsapp
from classifiers.errors import InputError
from classifiers.tables.files import DAMAGED_ZIP, MEGABYTE

MAX_CHAT_BYTES = 512 * MEGABYTE

_OPENING_BYTES = 4096


class ArchivedChat(NamedTuple):
    """A chat's text, which is unzipped as it is read."""

    file: BinaryIO
    size: int


@contextmanager
def open_archived_chat(file: BinaryIO) -> Iterator[ArchivedChat | None]:
    """Open the chat in a zip file. Give None for an Excel workbook, which is a zip file too."""
    try:
        with zipfile.ZipFile(file) as archive:
            if any(name.startswith("xl/") for name in archive.namelist()):
                yield None
                return
            member = _find_chat(archive)
            with archive.open(member) as chat:
                yield ArchivedChat(cast(BinaryIO, chat), member.file_size)
    except DAMAGED_ZIP:
        raise InputError(
            "not a readable zip file or xlsx workbook; unzip it, or save it again"
        ) from None


def _find_chat(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    texts = [each for each in archive.infolist() if each.filename.lower().endswith(".txt")]
    # A member may have sent another chat's export, so the name that iOS gives comes first.
    texts.sort(key=lambda each: (not each.filename.endswith("_chat.txt"), -each.file_size))
    for member in texts:
        with archive.open(member) as text:
            opening = text.read(_OPENING_BYTES).decode("utf-8-sig", errors="replace")
        if is_whatsapp(opening):
            if member.file_size > MAX_CHAT_BYTES:
                limit = MAX_CHAT_BYTES // MEGABYTE
                raise InputError(f"its chat unzips to over the limit of {limit} MB; unzip it")
            return member
    raise InputError(
        "a zip file with no WhatsApp chat or Excel workbook in it; "
        "unzip it and give the export's own file, or save a document's table as xlsx or CSV"
    )
