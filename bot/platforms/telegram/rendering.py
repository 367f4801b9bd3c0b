"""Posts in Telegram's HTML."""

import re
from html import escape

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import MessageLimit

from bot.text.posts import (
    Bold,
    Button,
    Link,
    Mention,
    Post,
    Span,
    Spoiler,
    fitted,
    rows_of,
    words_of,
)

# Telegram turns handles, addresses and commands in plain text into pings and links.
_ACTIVE = re.compile(r"[@/.](?=\w)|:(?=/)")
_INSERTED = re.compile("(?<=\u2068)[^\u2069]*")
_OWN_COMMAND = re.compile(r"/[a-z]+(?: \d+)?|[^@/.]*\d\.\d[^@/.]*")
_PHONE_WIDTH = 40  # characters


def html(post: Post) -> str:
    return "".join(map(_span, fitted(post.text, _size, MessageLimit.MAX_TEXT_LENGTH)))


def keyboard(post: Post, bot_handle: str) -> InlineKeyboardMarkup | None:
    wrapped = (part for row in post.buttons for part in _wrapped(row))
    rows = [[_button(button, bot_handle) for button in row] for row in wrapped]
    return InlineKeyboardMarkup(rows) if rows else None


def _wrapped(row: tuple[Button, ...]) -> tuple[tuple[Button, ...], ...]:
    """Telegram gives a row's buttons equal widths, and cuts the labels that overflow."""
    longest = max(len(button.label) for button in row)
    return rows_of(row, max(2, _PHONE_WIDTH // longest))


def _size(span: Span) -> int:
    """Telegram counts UTF-16 units, and leaves the markup out."""
    return len(_disarm(words_of(span)).encode("utf-16-le", "replace")) // 2


def _span(span: Span) -> str:
    match span:
        case Bold(text):
            return f"<b>{_inert(text)}</b>"
        case Spoiler(text):
            return f"<tg-spoiler>{_inert(text)}</tg-spoiler>"
        case Link(text, url):
            return f'<a href="{escape(url)}">{escape(text)}</a>'
        case Mention(text, user) if user.isdecimal():
            return f'<a href="tg://user?id={user}">{_inert(text)}</a>'
        case Mention(text):
            return _inert(text)
        case _:
            return _INSERTED.sub(_value, escape(span, quote=False))


def _value(inserted: re.Match[str]) -> str:
    value = inserted[0]
    return value if _OWN_COMMAND.fullmatch(value) else _disarm(value)


def _inert(text: str) -> str:
    return _disarm(escape(text, quote=False))


def _disarm(text: str) -> str:
    return _ACTIVE.sub("\\g<0>\u2060", text)


def _button(button: Button, bot_handle: str) -> InlineKeyboardButton:
    if button.in_private:
        url = f"https://t.me/{bot_handle}?start={button.data.replace(' ', '-')}"
        return InlineKeyboardButton(button.label, url=url)
    return InlineKeyboardButton(button.label, callback_data=button.data)
