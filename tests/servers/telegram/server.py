"""A Bot API server, and the members who use it."""

import inspect
import re
import time
from collections import Counter
from urllib.parse import parse_qs, urlsplit

from aiohttp import web

from tests.servers.base import ApiError, Server, channel_of, json_response
from tests.servers.telegram import objects
from tests.servers.telegram.api import BotApi, lifts_restriction, too_many
from tests.servers.telegram.markup import HANDLE, utf16_length
from tests.servers.telegram.updates import Updates
from tests.servers.world import ApiCall, Channel, Message, User

ACTIONS = {
    "delete": ("deleteMessage", "deleteMessages"),
    "mute": ("restrictChatMember",),
    "ban": ("banChatMember", "banChatSenderChat"),
    "unban": ("unbanChatMember", "unbanChatSenderChat"),
    "send": ("sendMessage", "sendDocument"),
    "edit": ("editMessageText",),
    "acknowledge": ("answerCallbackQuery",),
    "member": ("getChatMember",),
    "receive": ("getUpdates",),
}
ACTION_OF = {method: action for action, methods in ACTIONS.items() for method in methods}
FIRST_IDS = {"group": -1_001_000_000_000, "alias": -1_002_000_000_000, "basic": -4_000_000}


class TelegramServer(Server):
    platform = "telegram"
    token = "7000000001:local-telegram-token-of-the-test-suite"

    def __init__(self):
        super().__init__()
        self.bot = User("7000000001", "Rifq", "rifq_bot", "bot")
        self.users[self.bot.id] = self.bot
        self.updates = Updates()
        self.chats = {}  # a group that has migrated is under both of its ids
        self.messages = {}  # by chat id and message id
        self.menus = {}  # by scope and language
        self.version = (10, 1)  # of the Bot API; 10.2 added ephemeral messages
        self.ephemeral_commands = set()
        self.presses = {}
        self.files = {}
        self.started = set()  # who has ever written to the bot
        self._last_ids = Counter()
        self._api = BotApi(self)

    async def __aexit__(self, *_):
        self.updates.push_to("")
        await super().__aexit__()

    @property
    def settings(self):
        return {"token": self.token, "api_url": self.url}

    def group(self, title="Group", *, basic=False):
        group = super().group(title, basic=basic)
        self.chats[group.id] = group
        return group

    def migrate(self, group):
        """Make a supergroup of a basic group. Both chats announce it, and numbering restarts."""
        old, new = int(group.id), self._new_id("group")
        self._say(group.channel, group.owner, "", {"migrate_to_chat_id": int(new)})
        group.id, group.basic = new, False
        self.chats[new] = group
        self._say(group.channel, group.owner, "", {"migrate_from_chat_id": old})

    def outrank(self, group, user):
        self.set_rights(group, user, "pin")

    def topic(self, group, creator):
        return self.name_topic(group, creator, "Topic")

    def rename_topic(self, topic, user, name):
        self._say(topic, user, "", {"forum_topic_edited": {"name": name}})

    def name_topic(self, group, creator, name):
        topic = Channel(str(self._last_ids[group.id] + 1), group, parent=group.channel)
        group.channels.append(topic)
        self._say(topic, creator, "", {"forum_topic_created": {"name": name, "icon_color": 0}})
        return topic

    def link_channel(self, group, handle="news"):
        """Make a group hold a new channel's comments. With no handle, the channel is private."""
        group.linked = self.user("News", handle=handle, kind="alias")
        return group.linked

    def thread_of(self, parent):
        """Outside a forum, a reply is in the thread of the first message that was replied to."""
        if parent is None or parent.channel is None or len(parent.channel.group.channels) > 1:
            return {}
        root = parent.payload.get("message_thread_id", int(parent.id))
        return {"message_thread_id": root, "reply_to_message": self._without_reply(parent)}

    def staff_room(self, group):
        room = self.group(f"{group.title} staff")
        room.channel.staff = True
        room.owner = group.owner
        room.members = {u: m for u, m in group.members.items() if m.rights and u is not self.bot}
        self.add_bot(room)
        return room.channel

    def post(
        self, where, user, text, *, reply_to=None, mention=None, kind="text", at=None, **fields
    ):
        """Telegram has the further kinds "rich", "anonymous" and "linked", and raw `fields`."""
        channel = channel_of(where)
        entities = []
        if mention:
            text = self._with_mention(text, mention, entities)
        if command := re.match(r"/\w+(@\w+)?", text, re.ASCII):
            entities.append(self._entity("bot_command", "", command[0]))
        entities += [
            self._entity("mention", text[: m.start()], m[0]) for m in HANDLE.finditer(text)
        ]
        body = self._body(kind, channel, user, text, sorted(entities, key=lambda e: e["offset"]))
        if reply_to:
            body |= {"reply_to_message": self._without_reply(reply_to)} | self.thread_of(reply_to)
        return self._say(channel, user, text, body | fields, at)

    def react(self, message, user, emoji):
        """Only an admin bot hears of it. It takes the place of the member's earlier reaction."""
        group, earlier = message.channel.group, message.reactions_by(user.id)
        message.reactions = [each for each in message.reactions if each not in earlier]
        change = {"chat": objects.chat(group), "message_id": int(message.id)}
        change |= {"user": objects.user(user), "date": int(time.time())}
        for when, texts in (("old", [each.text for each in earlier]), ("new", [emoji])):
            change[f"{when}_reaction"] = [{"type": "emoji", "emoji": text} for text in texts]
        if group.has(self.bot) and group.members[self.bot].rights:
            self.updates.add("message_reaction", change)
        return self._add_reaction(message, user, emoji)

    def share(self, where, user, name):
        document = {"file_id": name, "file_unique_id": name, "file_name": name}
        return self.post(where, user, "", document=document)

    def add_to(self, message, user, text):
        """Add an option to a poll or a task to a checklist, and return the notice of that."""
        if poll := message.payload.get("poll"):
            added = {"persistent_id": "2", "text": text, "voter_count": 0}
            poll["options"].append(added | {"added_by_user": objects.user(user)})
            notice = {"poll_option_added": {"option_persistent_id": "2", "option_text": text}}
        else:
            message.payload["checklist"]["tasks"].append(task := {"id": 2, "text": text})
            notice = {"checklist_tasks_added": {"tasks": [task]}}
        self.preview(message)
        return self._say(message.channel, user, "", notice)

    def edit(self, message, text):
        message.text = message.payload["text"] = text
        self.preview(message)

    def preview(self, message):
        self.updates.add("edited_message", message.payload | {"edit_date": int(time.time())})

    def command(
        self, where, user, name, *, reply_to=None, anonymous=False, from_menu=True, **options
    ):
        """An older app sends even an ephemeral command for all to see: `from_menu=False`."""
        ask = self._ask(user, channel_of(where))
        member, file = options.pop("member", None), options.pop("file", None)
        ask.channel = options.pop("channel", ask.channel)
        text, entities = f"/{name}", [self._entity("bot_command", "", f"/{name}")]
        if member:
            text = self._with_mention(text, member, entities)
        text = " ".join((text, *map(str, options.values())))
        body = self._body("anonymous" if anonymous else "text", ask.channel, user, text, entities)
        if file:
            file_id = f"file{next(self._numbers)}"
            self.files[file_id] = file[1]
            names = {"file_id": file_id, "file_unique_id": file_id, "file_name": file[0]}
            body["caption"], body["caption_entities"] = body.pop("text"), body.pop("entities")
            body["document"] = names | {"file_size": len(file[1])}
        if reply_to:
            body |= {"reply_to_message": self._without_reply(reply_to)} | self.thread_of(reply_to)
        unseen = from_menu and ask.channel and name in self.ephemeral_commands
        ask.message = self._say(ask.channel, user, text, body, only_for=user if unseen else None)
        return ask

    def report(self, message, user, *, by="forward"):
        """`by` may also be "link", or "hidden forward" for an author who hides their account."""
        ask = self._ask(user, None)
        if by == "link":
            ask.message = self.post(None, user, self.link(message))
        else:
            copied = ("text", "entities", "caption", "caption_entities", "photo", "voice")
            kept = {key: value for key, value in message.payload.items() if key in copied}
            origin = objects.origin(message, hidden=by != "forward")
            ask.message = self._say(None, user, message.text, kept | origin)
        return ask

    def link(self, message):
        return f"https://t.me/c/{message.channel.group.id.removeprefix('-100')}/{message.id}"

    def press(self, post, user, words):
        if address := post.button(words).url:
            (start,) = parse_qs(urlsplit(address).query)["start"]
            assert re.fullmatch(r"[\w-]{1,64}", start, re.ASCII), f"{start} is no deep link"
            return self.command(None, user, "start", parameter=start)
        return super().press(post, user, words)

    def forge(self, post, user, data):
        id_ = str(next(self._numbers))
        self.presses[id_] = self._ask(user, post.channel, post)
        press = {"id": id_, "from": objects.user(user), "chat_instance": "1", "data": data}
        self.updates.add("callback_query", press | {"message": post.payload})
        return self.presses[id_]

    def malformed(self, group):
        self.updates.add("message", {"message_id": "?", "chat": objects.chat(group), "text": 7})

    @property
    def connected(self):
        return bool(self.updates.polls or self.updates.webhook)

    async def delivered(self, seconds=10):
        await self.until(lambda: self.connected and not self.updates.pending, seconds)

    def record(self, message, peer, body, only_for=None):
        """Number a message in its chat, which is `peer`'s if it is private, and keep it."""
        channel = message.channel
        chat = objects.chat(channel.group) if channel else objects.private_chat(peer)
        chat_id = str(chat["id"])
        self._last_ids[chat_id] += 1
        message.id = str(self._last_ids[chat_id])
        message.payload = {"message_id": int(message.id), "date": int(message.time), "chat": chat}
        if channel and channel.parent:
            message.payload |= {"message_thread_id": int(channel.id), "is_topic_message": True}
            if root := self.messages.get((chat_id, channel.id)):
                message.payload["reply_to_message"] = root.payload
        message.payload |= objects.sender(message.author) | body
        if only_for:
            message.payload |= {"message_id": 0, "ephemeral_message_id": int(message.id)}
            message.id = f"ephemeral {only_for.id} {message.id}"
        self.messages[chat_id, message.id] = message

    def _say(self, channel, user, text, body, at=None, only_for=None):
        message = Message("", channel, user, text, at or time.time())
        self.record(message, user, body, only_for)
        if channel is None:
            user.reachable = True
            self.started.add(user)
        if channel is None or self._sees(channel.group, message):
            self.updates.add("message", message.payload)
        return message

    def _sees(self, group, message):
        """Under privacy mode, a bot that is no admin gets only commands and service messages."""
        if not group.has(self.bot) or message.author.kind == "bot":
            return False
        return bool(group.members[self.bot].rights) or message.text[:1] in ("", "/")

    def _body(self, kind, channel, user, text, entities):
        words = {"text": text, "entities": entities} if entities else {"text": text}
        words = words if text else {}
        plain = {
            "text": words,
            "caption": {"photo": objects.PHOTO, "caption": text, "caption_entities": entities},
            "voice": {"voice": {"file_id": "voice", "file_unique_id": "voice", "duration": 3}},
        }
        if kind in plain:
            return plain[kind]
        match kind:
            case "sticker":
                return {"sticker": objects.PHOTO[0] | objects.STICKER | {"emoji": text}}
            case "poll":
                return {"poll": objects.poll(text)}
            case "checklist":
                tasks = {"tasks": [{"id": 1, "text": text}], "others_can_add_tasks": True}
                return {"checklist": {"title": "مهام"} | tasks}
            case "rich":
                return {"rich_message": {"blocks": [{"type": "paragraph", "text": text}]}}
            case "forward":
                return words | objects.origin(Message("", None, self.user("Stranger"), text, 1e9))
            case "anonymous":
                chat = objects.chat(channel.group)
                return words | {"from": objects.ANONYMOUS_ADMIN, "sender_chat": chat}
            case "linked":
                assert user.kind == "alias", "a linked channel is an alias"
                return words | {"from": objects.LINKED_CHANNEL, "is_automatic_forward": True}
        raise AssertionError(f"no kind {kind}")

    def _with_mention(self, text, user, entities):
        entity = self._entity("text_mention", f"{text} ", user.name)
        entities.append(entity | {"user": objects.user(user)})
        return f"{text} {user.name}"

    @staticmethod
    def _entity(kind, before, text):
        return {"type": kind, "offset": utf16_length(before), "length": utf16_length(text)}

    @staticmethod
    def _without_reply(message):
        return {key: value for key, value in message.payload.items() if key != "reply_to_message"}

    def _new_id(self, kind):
        number = next(self._numbers)
        return str(FIRST_IDS[kind] - number if kind in FIRST_IDS else 5_000_000 + number)

    def _member_changed(self, group, user, before):
        if user is self.bot or (group.has(self.bot) and group.members[self.bot].rights):
            change = {
                "chat": objects.chat(group),
                "from": objects.user(group.owner),
                "date": int(time.time()),
                "old_chat_member": objects.member(user, before),
                "new_chat_member": objects.member(user, group.members[user]),
            }
            self.updates.add("my_chat_member" if user is self.bot else "chat_member", change)

    def _routes(self):
        return [
            web.route("*", "/bot{token}/{method}", self._method),
            web.get("/file/bot{token}/{path}", self._file),
        ]

    async def _method(self, request):
        method = request.match_info["method"]
        params = {**request.query, **await request.post()}
        call = ApiCall(ACTION_OF.get(method, method), method, params)
        if call.action == "mute" and lifts_restriction(params["permissions"]):
            call.action = "unmute"

        async def handle():
            if request.match_info["token"] != self.token:
                raise ApiError(401, "Unauthorized")
            handler = getattr(self._api, re.sub("([A-Z])", r"_\1", method).lower(), None)
            if handler is None:
                raise ApiError(404, "Not Found")
            result = handler(**params)
            result = await result if inspect.isawaitable(result) else result
            return json_response({"ok": True, "result": True if result is None else result})

        return await self._serve(request, call, handle, background=call.action == "receive")

    async def _file(self, request):
        if request.match_info["token"] != self.token:
            raise web.HTTPNotFound
        return web.Response(body=self.files[request.match_info["path"]])

    def _failure(self, error):
        body = {"ok": False, "error_code": error.status, "description": error.text}
        return json_response(
            body | ({"parameters": error.extra} if error.extra else {}), error.status
        )

    def _too_many(self, seconds):
        return too_many(seconds)
