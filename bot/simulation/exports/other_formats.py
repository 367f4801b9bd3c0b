"""Formats that are not read. Each is named, with what to export instead."""

import re
from typing import BinaryIO

from classifiers.errors import InputError

_EXPORT_DISCORD = "export the channel with DiscordChatExporter as JSON"
_EXPORT_CHAT = "export the chat from Telegram, Discord or WhatsApp"
_UNPACK = "unpack it and give the export's own file"
_MAKE_TABLE = "put its messages in a CSV with text, author and time columns"
_OPENING_LENGTH = 100_000  # DiscordChatExporter's pages start with a long style sheet

_SIGNATURES = {
    b"%PDF-": f"a PDF; {_EXPORT_CHAT}",
    b"{\\rtf": "a rich text document; save it as plain text",
    b"\x89PNG": f"a picture; {_EXPORT_CHAT}",
    b"\xff\xd8\xff": f"a picture; {_EXPORT_CHAT}",
    b"SQLite format 3": f"a database; {_EXPORT_CHAT}",
    b"Rar!\x1a": f"a RAR archive; {_UNPACK}",
    b"7z\xbc\xaf": f"a 7z archive; {_UNPACK}",
    b"\x1f\x8b": f"a gzip archive; {_UNPACK}",
}
_OPENINGS = {
    r'(?=<).*?(?:<div class="?(?:chatlog|preamble)|\.chatlog\s*\{)': (
        f"Discord's HTML export; {_EXPORT_DISCORD}"
    ),
    r"={20,}\s+Guild:": f"Discord's TXT export; {_EXPORT_DISCORD}",
    r'\[\s*\{\s*"ID":[^{}]{0,100}"Timestamp":[^{}]{0,100}"Contents":|ID,Timestamp,Contents,': (
        f"Discord's data package, which holds only your own messages; {_EXPORT_DISCORD}"
    ),
    r'\{\s*"participants":\s*\[': f"a Messenger or Instagram export; {_MAKE_TABLE}",
    r"```": "a Markdown code block; remove the ``` lines around the data",
    r'(?://|#)[^\n]*+\s*+\{\s*+"': "JSON with a comment above it; remove the comment",
}


def refuse_other_file(file: BinaryIO) -> None:
    start = file.read(max(map(len, _SIGNATURES)))
    for signature, advice in _SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"cannot read {advice}")


def refuse_other_text(opening: str) -> None:
    for pattern, advice in _OPENINGS.items():
        if re.match(pattern, opening[:_OPENING_LENGTH], re.DOTALL):
            raise InputError(f"cannot read {advice}")
