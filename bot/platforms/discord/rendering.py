"""Posts, as Discord messages in which only the bot's own markup counts."""

import io
import re
from collections.abc import Container
from dataclasses import replace

import discord
from discord.http import MultipartParameters, handle_message_parameters

from bot.posts import Bold, Link, Mention, Post, Span, Spoiler, shorten

CONTENT_LENGTH, EMBED_LENGTH, LABEL_LENGTH = 2_000, 4_096, 80
PINGS = 50

# Unlike the library's escape, this also breaks mentions, addresses and invitations.
_MARKUP = re.compile(r"[\\*_~|`<>\[\]#@]|(?<![^\s])-|:(?=[/A-Za-z])|\.(?=[A-Za-z])")


def render(post: Post, webhooks: Container[str], *, ephemeral: bool = False) -> MultipartParameters:
    """A post too long for a message goes in an embed. Nothing there pings, so mentions lead it."""
    spans = [
        span.text if isinstance(span, Mention) and span.user in webhooks else span
        for span in post.text
    ]
    pinged = list(dict.fromkeys(span.user for span in spans if isinstance(span, Mention)))[:PINGS]
    content, embed = _fitted(spans), None
    if len(content) > CONTENT_LENGTH:
        content, embed = (
            " ".join(f"<@{user}>" for user in pinged),
            discord.Embed(description=content),
        )
    # The view only lays the buttons out. A press is known by its custom id, even after a restart.
    view = discord.ui.View()
    for row, buttons in enumerate(post.buttons):
        for button in buttons:
            label = shorten(button.label, LABEL_LENGTH)
            view.add_item(discord.ui.Button(label=label, custom_id=button.data, row=row))
    return handle_message_parameters(
        content,
        embed=embed,
        view=view,
        files=[discord.File(io.BytesIO(post.file.content), post.file.name)] if post.file else [],
        flags=discord.MessageFlags(ephemeral=True) if ephemeral else discord.utils.MISSING,
        allowed_mentions=discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(user) for user in pinged]
        ),
    )


def _fitted(spans: list[Span]) -> str:
    """Escaping can double a text, so cut the longest span, or else the last, until all fits."""
    parts = [_markdown(span) for span in spans]
    while sum(map(len, parts)) > EMBED_LENGTH:
        index = max(range(len(spans)), key=lambda n: len(_words(spans[n])))
        span, words = spans[index], _words(spans[index])
        if len(words) > LABEL_LENGTH:
            words = shorten(words, len(words) * 9 // 10)
            spans[index] = words if isinstance(span, str) else replace(span, text=words)
            parts[index] = _markdown(spans[index])
        else:
            del spans[-1], parts[-1]
    return "".join(parts)


def _words(span: Span) -> str:
    return span if isinstance(span, str) else span.text


def _markdown(span: Span) -> str:
    text = _MARKUP.sub(r"\\\g<0>", _words(span))
    match span:
        case Mention():
            return f"<@{span.user}>"
        case Link():
            return f"[{text}](<{span.url}>)"
        case Bold() if text:
            return f"**{text}**"
        case Spoiler() if text:
            return f"||{text}||"
    return text
