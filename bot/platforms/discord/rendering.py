"""Posts, as Discord messages in which only the bot's own markup counts."""

import io
import re
from collections.abc import Container
from dataclasses import replace

import discord

from bot.platforms.discord.internals import OutgoingMessage, build_message
from bot.text.posts import Bold, Link, Mention, Post, Span, Spoiler, fitted, shorten, words_of

CONTENT_LENGTH, EMBED_LENGTH, LABEL_LENGTH = 2_000, 4_096, 80
PINGS = 50

# Unlike the library's escape, this also breaks mentions, addresses and invitations.
_MARKUP = re.compile(r"[\\*_~|`<>\[\]#@]|(?<![^\s])-|:(?=[/A-Za-z])|\.(?=[A-Za-z])")


def render(
    post: Post, webhooks: Container[str], *, ephemeral: bool = False, nonce: str | None = None
) -> OutgoingMessage:
    """A post too long for a message goes in an embed. Nothing there pings, so mentions lead it."""
    spans = [_without_unwanted_ping(span, webhooks) for span in post.text]
    mentions = {span.user: span for span in spans if isinstance(span, Mention)}
    pinged = list(mentions)[:PINGS]
    spans = fitted(spans, lambda span: len(_markdown(span)), EMBED_LENGTH)
    content, embed = "".join(map(_markdown, spans)), None
    if len(content) > CONTENT_LENGTH:
        embed = discord.Embed(description=content)
        content = " ".join(_markdown(replace(mentions[user], text="")).strip() for user in pinged)
    # The view only lays the buttons out. A press is known by its custom id, even after a restart.
    view = discord.ui.View()
    for row, buttons in enumerate(post.buttons):
        for button in buttons:
            label = shorten(button.label, LABEL_LENGTH)
            view.add_item(discord.ui.Button(label=label, custom_id=button.data, row=row))
    flags = discord.MessageFlags(ephemeral=ephemeral, suppress_notifications=post.silent)
    return build_message(
        content,
        nonce=nonce,
        embed=embed,
        view=view,
        files=[discord.File(io.BytesIO(post.file.content), post.file.name)] if post.file else [],
        flags=flags if flags.value else discord.utils.MISSING,
        allowed_mentions=discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(user) for user in pinged]
        ),
    )


def _without_unwanted_ping(span: Span, webhooks: Container[str]) -> Span:
    """Clients draw a ping as the member's name, so a name that may be abuse gets none."""
    if not isinstance(span, Mention):
        return span
    hides_name = span.neutral and not span.harmless_name
    return span.text if hides_name or span.user in webhooks else span


def _markdown(span: Span) -> str:
    text = _MARKUP.sub(r"\\\g<0>", words_of(span))
    match span:
        case Mention(neutral=True):
            return f"{text} ||<@{span.user}>||"
        case Mention():
            return f"<@{span.user}>"
        case Link():
            return f"[{text}](<{span.url}>)"
        case Bold() if text:
            return f"**{text}**"
        case Spoiler() if text:
            return f"||{text}||"
    return text
