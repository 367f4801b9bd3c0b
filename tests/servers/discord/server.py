"""Discord's gateway and REST API, and the members who use them."""

import asyncio
import time
from collections import defaultdict

from aiohttp import web

from tests.servers.base import Server, channel_of, json_response
from tests.servers.discord import objects
from tests.servers.discord.gateway import Gateway
from tests.servers.discord.interactions import Interactions
from tests.servers.discord.objects import Guild, Role
from tests.servers.discord.routes import PREFIX, Routes, too_many
from tests.servers.world import Channel, Message, User

RENAMED, THREAD_CREATED, REPLY, APP_ANSWER, THREAD_STARTER = 4, 18, 19, 20, 21


class DiscordServer(Server):
    """Besides the common rights, a member may be given "administrator"."""

    platform = "discord"
    token = "local.discord-token-of-the.test-suite"

    def __init__(self):
        super().__init__()
        self.bot = User("1200000000000000001", "Rifq", "rifq", "bot")
        self.users[self.bot.id] = self.bot
        self.message_content = True  # the switch in the developer portal
        self.owner_has_two_factor = False  # the application's owner
        self.account_shows_two_factor = None  # what the bot's account says, if it differs
        self.nonces = {}
        self.gateway = Gateway(self)
        self.interactions = Interactions(self)
        self.automod_rules = defaultdict(list)  # by guild id
        self.commands = {}
        self.guilds = {}
        self.channels = {}
        self.private_channels = {}
        self.messages = {}  # by channel id and message id
        self._files = {}

    @property
    def gateway_url(self):
        return self.url.replace("http", "ws") + "/gateway"

    @property
    def settings(self):
        return {"token": self.token, "api_url": self.url + PREFIX, "gateway_url": self.gateway_url}

    def group(self, title="Group", *, basic=False):
        """Groups made one after another fall on shards in turn."""
        group = super().group(title)
        self.guilds[group.id] = Guild(group, self.bot, self._new_id)
        self.channels[group.channel.id] = group.channel
        return group

    def role(self, group, name, *holders, position=1):
        """Make a role that grants nothing."""
        guild = self.guilds[group.id]
        role = guild.roles[name] = Role(self._new_id("role"), name, 0, position)
        self._announce(group, "GUILD_ROLE_CREATE", {"role": guild.role(role)})
        for user in holders:
            group.members[user].roles.append(name)
        return role

    def channel(self, group, kind="text", **fields):
        """Make a channel of any of `objects.CHANNEL_TYPES`."""
        channel = Channel(
            fields.pop("id", None) or self._new_id("channel"), group, kind=kind, **fields
        )
        self.channels[channel.id] = channel
        group.channels.append(channel)
        event = "THREAD_CREATE" if kind == "thread" else "CHANNEL_CREATE"
        self._announce(group, event, self.guilds[group.id].channel(channel))
        return channel

    def deny(self, channel, permissions):
        """Take permissions from the bot in one channel."""
        guild = self.guilds[channel.group.id]
        guild.denied[channel] = permissions
        self._announce(channel.group, "CHANNEL_UPDATE", guild.channel(channel))

    def forum_post(self, forum, user, title, text):
        """Open a thread in a forum. Its first message has the thread's own id."""
        thread = self.channel(forum.group, "thread", parent=forum, name=title)
        return self.post(thread, user, text, id=thread.id)

    def outrank(self, group, user):
        self.role(group, f"above {user.id}", user, position=objects.BOT_POSITION + 1)

    def restrict(self, group, user, until, *, silenced=True):
        super().restrict(group, user, min(until, time.time() + 28 * 24 * 3600))

    def topic(self, group, creator):
        return self.channel(group, "thread", parent=group.channel)

    def name_topic(self, group, creator, name, on=None):
        """A thread has the id of the message that it is `on`, or else of the notice of it."""
        id_ = on.id if on else self.message_id(group.channel)
        thread = self.channel(
            group, "thread", id=id_, parent=group.channel, name=name, creator=creator
        )
        if on:
            self.post(thread, creator, "", type=THREAD_STARTER, referenced_message=on.payload)
        else:
            reference = {"message_reference": {"channel_id": id_}}
            self.post(group, creator, name, id=id_, type=THREAD_CREATED, **reference)
        return thread

    def rename_topic(self, topic, user, name):
        topic.name = name
        self._announce(topic.group, "THREAD_UPDATE", self.guilds[topic.group.id].channel(topic))
        self.post(topic, user, name, type=RENAMED)

    def share(self, where, user, name):
        """Discord keeps only ASCII in `filename`, and the rest of the name in `title`."""
        plain = name.encode("ascii", "ignore").decode()
        title = {} if plain == name else {"title": name.rsplit(".", 1)[0]}
        return self.post(where, user, "", attachments=[self.upload(plain, b"") | title])

    def through_app(self, where, installer, *, used_by=None, for_server=False, **fields):
        """Have an app that a member has installed answer a command, or a press by `used_by`."""
        app = self.user("Say", kind="bot")
        owners = {"1": installer.id} | ({"0": channel_of(where).group.id} if for_server else {})
        used = {
            "user": objects.user(used_by or installer),
            "authorizing_integration_owners": owners,
        }
        ids = {"webhook_id": app.id, "application_id": app.id}
        return self.post(
            where, app, "", type=APP_ANSWER, interaction_metadata=used, **ids, **fields
        )

    def complete(self, message, **fields):
        """Fill in an app's deferred answer, which does not count as an edit."""
        message.payload |= fields
        self._tell("MESSAGE_UPDATE", message)

    def staff_room(self, group):
        return self.channel(group, staff=True)

    def post(
        self, where, user, text, *, reply_to=None, mention=None, kind="text", at=None, **fields
    ):
        """`fields` go into the payload as they are."""
        channel, at = channel_of(where), at or time.time()
        text = f"{text} <@{mention.id}>" if mention else text
        message = Message(fields.get("id") or self.message_id(channel, at), channel, user, text, at)
        if channel is None:
            user.reachable = True
            message.payload = objects.message(message, self.private_channel(user))
            self.gateway.dispatch(None, "MESSAGE_CREATE", message.payload)
            return message
        body = self._body(kind, text) | ({"webhook_id": user.id} if user.kind == "alias" else {})
        if reply_to:
            reference = {"type": 0, "message_id": reply_to.id, "channel_id": channel.id}
            body |= {"type": REPLY, "message_reference": reference}
        # A reply pings, and the list is in no useful order.
        pinged = (reply_to and reply_to.author, mention)
        body["mentions"] = [objects.user(it) for it in pinged if it and it.kind != "alias"]
        message.payload = objects.message(message, channel.id, **body | fields)
        self.publish(message)
        return message

    def block(self, where, user, text):
        """Have AutoMod stop a message and log that. A bot that manages the server hears of both."""
        channel = channel_of(where)
        data = {"rule_id": "1", "rule_trigger_type": 1, "channel_id": channel.id}
        data |= {"user_id": user.id, "content": text}
        for action in (1, 2) if "manage" in channel.group.members[self.bot].rights else ():
            executed = data | {"action": {"type": action, "metadata": {}}}
            self._announce(channel.group, "AUTO_MODERATION_ACTION_EXECUTION", executed)

    def react(self, message, user, emoji):
        group = message.channel.group
        data = {"channel_id": message.channel.id, "message_id": message.id, "user_id": user.id}
        data |= {"message_author_id": message.author.id, "emoji": {"id": None, "name": emoji}}
        member = self.guilds[group.id].full_member(user)
        self._announce(group, "MESSAGE_REACTION_ADD", data | {"member": member})
        return self._add_reaction(message, user, emoji)

    def edit(self, message, text):
        message.text = text
        message.payload |= {"content": text, "edited_timestamp": objects.timestamp(time.time())}
        self._tell("MESSAGE_UPDATE", message)

    def preview(self, message):
        message.payload["embeds"] = [{"type": "link", "title": "Preview"}]
        self._tell("MESSAGE_UPDATE", message)

    def command(self, where, user, name, *, reply_to=None, **options):
        if name == "del":
            return self.interactions.run_on(self._ask(user, channel_of(where)), reply_to, "Delete")
        options = ({"member": reply_to.author} if reply_to else {}) | options
        return self.interactions.run(self._ask(user, channel_of(where)), name, options)

    def report(self, message, user):
        return self.interactions.run_on(self._ask(user, message.channel), message)

    def forge(self, post, user, data):
        return self.interactions.press(self._ask(user, post.channel, post), data)

    def malformed(self, group):
        self._announce(group, "MESSAGE_CREATE", {"channel_id": group.channel.id, "content": 7})

    @property
    def connected(self):
        return bool(self.gateway.links)

    async def delivered(self, seconds=10):
        await self.until(lambda: self.connected, seconds)
        await asyncio.wait_for(self.gateway.flush(), seconds)

    # For the API

    def message_id(self, channel, at=None):
        """Ids rise within a channel, and from the bot's joining, however a message is dated."""
        times = [at or time.time()]
        if channel:
            times.append(self.guilds[channel.group.id].joined + 0.002)
            times += [objects.time_of(last.id) + 0.0005 for last in channel.history[-1:]]
        return objects.snowflake(max(times), next(self._numbers))

    def private_channel(self, user):
        id_ = str(int(user.id) + (1 << 21))
        self.private_channels[id_] = user
        return id_

    def publish(self, message):
        message.channel.history.append(message)
        self.messages[message.channel.id, message.id] = message
        self._tell("MESSAGE_CREATE", message)

    def as_stored(self, message):
        if message.payload["type"] != REPLY:
            return message.payload
        parent = self.messages[
            message.channel.id, message.payload["message_reference"]["message_id"]
        ]
        return message.payload | {"referenced_message": None if parent.deleted else parent.payload}

    def sees(self, channel):
        guild = self.guilds[channel.group.id]
        return guild.permissions(self.bot, channel) & objects.VIEW

    def upload(self, name, content):
        id_ = self._new_id("file")
        self._files[id_] = content
        return objects.attachment(id_, name, len(content), f"{self.url}/attachments/{id_}")

    def _tell(self, event, message):
        group, author = message.channel.group, message.author
        if group.has(self.bot) and self.sees(message.channel):
            member = {"member": self.guilds[group.id].member(author)} if group.has(author) else {}
            self._announce(group, event, self.as_stored(message) | member)

    def _announce(self, group, event, data):
        if group.has(self.bot):
            self.gateway.dispatch(group, event, data | {"guild_id": group.id})

    def _body(self, kind, text):
        match kind:
            case "text":
                return {}
            case "caption":
                return {"attachments": [self.upload("photo.png", b"")]}
            case "voice":
                return {"attachments": [self.upload("voice-message.ogg", b"")], "flags": 1 << 13}
            case "sticker":
                item = {"id": str(ord(text)), "name": "Sticker", "format_type": 1}
                return {"content": "", "sticker_items": [item]}
            case "poll":
                return {"content": "", "poll": objects.poll(text)}
            case "forward":
                snapshot = {"type": 0, "content": text, "embeds": [], "attachments": []}
                snapshot |= {"timestamp": objects.timestamp(1.6e9), "edited_timestamp": None}
                source = {"type": 1, "message_id": "1", "channel_id": "1"}
                forwarded = {"message_snapshots": [{"message": snapshot}]}
                return {"content": "", "message_reference": source} | forwarded
        raise AssertionError(f"no kind {kind}")

    def _new_id(self, kind):
        when = 1.6e9 + (len(self.groups) + 0.5) / 1000 if kind == "group" else time.time()
        return objects.snowflake(when, next(self._numbers))

    def _member_changed(self, group, user, before):
        """Without the Members intent, the bot hears only of itself."""
        if user is not self.bot:
            return
        guild, now = self.guilds[group.id], group.members[user]
        role = guild.roles["bot"]
        role.permissions = sum(objects.PERMISSIONS[right] for right in now.rights)
        if not now.present:
            self.gateway.dispatch(group, "GUILD_DELETE", {"id": group.id})
        elif before.present:
            self._announce(group, "GUILD_ROLE_UPDATE", {"role": guild.role(role)})
        else:
            guild.joined = time.time()
            self.gateway.dispatch(group, "GUILD_CREATE", guild.whole())

    def _routes(self):
        files = web.get("/attachments/{id}", self._file)
        return [*Routes(self).table(), web.get("/gateway", self.gateway.serve), files]

    async def _file(self, request):
        return web.Response(body=self._files[request.match_info["id"]])

    def _failure(self, error):
        return json_response({"message": error.text} | error.extra, error.status, {"Via": "1.1"})

    def _too_many(self, seconds):
        return too_many(seconds)
