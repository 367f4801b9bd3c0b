"""Reading Telegram's `message_reaction` updates."""

from collections.abc import Iterator

from bot.platforms.reactions import reaction
from bot.platforms.telegram import content
from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.recent import Recent
from policies.message import Message, Parent, Person


def added_reactions(raw: Raw, recent: Recent) -> Iterator[Message]:
    """Yield the emoji that a member has just put on a message whose author is known."""
    added = [
        each["emoji"]
        for each in raw["new_reaction"]
        if each["type"] == "emoji" and each not in raw["old_reaction"]
    ]
    author = recent.author_of(raw["chat"]["id"], raw["message_id"]) if added else None
    if author is None:
        return
    chat, member = str(raw["chat"]["id"]), content.person(raw.get("actor_chat") or raw["user"])
    on = Parent(str(raw["message_id"]), Person(str(author)))
    time, is_anonymous_admin = float(raw["date"]), member.id == chat
    for emoji in added:
        yield reaction(chat, chat, on, member, emoji=emoji, time=time, exempt=is_anonymous_admin)
