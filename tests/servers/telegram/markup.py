"""Telegram's HTML: what it refuses, and what a client then shows."""

import html
import re

from tests.servers.base import ApiError
from tests.servers.world import Content

TAGS = {"a", "b", "blockquote", "code", "del", "em", "i", "ins", "pre", "s", "strike", "strong"}
TAGS |= {"span", "tg-spoiler", "u"}
TAG = re.compile(r"<(/?)([^\s<>]*)([^<>]*)(>?)")
HREF = re.compile(r"""href=["']([^"']*)""")
ENTITY = re.compile(r"&(?:lt|gt|amp|quot|#\d+|#x[\da-fA-F]+);")
USER_LINK = "tg://user?id="
HANDLE = re.compile(r"(?<!\w)@([A-Za-z]\w{3,31})", re.ASCII)
ADDRESS = re.compile(r"\b(?:https?://\S+|[a-z\d-]+\.(?:com|net|org|me|gg)\b\S*)", re.IGNORECASE)


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def render(source, parse_mode, users):
    content = Content()
    if not parse_mode:
        _add_text(content, source, [], users)
        return content
    assert parse_mode.upper() == "HTML", "this server parses only HTML"
    opened, position = [], 0
    for tag in TAG.finditer(source):
        _add_text(content, _unescape(source[position : tag.start()]), opened, users)
        _add_tag(content, tag, opened)
        position = tag.end()
    _add_text(content, _unescape(source[position:]), opened, users)
    if opened:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{opened[-1][0]}"')
    return content


def _unescape(text):
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unparsable(why):
    return ApiError(400, f"Bad Request: can't parse entities: {why}")


def _add_tag(content, tag, opened):
    closing, name, attributes, ended = tag.groups()
    if closing:
        if not opened or opened[-1][0] != name:
            raise _unparsable(f'Unmatched end tag, found "</{name}>"')
        _, start = opened.pop()
        if name in ("span", "tg-spoiler"):
            content.spoilers.append(content.text[start:])
        return
    if name not in TAGS or not ended:
        raise _unparsable(f'Unsupported start tag "{name}"')
    opened.append((name, len(content.text)))
    if href := HREF.search(attributes):
        address = _unescape(href[1])
        if address.startswith(USER_LINK):
            content.pings.add(address.removeprefix(USER_LINK))
        else:
            content.links.append(address)


def _add_text(content, text, opened, users):
    """Append text. Outside code and links, Telegram itself finds @names and addresses in it."""
    content.text += text
    if not any(name in ("a", "code", "pre") for name, _ in opened):
        handles = {handle.lower() for handle in HANDLE.findall(text)}
        if handles:
            content.pings |= {user.id for user in users if user.handle.lower() in handles}
        content.links += ADDRESS.findall(text)
