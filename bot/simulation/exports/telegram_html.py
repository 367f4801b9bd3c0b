"""Telegram Desktop's default export: `messages.html`, `messages2.html` and so on."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import datetime
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, TextIO

from lxml import etree

from bot.simulation.exports.entry import Chat, ExportEntry, Moment, Skip, person, plain_name
from bot.simulation.exports.telegram_commands import is_unjudged_command
from classifiers.errors import InputError
from classifiers.tables.files import MEGABYTE
from policies.message import NOBODY, MemberMention, Passage, Person

MAX_PAGE_BYTES = 32 * MEGABYTE

Element = Any

# `/descendant::` is quicker than `//`, which would first list every node of the page.
_BLOCKS = "/descendant::div[starts-with(@class, 'message ')]"
_TITLE = "string(/descendant::div[@class='page_header'][1]//div[contains(@class, 'text')])"
_PAGE = re.compile(r"messages(\d*)\.html")
_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
_REPLY = re.compile(r"#go_to_message(-?\d+)")
_HANDLE = re.compile(r"@\w+", re.ASCII)
_VIA_BOT = re.compile(r" via @\w+$", re.ASCII)
_LONGEST_NAME = 129  # Telegram's limit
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
        self._senders: defaultdict[Chat, set[str]] = defaultdict(set)
        self._name_starts: defaultdict[Chat, set[str]] = defaultdict(set)

    def read(self, text: TextIO, folder: str) -> Iterator[ExportEntry]:
        source = text.read()
        parser = etree.HTMLParser(encoding="utf-8", collect_ids=False)
        root = etree.fromstring(source.encode(), parser)
        blocks = [] if root is None else root.xpath(_BLOCKS)
        if not blocks:
            raise InputError(
                "no Telegram messages in this page, and no other HTML is read; "
                "export the chat as JSON from Telegram or Discord, or as text from WhatsApp"
            )
        if "<html" in source and "</html>" not in source:
            raise InputError(f"line {blocks[-1].sourceline}: cut short; export the chat again")
        for earlier, block in pairwise(blocks):
            if earlier in block.iterancestors():
                line = block.sourceline
                raise InputError(f"line {line}: a message inside another; export the chat again")
        chat = Chat(folder, plain_name(root.xpath(_TITLE)))
        entries = list(self._entries(chat, blocks))
        senders = {entry.author.id for entry in entries if entry.author.id}
        self._senders[chat] |= senders
        names = self._name_starts[chat]
        names.update(start for sender in senders for start in _starts_of(sender))
        # An anonymous admin signs as the group. But a private chat is named after one of its two.
        is_group = len(self._senders[chat]) > 2
        for entry in entries:
            entry.mentions = tuple(_checked(each, names) for each in entry.mentions or ())
            is_admins = is_group and chat.name and entry.author.name == chat.name
            yield ExportEntry(chat, entry.id, skip=Skip.ADMIN) if is_admins else entry

    def _entries(self, chat: Chat, blocks: list[Element]) -> Iterator[ExportEntry]:
        for block in blocks:
            message_id = block.get("id", "").removeprefix("message")
            if "service" not in block.get("class"):
                yield self._entry(chat, message_id, block)
            elif not message_id.startswith("-"):  # those only announce a new day
                yield ExportEntry(chat, message_id, skip=Skip.SERVICE)

    def _entry(self, chat: Chat, message_id: str, block: Element) -> ExportEntry:
        entry = ExportEntry(chat, message_id, self._sender, mentions=())
        for part in block.iter("div"):
            _read_part(entry, part)
        self._sender = entry.author
        if is_unjudged_command(entry.text) and not entry.forwarded:
            entry.skip = Skip.SERVICE
        return entry


def _starts_of(name: str) -> Iterator[str]:
    return accumulate(name[:_LONGEST_NAME].casefold().split(), "{} {}".format)


def _checked(mention: MemberMention, names: Container[str]) -> MemberMention:
    """Leave a mention's words to be judged, unless they are a sender's name or the start of one.

    Any words can be linked to a member, and the page does not say to whom.
    """
    member, start = mention.member, mention.passage.start
    if member is None or member.handle or member.id.casefold() in names:
        return mention
    return MemberMention(Passage(start, start), member)


def _read_part(entry: ExportEntry, part: Element) -> None:
    kinds = part.get("class", "").split()
    if "forwarded" in kinds and "body" in kinds:
        entry.forwarded = True
    elif "text" in kinds or "question" in kinds:
        _add_text(entry, part)
    elif "answer" in kinds:
        _add_line(entry, (part.text or "").strip().removeprefix("- "))
    elif entry.forwarded:
        return  # the names and dates inside a forward are its first author's
    elif "from_name" in kinds:
        name = _VIA_BOT.sub("", plain_name(part.text or ""))
        entry.author = NOBODY if name == _DELETED_ACCOUNT else person(name, name)
    elif "date" in kinds:
        entry.moment = _moment(part)
    elif "reply_to" in kinds:
        links = (_REPLY.search(link.get("href", "")) for link in part.iter("a"))
        entry.reply_to = next((link[1] for link in links if link), "")


def _add_line(entry: ExportEntry, line: str) -> None:
    entry.text += f"\n{line}" if entry.text else line


def _add_text(entry: ExportEntry, part: Element) -> None:
    """Add a text, and under it the address behind each link that does not show its own."""
    if len(part) == 0:  # no formatting, as in most messages
        _add_line(entry, (part.text or "").strip())
        return
    text, marked = _flattened(part)
    indent = len(text) - len(text.lstrip())
    _add_line(entry, text.strip())
    shift = len(entry.text) - len(text.strip()) - indent
    mentions = list(entry.mentions or ())
    for element, (start, end) in marked:
        shown, address = text[start:end], element.get("href", "")
        passage = Passage(max(start, indent) + shift, end + shift)
        if element.tag == "blockquote":
            entry.quotes += (passage,)
        elif "ShowMentionName" in element.get("onclick", ""):
            mentions.append(MemberMention(passage, person(plain_name(shown), shown)))
        elif address.startswith("http") and shown.removeprefix("@") not in address:
            _add_line(entry, address)
        elif _HANDLE.fullmatch(shown):
            mentions.append(MemberMention(passage, Person.by_handle(shown)))
    entry.mentions = tuple(mentions)


def _flattened(part: Element) -> tuple[str, list[tuple[Element, Passage]]]:
    """Return an element's text, and where each of its links and quotes is in that."""
    text, starts, marked = "", [], []
    for event, element in etree.iterwalk(part, events=("start", "end")):
        if event == "start":
            starts.append(len(text))
            text += "\n" if element.tag == "br" else element.text or ""
            continue
        passage = Passage(starts.pop(), len(text))
        if element.tag in ("a", "blockquote"):
            marked.append((element, passage))
        if element is not part:
            text += element.tail or ""
    return text, marked


def _moment(part: Element) -> Moment:
    title = part.get("title", "")
    try:
        [(day, month, year, clock, zone)] = _DATE.findall(title)
        return Moment.of(datetime.fromisoformat(f"{year}-{month}-{day}T{clock}{zone}"))
    except ValueError:
        raise InputError(
            f"line {part.sourceline}: {title[:40]!r} is not a date; export the chat again"
        ) from None
