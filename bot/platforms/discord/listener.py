"""Gateway events, as the core's events.

They are taken from the library's table of parsers rather than from its `on_` handlers. Those each
start a task, which is slow, and would let a live message move a position before its channel's gap
was known.
"""

from datetime import datetime

import discord

from bot.domain.places import Place
from bot.domain.requests import Request
from bot.platforms.base import Right
from bot.platforms.discord.backlog import Backlog
from bot.platforms.discord.catch_up import CatchUp
from bot.platforms.discord.client import Client, shard_of
from bot.platforms.discord.content import is_through_app, is_written
from bot.platforms.discord.interactions import Interactions
from bot.platforms.discord.internals import Parser, Payload
from bot.platforms.discord.messages import Reader, is_between_members, person_of
from bot.platforms.discord.permissions import greeting_channel, rights_of
from bot.platforms.events import AdminsChanged, Blocked, Joined, Left, log_malformed

# Servers are bookmarked too, which shows a removal that happened while the bot was away.
GUILD_KEY, PRESENT = "guild:", "present"


class GatewayListener:
    """Feeds the backlog from the gateway."""

    def __init__(
        self,
        client: Client,
        backlog: Backlog,
        reader: Reader,
        catch_up: CatchUp,
        interactions: Interactions,
    ) -> None:
        self._client, self._backlog, self._reader = client, backlog, reader
        self._catch_up, self._interactions = catch_up, interactions
        self._own_rights: dict[int, frozenset[Right]] = {}
        self._listening = False

    def start(self) -> None:
        self._listening = True
        parsers = self._client.parsers
        instead = {
            "MESSAGE_CREATE": self._message,
            "MESSAGE_UPDATE": self._edit,
            "MESSAGE_REACTION_ADD": self._reaction,
            "AUTO_MODERATION_ACTION_EXECUTION": self._filtered,
            "INTERACTION_CREATE": self._interaction,
        }
        afterwards = {
            "READY": self._ready,
            "GUILD_CREATE": self._arrived,
            "GUILD_DELETE": self._gone,
            "GUILD_UPDATE": self._roles_changed,
            "GUILD_ROLE_UPDATE": self._roles_changed,
            "GUILD_ROLE_DELETE": self._roles_changed,
            "GUILD_MEMBER_UPDATE": self._roles_changed,
        }
        for event, theirs in parsers.items():
            ours = [afterwards[event]] if event in afterwards else []
            parsers[event] = self._guarded(event, instead.get(event, theirs), *ours)

    def stop(self) -> None:
        self._listening = False

    def _guarded(self, event: str, *steps: Parser) -> Parser:
        """An exception that reached the library would end the connection for good."""

        def parse(data: Payload) -> None:
            try:
                for step in steps if self._listening else ():
                    step(data)
            except Exception as error:
                log_malformed(event, error)

        return parse

    def _message(self, data: Payload) -> None:
        """A server that has yet to arrive will show the message as a gap when it does."""
        if guild := self._client.available(data.get("guild_id")):
            self._take(guild, data, edited=False)
            self._backlog.advance(data["channel_id"], data["id"])
        elif "guild_id" not in data and is_written(data) and self._backlog.load < 2:
            self._backlog.add(_private_request(data))

    def _edit(self, data: Payload) -> None:
        """Previews and pins are updates too, of messages that may be years old."""
        guild = self._client.available(data.get("guild_id"))
        edited = data.get("edited_timestamp")
        if is_through_app(data):  # an answer that was deferred arrives as an update with no date
            edited = edited or data["timestamp"]
        if not (guild and edited):
            return
        if datetime.fromisoformat(edited).timestamp() >= self._catch_up.horizon(guild):
            self._take(guild, data, edited=True)

    def _take(self, guild: discord.Guild, data: Payload, *, edited: bool) -> None:
        if not is_written(data):
            return
        if is_through_app(data):  # reading it back also looks its writer's roles up
            self._catch_up.postpone(guild, data, edited=True)
        elif self._backlog.load >= 1:
            self._catch_up.postpone(guild, data, edited=edited)
        else:
            roles = data["member"]["roles"] if "member" in data else ()
            self._backlog.add(self._reader.read(guild, data, roles))

    def _reaction(self, data: Payload) -> None:
        """History cannot bring these back, so under overload they are dropped."""
        guild = self._client.available(data.get("guild_id"))
        if guild and self._backlog.load < 1 and is_between_members(data, str(guild.me.id)):
            self._backlog.add(self._reader.read_reaction(guild, data))

    def _filtered(self, data: Payload) -> None:
        """AutoMod reports each of a rule's actions. Only a block keeps the message from the bot."""
        guild = self._client.available(data["guild_id"])
        blocks = data["action"]["type"] == discord.AutoModRuleActionType.block_message.value
        if guild and blocks and data.get("channel_id") and self._backlog.load < 2:
            self._backlog.add(Blocked(self._reader.read_blocked(guild, data)))

    def _interaction(self, data: Payload) -> None:
        # History does not hold these, so they get more room. Past it, Discord shows the failure.
        if self._backlog.load < 2 and (request := self._interactions.accept(data)):
            self._backlog.add(request)

    def _ready(self, data: Payload) -> None:
        shard, count = data["shard"]
        present = {guild["id"] for guild in data["guilds"]}
        for key, value in list(self._backlog.positions.items()):
            chat = key.removeprefix(GUILD_KEY)
            if value == PRESENT and chat not in present and shard_of(int(chat), count) == shard:
                self._gone({"id": chat})

    def _arrived(self, data: Payload) -> None:
        if guild := self._client.available(data["id"]):
            self._announce(guild)
            self._reader.stickers.learn(data.get("stickers") or ())
            self._backlog.mark(f"{GUILD_KEY}{guild.id}", PRESENT)
            self._catch_up.find_gaps(guild)

    def _gone(self, data: Payload) -> None:
        if not data.get("unavailable"):
            self._own_rights.pop(int(data["id"]), None)
            self._reader.moderators.pop(data["id"], None)
            self._backlog.add(Left(data["id"]))
            self._backlog.mark(GUILD_KEY + data["id"], "")

    def _roles_changed(self, data: Payload) -> None:
        if guild := self._client.available(data.get("guild_id") or data["id"]):
            self._backlog.add(AdminsChanged(str(guild.id)))
            if rights_of(guild.me) != self._own_rights.get(guild.id):
                self._announce(guild)

    def _announce(self, guild: discord.Guild) -> None:
        self._own_rights[guild.id] = rights_of(guild.me)
        self._backlog.add(Joined(str(guild.id), guild.name, greeting_channel(guild)))


def _private_request(data: Payload) -> Request:
    user = person_of(data["author"])
    return Request(
        id=data["id"],
        user=user,
        line=f"said {data['content']}",
        place=Place(user.id, private=True),
        time=datetime.fromisoformat(data["timestamp"]).timestamp(),
        bare=True,
    )
