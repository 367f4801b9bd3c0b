"""The ids and authors of recent messages, for /purge and /tell. No text is kept."""

from collections import deque
from typing import NamedTuple

from policies.message import Form, Message

KEPT = 100_000  # across all of a platform's groups
_DELETABLE = (Form.TEXT, Form.STICKER)  # a reaction, say, has no message id of its own


class MessageAddress(NamedTuple):
    """All that a platform needs in order to delete a message."""

    channel: str
    id: str

    @property
    def key(self) -> str:
        """The `Message.key` of the message there."""
        return f"{self.channel}:{self.id}"


class RecentMessages:
    """Noting a message is cheap, and a search is slow but rare. It is in memory only."""

    def __init__(self) -> None:
        # One string for each takes far less memory than a tuple of strings.
        self._entries: deque[str] = deque(maxlen=KEPT)

    def note(self, message: Message) -> None:
        if message.form not in _DELETABLE:
            return
        self._entries.append(
            f"{message.chat} {message.author.id} {int(message.time)} {message.channel} {message.id}"
        )

    def by_member(self, chat: str, member: str, since: float) -> list[MessageAddress]:
        """Return a member's messages, the oldest first."""
        prefix = f"{chat} {member} "
        theirs = [entry.split(" ")[2:] for entry in self._entries if entry.startswith(prefix)]
        found = (MessageAddress(*address) for time, *address in theirs if int(time) >= since)
        return list(dict.fromkeys(found))  # an edit is noted again

    def known_since(self, chat: str) -> float | None:
        """Return the time of the first message that is remembered of a chat."""
        prefix = f"{chat} "
        theirs = (entry for entry in self._entries if entry.startswith(prefix))
        return next((int(entry.split(" ")[2]) for entry in theirs), None)

    def chats_of(self, member: str) -> set[str]:
        """Return the chats that a member has written in."""
        field = f" {member} "
        found = (entry.split(" ") for entry in self._entries if field in entry)
        return {chat for chat, author, *_ in found if author == member}
