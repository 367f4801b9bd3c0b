"""From raw updates to the core's events."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from bot import clock
from bot.domain.places import Place
from bot.domain.requests import Request
from bot.platforms.buttons import read_button
from bot.platforms.events import AdminsChanged, Event, Joined, Left, Migrated, log_malformed
from bot.platforms.telegram import content
from bot.platforms.telegram.chats import Chats
from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.edits import Edits
from bot.platforms.telegram.reactions import added_reactions
from bot.platforms.telegram.recent import Recent
from policies.message import Form, MemberMention, Message, Parent, Person

ALLOWED_UPDATES = [
    "message",
    "edited_message",
    "callback_query",
    "my_chat_member",
    "chat_member",
    "message_reaction",
]
PRESS = "press:"
MESSAGE_LINK = re.compile(
    r"t(?:elegram)?\.me/(?:c/(?P<id>\d{1,15})|(?P<name>\w{1,32}))(?:/\d{1,10})?/(?P<message>\d{1,10})\b"
    r"(?:\?(?:single&)?comment=(?P<comment>\d{1,10})\b)?",
    re.ASCII,
)
_COMMAND = re.compile(r"/(?P<name>[A-Za-z_]+)(?:@(?P<bot>\w+))?(?:\s+(?P<argument>.*))?", re.DOTALL)
_GROUPS = ("group", "supergroup")
_ADMINS = ("administrator", "creator")


class Translator:
    """Reads each update by itself, so that one that is malformed costs no other."""

    def __init__(
        self, handle: str, commands: Collection[str], recent: Recent, chats: Chats, edits: Edits
    ) -> None:
        self._handle = handle.lower()
        self._commands = {*commands, "start"}
        self._recent, self._chats, self._edits = recent, chats, edits

    def events(self, updates: list[Raw]) -> list[Event]:
        events: list[Event] = []
        for update in updates:
            try:
                events += self._read(update)
            except Exception as error:  # one that escaped would be fetched again for ever
                log_malformed("update", error)
        return events

    def _read(self, update: Raw) -> Iterator[Event]:
        if raw := update.get("message") or update.get("edited_message"):
            clock.hear_message(float(raw["date"]))
            if raw["chat"]["type"] in _GROUPS:
                yield from self._in_group(raw, edited="message" not in update)
            elif raw["chat"]["type"] == "private" and "message" in update:
                yield self._in_private(raw)
        elif (reacted := update.get("message_reaction")) and reacted["chat"]["type"] in _GROUPS:
            yield from added_reactions(reacted, self._recent)
        elif press := update.get("callback_query"):
            yield self._pressed(press)
        elif (own := update.get("my_chat_member")) and own["chat"]["type"] in _GROUPS:
            yield self._own_change(own)
        elif (change := update.get("chat_member")) and _concerns_an_admin(change):
            yield AdminsChanged(str(change["chat"]["id"]))

    def _own_change(self, change: Raw) -> Event:
        chat, now = change["chat"], change["new_chat_member"]
        if now["status"] in ("left", "kicked") or now.get("is_member") is False:
            return Left(str(chat["id"]))
        if change["old_chat_member"]["status"] not in _ADMINS:  # only an admin reads everything
            self._edits.note_arrival(chat["id"], change["date"])
        return _joined(chat)

    def _in_group(self, raw: Raw, *, edited: bool) -> Iterator[Event]:
        chat = raw["chat"]
        if "migrate_to_chat_id" in raw or "migrate_from_chat_id" in raw:
            old, new = (raw.get(f"migrate_{way}_chat_id", chat["id"]) for way in ("from", "to"))
            yield Migrated(str(old), str(new))
            return
        if "left_chat_member" in raw:  # perhaps the bot itself, which must not read as a return
            return
        if self._chats.is_news(chat):
            yield _joined(chat)
        if _is_ephemeral(raw):  # no other member sees it, so there is nothing to judge
            if not edited and (command := self._command(raw)):
                yield command
            return
        message = self._message(raw, edited=edited)
        is_real = not edited or self._edits.is_real(raw, message.text)
        self._recent.see(raw, message.author, message.text)
        if not is_real:
            return
        request = None if edited or message.text[:1] != "/" else self._command(raw)
        if request is None:
            emoji = raw["sticker"].get("emoji") if "sticker" in raw else None
            yield replace(message, text=emoji, form=Form.STICKER) if emoji else message
            return
        yield request
        # A command that words follow is judged like any other message. A report is deleted unread.
        if len(message.text.split()) > 1 and not request.confidential:
            yield message

    def _in_private(self, raw: Raw) -> Request:
        """Anything sent in private is a command, a report, or simply said."""
        text = content.words(raw)
        if "forward_origin" in raw:
            return replace(self._request(raw, "report"), subject=self._forwarded(raw, text))
        if command := self._command(raw):
            return command
        return self._request(raw, f"report {text}" if MESSAGE_LINK.search(text) else f"said {text}")

    def _forwarded(self, raw: Raw, text: str) -> Message | None:
        sighting = self._recent.original_of(raw, text)
        return None if sighting is None else reported_message(raw, *sighting)

    def _message(self, raw: Raw, *, edited: bool = False) -> Message:
        chat = str(raw["chat"]["id"])
        text, parent = content.words(raw), self._parent(raw)
        return Message(
            chat=chat,
            channel=chat,
            id=str(raw["message_id"]),
            author=content.author(raw),
            time=float((edited and raw.get("edit_date")) or raw["date"]),
            text=text,
            mentions=tuple(self._mentions(raw, text)),
            quotes=content.quotes(raw),
            parent=parent,
            attachments=content.attachments(raw),
            medium=content.medium(raw),
            author_tag=raw.get("sender_tag", ""),
            form=content.form(raw),
            topic=self._chats.topic_of(raw),
            exempt=content.is_from_admins(raw),
            forwarded="forward_origin" in raw,
            original=not edited and "media_group_id" not in raw,
        )

    def _parent(self, raw: Raw) -> Parent | None:
        parent = content.replied_to(raw)
        if parent is None:
            return None
        author = content.author(parent)
        self._recent.meet(author)
        return Parent(
            str(parent["message_id"]), author, content.words(parent), content.quotes(parent)
        )

    def _mentions(self, raw: Raw, text: str) -> Iterator[MemberMention]:
        for user, passage in content.mentions(raw):
            member = content.person(user) if user else self._recent.by_handle(text[slice(*passage)])
            is_this_bot = member.handle == self._handle
            yield MemberMention(passage, None if is_this_bot else member)

    def _command(self, raw: Raw) -> Request | None:
        found = _COMMAND.fullmatch(raw.get("text") or raw.get("caption") or "")
        if (
            found is None
            or found["name"].lower() not in self._commands
            or (found["bot"] or self._handle).lower() != self._handle
            or "forward_origin" in raw  # an admin who forwards "/ban" has ordered nothing
            or "is_automatic_forward" in raw
        ):
            return None
        argument, person = found["argument"] or "", None
        # A name further in is part of the reason, unless there is no reply to say whom.
        if mention := next((it for it in self._mentions(raw, found[0]) if it.member), None):
            name = found[0][slice(*mention.passage)]
            if argument.startswith(name) or content.replied_to(raw) is None:
                argument, person = argument.replace(name, "", 1), mention.member
        parent = content.replied_to(raw)
        document = raw.get("document") or raw.get("reply_to_message", {}).get("document") or {}
        return replace(
            self._request(raw, f"{found['name'].lower()} {argument}".strip()),
            person=person,
            scope_name=self._chats.topic_name(raw),
            subject=self._message({"chat": raw["chat"], **parent}) if parent else None,
            attachment=document.get("file_id", ""),
        )

    def _where(self, raw: Raw) -> tuple[Place, str | None]:
        chat, private = str(raw["chat"]["id"]), raw["chat"]["type"] == "private"
        topic = content.topic(raw) if private else self._chats.topic_of(raw)
        return Place(chat, topic, private), None if private else chat

    def _request(self, raw: Raw, line: str) -> Request:
        place, chat = self._where(raw)
        id_ = f"{place.channel}:{_id_of(raw)}"
        if _is_ephemeral(raw):  # such an id may be used again
            id_ += f":{raw['from']['id']}:{raw['date']}"
        return Request(
            id=id_,
            user=None if content.is_from_admins(raw) else content.author(raw),
            line=line,
            place=place,
            time=float(raw["date"]),
            chat=chat,
            unseen=_is_ephemeral(raw),
            message_id=_id_of(raw),
        )

    def _pressed(self, press: Raw) -> Request:
        post = press["message"]
        place, chat = self._where(post)
        group, line = read_button(press.get("data", "")) or (None, "")
        return Request(
            id=PRESS + press["id"],
            user=content.person(press["from"]),
            line=line,
            place=place,
            time=clock.now(),
            chat=chat,
            group=group,
            pressed=True,
            unseen=_is_ephemeral(post),
            message_id=_id_of(post),
        )


def reported_message(forward: Raw, chat: int, message: int, author: int) -> Message:
    """Rebuild a group's message from a forward of it."""
    origin = forward["forward_origin"]
    sender = origin.get("sender_user") or origin.get("sender_chat") or {}
    person = Person(str(author), origin.get("sender_user_name", ""))
    return Message(
        chat=str(chat),
        channel=str(chat),
        id=str(message),
        author=content.person(sender) if sender.get("id") == author else person,
        time=float(origin["date"]),
        text=content.words(forward),
        mentions=tuple(
            MemberMention(passage, content.person(user))
            for user, passage in content.mentions(forward)
            if user
        ),
        quotes=content.quotes(forward),
        attachments=content.attachments(forward),
        medium=content.medium(forward),
    )


def _concerns_an_admin(change: Raw) -> bool:
    return any(change[f"{when}_chat_member"]["status"] in _ADMINS for when in ("old", "new"))


def _joined(chat: Raw) -> Joined:
    return Joined(str(chat["id"]), chat.get("title", ""), str(chat["id"]))


def _is_ephemeral(raw: Raw) -> bool:
    return "ephemeral_message_id" in raw


def _id_of(raw: Raw) -> str:
    """An ephemeral message has an id of its own kind, and 0 for the usual one."""
    return str(raw.get("ephemeral_message_id", raw["message_id"]))
