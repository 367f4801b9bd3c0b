"""The Bot API's methods, with its rights, limits and errors."""

import math
import re
import time

import orjson

from tests.servers.base import ApiError
from tests.servers.faults import CallLimit
from tests.servers.telegram import markup, objects
from tests.servers.world import Button, Member, Post

HOUR = 3600
STALE_PRESS = "query is too old and response timeout expired or query ID is invalid"
SEND_LIMITS = {"chat": (3, 3), "group": (20, 60), "all": (30, 1)}


def bad_request(text, **extra):
    return ApiError(400, f"Bad Request: {text}", **extra)


def too_many(seconds):
    seconds = math.ceil(seconds)
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def lifts_restriction(permissions):
    return all(map(orjson.loads(permissions).get, objects.PERMISSIONS))


class BotApi:
    """Each public method is one of the API's, and takes its form fields as strings."""

    def __init__(self, server):
        self._server = server
        self._windows = {scope: CallLimit(*limit) for scope, limit in SEND_LIMITS.items()}

    def get_me(self):
        return objects.user(self._server.bot) | {"can_join_groups": True}

    def get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=None):
        self._allow(allowed_updates)
        return self._server.updates.poll(int(offset), int(limit), float(timeout))

    def set_webhook(self, url, secret_token=None, allowed_updates=None, **_):
        if secret_token is not None and not re.fullmatch(r"[\w-]{1,256}", secret_token, re.ASCII):
            raise bad_request("secret token contains unallowed characters")
        self._allow(allowed_updates)
        self._server.updates.push_to(url, secret_token)

    def delete_webhook(self, drop_pending_updates="false"):
        self._server.updates.push_to("")
        if drop_pending_updates == "true":
            self._server.updates.pending.clear()

    def get_webhook_info(self):
        updates = self._server.updates
        counts = {"pending_update_count": len(updates.pending), "has_custom_certificate": False}
        return {"url": updates.webhook} | counts

    def set_my_commands(self, commands, scope='{"type": "default"}', language_code=""):
        menu = {entry["command"]: entry["description"] for entry in orjson.loads(commands)}
        if not all(re.fullmatch("[a-z0-9_]{1,32}", name) for name in menu):
            raise bad_request("BOT_COMMAND_INVALID")
        if not all(1 <= len(description) <= 256 for description in menu.values()):
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self._server.menus[orjson.loads(scope)["type"], language_code] = menu
        unseen = (entry["command"] for entry in orjson.loads(commands) if entry.get("is_ephemeral"))
        self._server.ephemeral_commands = set(unseen) if self._server.version >= (10, 2) else set()

    def set_my_default_administrator_rights(self, **_):
        pass

    def get_chat(self, chat_id):
        for group in self._server.groups:
            if (channel := group.linked) and chat_id in (channel.id, f"@{channel.handle}"):
                return objects.channel_details(channel, group)
        return objects.details(self._group(chat_id))

    def get_chat_member_count(self, chat_id):
        return sum(member.present for member in self._group(chat_id).members.values())

    def get_chat_member(self, chat_id, user_id):
        group, user = self._group(chat_id), self._user(user_id)
        return objects.member(user, group.members.get(user, Member(present=False)))

    def get_chat_administrators(self, chat_id):
        members = self._group(chat_id).members.items()
        return [objects.member(user, member) for user, member in members if member.rights]

    def leave_chat(self, chat_id):
        self._server.remove_bot(self._group(chat_id))

    def send_message(self, chat_id, text="", **options):
        return self._send(chat_id, text, 4096, **options).payload

    def send_document(self, chat_id, document, caption="", **options):
        file = (document.filename, document.file.read())
        return self._send(chat_id, caption, 1024, file=file, **options).payload

    def forward_message(self, chat_id, from_chat_id, message_id, **_):
        self._group(from_chat_id)
        original = self._message(from_chat_id, message_id, "message to forward not found")
        post = self._send(chat_id, original.text or "…", 4096)
        post.pings.clear()
        kept = {"message_id": int(post.id), "chat": post.payload["chat"]}
        return original.payload | kept | {"from": post.payload["from"]} | objects.origin(original)

    def edit_message_text(self, chat_id, message_id, text, parse_mode="", reply_markup="{}", **_):
        post = self._message(chat_id, message_id, "message to edit not found")
        return self._edit(post, text, parse_mode, reply_markup)

    def edit_ephemeral_message_text(
        self, chat_id, receiver_user_id, ephemeral_message_id, text, reply_markup="{}", **options
    ):
        if self._server.version < (10, 2):
            raise ApiError(404, "Not Found")
        key = f"ephemeral {receiver_user_id} {ephemeral_message_id}"
        post = self._message(chat_id, key, "message to edit not found")
        self._edit(post, text, options.get("parse_mode", ""), reply_markup)

    def _edit(self, post, text, parse_mode, reply_markup):
        if not isinstance(post, Post):
            raise bad_request("message can't be edited")
        content, buttons = self._render(text, parse_mode, 4096), self._buttons(reply_markup)
        if (content.text, buttons) == (post.text, post.buttons):
            raise bad_request("message is not modified: specified new message content is the same")
        post.show(content, buttons)
        post.edits += 1
        return post.payload | {"text": post.text}

    def answer_callback_query(self, callback_query_id, text="", **_):
        ask = self._server.presses.get(callback_query_id)
        if ask is None or ask.acknowledged or time.time() - ask.time > 15:
            raise bad_request(STALE_PRESS)
        if markup.utf16_length(text) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        ask.acknowledged = True
        if text:
            toast = Post("", ask.channel, self._server.bot, text, time.time(), only=ask.user)
            self._server.posts.append(toast)

    def delete_message(self, chat_id, message_id):
        self._destination(chat_id)
        self._delete([self._message(chat_id, message_id, "message to delete not found")])

    def delete_messages(self, chat_id, message_ids):
        self._destination(chat_id)
        ids = orjson.loads(message_ids)
        if not 1 <= len(ids) <= 100:
            raise bad_request("too many message identifiers specified")
        found = (self._server.messages.get((chat_id, str(id_))) for id_ in ids)
        self._delete([message for message in found if message and not message.deleted])

    def delete_message_reaction(self, chat_id, message_id, user_id=None, actor_chat_id=None):
        if "delete" not in self._group(chat_id).members[self._server.bot].rights:
            raise bad_request("not enough rights to delete reactions")
        message = self._message(chat_id, message_id, "message not found")
        for reaction in message.reactions_by(user_id or actor_chat_id):
            reaction.delete()

    def restrict_chat_member(self, chat_id, user_id, permissions, until_date=0, **_):
        if self._group(chat_id).basic:
            raise bad_request("method is available only for supergroups")
        group, user = self._punishable(chat_id, user_id)
        until = int(until_date) if 30 <= int(until_date) - time.time() <= 366 * 24 * HOUR else None
        until = 0 if lifts_restriction(permissions) else until or math.inf
        silenced = not orjson.loads(permissions).get("can_send_messages")
        self._server.restrict(group, user, until, silenced=silenced)

    def ban_chat_member(self, chat_id, user_id, **_):
        self._server._change(*self._punishable(chat_id, user_id), present=False, banned=True)

    def unban_chat_member(self, chat_id, user_id, only_if_banned="false"):
        group, user = self._restricting(chat_id), self._user(user_id)
        if group.basic:
            raise bad_request("method is available for supergroup and channel chats only")
        if group.banned(user) or only_if_banned != "true":
            self._server._change(group, user, present=False, banned=False)

    def ban_chat_sender_chat(self, chat_id, sender_chat_id):
        self._restricting(chat_id).members[self._server.users[sender_chat_id]] = Member(banned=True)

    def unban_chat_sender_chat(self, chat_id, sender_chat_id):
        self._restricting(chat_id).members.pop(self._server.users[sender_chat_id], None)

    def get_file(self, file_id):
        if file_id not in self._server.files:
            raise bad_request("invalid file_id")
        size = len(self._server.files[file_id])
        if size > 20 * 2**20:
            raise bad_request("file is too big")
        return {"file_size": size} | dict.fromkeys(objects.FILE_NAMES, file_id)

    def _allow(self, kinds):
        if kinds is not None:
            self._server.updates.allowed = orjson.loads(kinds)

    def _group(self, chat_id):
        group = self._server.chats.get(chat_id)
        if group is None or self._server.bot not in group.members:
            raise bad_request("chat not found")
        if group.id != chat_id:
            moved = {"migrate_to_chat_id": int(group.id)}
            raise bad_request("group chat was upgraded to a supergroup chat", **moved)
        if not group.has(self._server.bot):
            raise ApiError(403, "Forbidden: bot was kicked from the supergroup chat")
        return group

    def _user(self, user_id):
        user = self._server.users.get(user_id)
        if user is None or user.kind == "alias":
            raise bad_request("invalid user_id specified")
        return user

    def _message(self, chat_id, message_id, complaint):
        message = self._server.messages.get((chat_id, str(message_id)))
        if message is None or message.deleted:
            raise bad_request(complaint)
        return message

    def _restricting(self, chat_id):
        group = self._group(chat_id)
        if not group.members[self._server.bot].rights & {"restrict", "ban"}:
            raise bad_request("not enough rights to restrict/unrestrict chat member")
        return group

    def _punishable(self, chat_id, user_id):
        group, user = self._restricting(chat_id), self._user(user_id)
        if user is group.owner:
            raise bad_request("can't remove chat owner")
        if group.members.get(user, Member()).rights:
            raise bad_request("user is an administrator of the chat")
        return group, user

    def _delete(self, messages):
        bot = self._server.bot
        for message in messages:
            own = message.author is bot or message.channel is None
            allowed = own or "delete" in message.channel.group.members[bot].rights
            allowed = allowed and "forum_topic_created" not in message.payload
            if not allowed or time.time() - message.time > 48 * HOUR:
                raise bad_request("message can't be deleted for everyone")
        for message in messages:
            message.delete()

    def _destination(self, chat_id, thread=None):
        """Return a channel, or else the user whose private chat it is."""
        if user := self._server.users.get(chat_id):
            if user.reachable:
                return None, user
            if user in self._server.started:
                raise ApiError(403, "Forbidden: bot was blocked by the user")
            raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")
        group = self._group(chat_id)
        topics = {None: group.channel} | {topic.id: topic for topic in group.channels[1:]}
        if thread not in topics:
            raise bad_request("message thread not found")
        return topics[thread], None

    def _send(self, chat_id, text, limit, file=None, **options):
        channel, only = self._destination(chat_id, options.get("message_thread_id"))
        reply = orjson.loads(options.get("reply_parameters", "{}"))
        if channel and channel.closed and "topics" not in self._own_rights(channel.group):
            raise bad_request("TOPIC_CLOSED")
        receiver = channel and self._receiver(channel.group, options, reply)
        if "message_id" in reply and not reply.get("allow_sending_without_reply"):
            self._message(chat_id, reply["message_id"], "message to be replied not found")
        content = self._render(text, options.get("parse_mode"), limit)
        if not file and not content.text.strip():
            raise bad_request("message text is empty")
        buttons = self._buttons(options.get("reply_markup", "{}"))
        self._keep_rate(chat_id, in_group=only is None)
        post = Post("", channel, self._server.bot, "", time.time(), only=only, file=file)
        post.show(content, buttons)
        post.only = only or receiver
        post.under = self._server.messages.get((chat_id, str(reply.get("message_id"))))
        body = {"caption" if file else "text": post.text} | self._server.thread_of(post.under)
        self._server.record(post, only, body, only_for=receiver)
        self._server.posts.append(post)
        return post

    def _own_rights(self, group):
        return group.members[self._server.bot].rights

    def _receiver(self, group, options, reply):
        """Find whom an ephemeral message is for. A server ignores what it does not know of."""
        version = self._server.version
        if version >= (10, 3):
            options = orjson.loads(options.get("ephemeral_message_parameters", "{}"))
        if version < (10, 2) or "receiver_user_id" not in options:
            return None
        invited = "callback_query_id" in options or "ephemeral_message_id" in reply
        if not (invited or self._own_rights(group)):
            raise bad_request("not enough rights to send ephemeral messages")
        return self._user(str(options["receiver_user_id"]))

    def _render(self, text, parse_mode, limit):
        content = markup.render(text, parse_mode, self._server.users.values())
        if markup.utf16_length(content.text) > limit:
            raise bad_request("message is too long")
        return content

    def _buttons(self, reply_markup):
        rows = orjson.loads(reply_markup).get("inline_keyboard", [])
        keys = [key for row in rows for key in row]
        buttons = [Button(k["text"], k.get("callback_data", ""), k.get("url", "")) for k in keys]
        if not all(button.url or 1 <= len(button.data.encode()) <= 64 for button in buttons):
            raise bad_request("BUTTON_DATA_INVALID")
        return buttons

    def _keep_rate(self, chat_id, in_group):
        if self._server.rate_limits:
            keys = {"all": None, "chat": chat_id} | ({"group": chat_id} if in_group else {})
            if wait := max(self._windows[scope].wait(key) for scope, key in keys.items()):
                raise too_many(wait)
            for scope, key in keys.items():
                self._windows[scope].count(key)
