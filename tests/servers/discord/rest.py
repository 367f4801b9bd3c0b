"""The REST API, with its permissions, role order and error codes."""

import time
from datetime import datetime

from tests.servers.base import ApiError
from tests.servers.discord import markup, objects
from tests.servers.discord.markup import invalid
from tests.servers.discord.objects import PERMISSIONS
from tests.servers.world import Post

DAY = 24 * 3600


def unknown(what, code):
    return ApiError(404, f"Unknown {what}", code=code)


def no_access():
    return ApiError(403, "Missing Access", code=50001)


def no_permission():
    return ApiError(403, "Missing Permissions", code=50013)


def show(server, post, body):
    """Fill a post in from a request's body."""
    content, buttons = markup.render(body, server.users), markup.buttons(body)
    if not content.text.strip() and not body.get("file"):
        raise ApiError(400, "Cannot send an empty message", code=50006)
    post.show(content, buttons)
    post.file = body.get("file")
    channel_id = post.channel.id if post.channel else server.private_channel(post.only)
    ephemeral = objects.EPHEMERAL if post.only and post.channel else 0
    shown = {"content": body.get("content") or "", "flags": body.get("flags", 0) | ephemeral}
    post.payload = objects.message(post, channel_id, **shown)


class Rest:
    """Each public method answers one route. `body` holds the JSON and the query."""

    def __init__(self, server):
        self._server = server

    def me(self, body):
        server = self._server
        shown = server.account_shows_two_factor or server.owner_has_two_factor
        return objects.user(server.bot) | {"mfa_enabled": shown}

    def application(self, body):
        count = sum(group.has(self._server.bot) for group in self._server.groups)
        about = objects.application(self._server.bot, self._server.message_content)
        return about | {"approximate_guild_count": count}

    def gateway(self, body):
        gateway = self._server.gateway
        limit = {"total": 1000, "remaining": gateway.identifies_left, "max_concurrency": 16}
        limit["reset_after"] = int(gateway.identifies_reset_in * 1000)
        return {"url": self._server.gateway_url, "shards": 1, "session_start_limit": limit}

    def guild(self, body, guild):
        return self._guild(guild).summary()

    def channel(self, body, channel):
        guild, found = self._channel(channel)
        return guild.channel(found)

    def channels(self, body, guild):
        return self._guild(guild).whole()["channels"]

    def member(self, body, guild, user):
        guild = self._guild(guild)
        return guild.full_member(self._member(guild, user))

    def time_out(self, body, guild, user):
        guild = self._guild(guild)
        member = self._member(guild, user)
        self._check_power(guild, member, "restrict")
        if guild.permissions(member) & objects.ADMINISTRATOR:
            raise no_permission()
        text = body["communication_disabled_until"]
        until = datetime.fromisoformat(text).timestamp() if text else 0
        if until > time.time() + 28 * DAY:
            raise invalid("communication_disabled_until")
        self._server.restrict(guild.group, member, until)
        return guild.full_member(member)

    def ban(self, body, guild, user):
        guild, user = self._guild(guild), self._user(user)
        self._check_power(guild, user, "ban")
        self._server._change(guild.group, user, present=False, banned=True)
        since = time.time() - int(body.get("delete_message_seconds", 0))
        for channel in guild.group.channels:
            for message in channel.history:
                if message.author is user and message.sent_at > since:
                    message.delete()

    def ban_of(self, body, guild, user):
        guild, user = self._guild(guild), self._user(user)
        self._require(guild, PERMISSIONS["ban"])
        if not guild.group.banned(user):
            raise unknown("Ban", 10026)
        return {"user": objects.user(user), "reason": None}

    def unban(self, body, guild, user):
        guild, user = self._guild(guild), self._user(user)
        self._require(guild, PERMISSIONS["ban"])
        if not guild.group.banned(user):
            raise unknown("Ban", 10026)
        self._server._change(guild.group, user, banned=False)

    def history(self, body, channel):
        """Unlike an event, a message read back names neither its guild nor its author's roles."""
        guild, channel = self._channel(channel)
        if not 1 <= (limit := int(body.get("limit", 50))) <= 100:
            raise invalid("limit")
        if not guild.permissions(guild.bot, channel) & objects.READ_HISTORY:
            return []
        after = int(body["after"])
        page = [it for it in channel.history if int(it.id) > after and not it.deleted][:limit]
        return [self._server.as_stored(message) for message in reversed(page)]

    def message(self, body, channel, message):
        self._channel(channel)
        return self._server.as_stored(self._message(channel, message))

    def open_private(self, body):
        user = self._user(str(body["recipient_id"]))
        return {"id": self._server.private_channel(user), "type": 1}

    def send(self, body, channel):
        server = self._server
        only = server.private_channels.get(channel)
        if only and not only.reachable:
            raise ApiError(403, "Cannot send messages to this user", code=50007)
        place = None if only else self._postable(channel, body)
        if body.get("enforce_nonce") and body["nonce"] in server.nonces:
            return server.nonces[body["nonce"]].payload
        if len(body.get("nonce", "")) > 25:
            raise invalid("nonce")
        post = Post(server.message_id(place), place, server.bot, "", time.time(), only=only)
        show(server, post, body)
        server.posts.append(post)
        server.nonces[body.get("nonce")] = post
        if place:
            server.publish(post)
        return post.payload

    def edit(self, body, channel, message):
        self._channel(channel)
        post = self._message(channel, message)
        show(self._server, post, body)
        post.edits += 1
        return post.payload

    def delete(self, body, channel, message):
        guild, place = self._channel(channel)
        message = self._message(channel, message)
        if message.payload["type"] in (4, 21):
            raise ApiError(403, "Cannot execute action on a system message", code=50021)
        if message.author is not guild.bot:
            self._require(guild, PERMISSIONS["delete"], place)
        message.delete()

    def remove_reaction(self, body, channel, message, emoji, user):
        guild, place = self._channel(channel)
        self._require(guild, PERMISSIONS["delete"], place)
        for reaction in self._message(channel, message).reactions_by(user):
            if reaction.text == emoji:
                reaction.delete()

    def bulk_delete(self, body, channel):
        guild, place = self._channel(channel)
        self._require(guild, PERMISSIONS["delete"], place)
        ids = [str(id_) for id_ in body["messages"]]
        if not 2 <= len(ids) <= 100 or len(set(ids)) < len(ids):
            raise invalid("messages")
        if min(map(objects.time_of, ids)) < time.time() - 14 * DAY:
            text = "You can only bulk delete messages that are under 14 days old."
            raise ApiError(400, text, code=50034)
        for id_ in ids:
            if message := self._server.messages.get((channel, id_)):
                message.delete()

    def _postable(self, channel_id, body):
        guild, channel = self._channel(channel_id)
        needed = objects.SEND_IN_THREADS if channel.kind == "thread" else objects.SEND
        needed |= objects.EMBED_LINKS if body.get("embeds") else 0
        needed |= objects.ATTACH_FILES if body.get("file") else 0
        self._require(guild, needed, channel)
        return channel

    def _guild(self, id_):
        guild = self._server.guilds.get(id_)
        if guild is None or not guild.group.has(guild.bot):
            raise unknown("Guild", 10004)
        return guild

    def _channel(self, id_):
        channel = self._server.channels.get(id_)
        if channel is None:
            raise unknown("Channel", 10003)
        guild = self._server.guilds[channel.group.id]
        if not guild.group.has(guild.bot) or not self._server.sees(channel):
            raise no_access()
        return guild, channel

    def _message(self, channel_id, id_):
        message = self._server.messages.get((channel_id, id_))
        if message is None or message.deleted:
            raise unknown("Message", 10008)
        return message

    def _user(self, id_):
        user = self._server.users.get(id_)
        if user is None or user.kind == "alias":
            raise unknown("User", 10013)
        return user

    def _member(self, guild, id_):
        user = self._user(id_)
        if not guild.group.has(user):
            raise unknown("Member", 10007)
        return user

    def _require(self, guild, needed, channel=None):
        if guild.permissions(guild.bot, channel) & needed != needed:
            raise no_permission()
        elevated = needed & (PERMISSIONS["delete"] | PERMISSIONS["ban"])
        if elevated and guild.group.two_factor and not self._server.owner_has_two_factor:
            raise ApiError(403, "Two factor is required for this operation", code=60003)

    def _check_power(self, guild, user, right):
        self._require(guild, PERMISSIONS[right])
        above = guild.group.has(user) and guild.position(user) >= guild.position(guild.bot)
        if above or user is guild.group.owner:
            raise no_permission()
