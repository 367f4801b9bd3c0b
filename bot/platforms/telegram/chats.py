"""The shape of each chat: its forum topics, and the channel whose comments it holds."""

from dataclasses import dataclass

from telegram import Bot

from bot.platforms.telegram import content
from bot.platforms.telegram.client import translated
from bot.platforms.telegram.content import Raw
from classifiers.recent import RecentDict

SUPERGROUP = "-100"
COMMENTS = "comments:"  # starts the topic of a post's comments, and the post's id follows
CHATS = 50_000
THREADS = 40_000
TOPICS_KEPT = 3


@dataclass(frozen=True, slots=True)
class Discussion:
    """A group that holds a channel's comments."""

    channel: str
    open_to_outsiders: bool  # people may comment without joining


async def discussion_in(bot: Bot, chat: str) -> Discussion | None:
    if not chat.startswith(SUPERGROUP):
        return None
    with translated():
        group = await bot.get_chat(int(chat))
    if group.linked_chat_id is None:
        return None
    return Discussion(str(group.linked_chat_id), not group.join_to_send_messages)


class Chats:
    """What messages show of their chats. A bot cannot list a forum's topics or a group's posts."""

    def __init__(self) -> None:
        self._titles: RecentDict[int, str] = RecentDict(CHATS)
        self._topics: RecentDict[int, tuple[str, ...]] = RecentDict(CHATS)
        # By chat and message: whether a thread of replies starts at a channel's post.
        self._is_post: RecentDict[tuple[int, int], bool] = RecentDict(THREADS)
        self._topic_names: RecentDict[tuple[int, str], str] = RecentDict(THREADS)

    def is_news(self, chat: Raw) -> bool:
        """Say, once, that the core should hear of a chat: it is new, renamed or forgotten."""
        title = chat.get("title", "")
        if self._titles.get(chat["id"]) == title:
            return False
        self._titles.keep(chat["id"], title)
        return True

    def forget(self, chat: str) -> None:
        self._titles.pop(int(chat), None)

    def topic_of(self, message: Raw) -> str:
        """Return the forum topic or the comments that a message is in, and take note of it."""
        chat = message["chat"]["id"]
        if "message_thread_id" not in message:
            return ""
        if topic := content.topic(message):
            latest = dict.fromkeys((topic, *self._topics.get(chat, ())))
            self._topics.keep(chat, tuple(latest)[:TOPICS_KEPT])
            self._note_name(message, topic)
            return topic
        root, parent = message["message_thread_id"], message.get("reply_to_message", {})
        if parent.get("message_id") == root:
            self._is_post.keep((chat, root), "is_automatic_forward" in parent)
        # Any chain of replies is a thread. One that began before the bot started may be comments.
        return f"{COMMENTS}{root}" if self._is_post.get((chat, root), True) else ""

    def topic_name(self, message: Raw) -> str:
        """Name a message's forum topic. A reply does not carry the name, so it is remembered."""
        return self._topic_names.get((message["chat"]["id"], self.topic_of(message)), "")

    def _note_name(self, message: Raw, topic: str) -> None:
        key = message["chat"]["id"], topic
        if renamed := message.get("forum_topic_edited", {}).get("name"):
            self._topic_names.keep(key, renamed)
        elif key not in self._topic_names and (name := content.first_topic_name(message)):
            self._topic_names.keep(key, name)

    def active_topics(self, chat: str) -> tuple[str, ...]:
        """List the topics of a forum that were written in last, the latest first."""
        return self._topics.get(int(chat), ())
