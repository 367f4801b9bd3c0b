"""Telegram Desktop's default export: `messages.html`, `messages2.html` and so on."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from lxml import etree

from bot.simulation.exports.entry import NOBODY, Chat, ExportEntry, Moment, Skip, person
from bot.simulation.exports.telegram_json import by_handle
from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE
from policies.message import Person

MAX_PAGE_BYTES = 32 * MEGABYTE

Element = Any

_PAGE = re.compile(r"messages(\d*)\.html")
_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
_REPLY = re.compile(r"#go_to_message(-?\d+)")
_DELETED_ACCOUNT = "Deleted Account"


def find_pages(folder: Path) -> list[Path]:
    """List the pages of one chat, or of each chat of a whole account, in order."""
    files = (*folder.glob("*.html"), *folder.glob("chats/*/*.html"))
    numbered = (
        (file.parent, int(page[1] or 1), file)
        for file in files
        if (page := _PAGE.fullmatch(file.name))
    )
    return [file for _, _, file in sorted(numbered)]


class PageReader:
    """Reads pages in turn, since a run of one member's messages can cross from one to the next."""

    def __init__(self) -> None:
        self._sender = NOBODY

    def read(self, text: TextIO, folder: str) -> Iterator[ExportEntry]:
        source = text.read()
        parser = etree.HTMLParser(encoding="utf-8", collect_ids=False)
        root = etree.fromstring(source.encode(), parser)
        blocks = [] if root is None else root.xpath("//div[starts-with(@class, 'message ')]")
        if not blocks:
            raise InputError("no Telegram messages in this page; export the chat again, as JSON")
        if "<html" in source and "</html>" not in source:
            raise InputError(f"line {blocks[-1].sourceline}: cut short; export the chat again")
        title = root.xpath("string(//div[@class='page_header']//div[contains(@class, 'text')])")
        chat = Chat(folder, title.strip())
        for block in blocks:
            message_id = block.get("id", "").removeprefix("message")
            if "service" not in block.get("class"):
                yield self._entry(chat, message_id, block)
            elif not message_id.startswith("-"):  # those only announce a new day
                yield ExportEntry(chat, message_id, skip=Skip.SERVICE)

    def _entry(self, chat: Chat, message_id: str, block: Element) -> ExportEntry:
        entry = ExportEntry(chat, message_id)
        texts = []
        for part in block.iter("div"):
            kinds = part.get("class", "").split()
            if "forwarded" in kinds and "body" in kinds:
                entry.forwarded = True
            elif "text" in kinds or "question" in kinds:
                texts.append(_text(part))
                entry.mention = entry.mention or _first_mention(part)
            elif "answer" in kinds:
                texts.append((part.text or "").strip().removeprefix("- "))
            elif entry.forwarded:
                continue  # the names and dates inside a forward are its first author's
            elif "from_name" in kinds:
                name = (part.text or "").strip()
                self._sender = NOBODY if name == _DELETED_ACCOUNT else person(name, name)
            elif "date" in kinds:
                entry.moment = _moment(part)
            elif "reply_to" in kinds:
                links = (_REPLY.search(link.get("href", "")) for link in part.iter("a"))
                entry.reply_to = next((link[1] for link in links if link), "")
        entry.text = "\n".join(texts)
        entry.author = self._sender
        return entry


def _text(part: Element) -> str:
    """Return a text, and under it the address behind each link that does not show its own."""
    for line_break in part.iter("br"):
        line_break.text = "\n"
    hidden = (
        link.get("href")
        for link in part.iter("a")
        if link.get("href", "").startswith("http")
        and "".join(link.itertext()).removeprefix("@") not in link.get("href")
    )
    return "\n".join(["".join(part.itertext()).strip(), *hidden])


def _moment(part: Element) -> Moment:
    title = part.get("title", "")
    try:
        [(day, month, year, clock, zone)] = _DATE.findall(title)
        return Moment.of(datetime.fromisoformat(f"{year}-{month}-{day}T{clock}{zone}"))
    except ValueError:
        raise InputError(
            f"line {part.sourceline}: {title[:40]!r} is not a date; export the chat again"
        ) from None


def _first_mention(part: Element) -> Person | None:
    for link in part.iter("a"):
        name = link.text or ""
        if "ShowMentionName" in link.get("onclick", ""):
            return person(name, name)
        if name.startswith("@"):
            return by_handle(name)
    return None
