"""What the core asks of Discord."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import discord

from bot import clock
from bot.config import DiscordConfig
from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.pacing.loops import repeat
from bot.platforms.base import STAFF, MenuEntry, RefusedError, Restriction, Right, WordFilter
from bot.platforms.discord import attachments, automod, errors, routes
from bot.platforms.discord.backlog import Backlog
from bot.platforms.discord.catch_up import READERS, CatchUp
from bot.platforms.discord.client import Client, shard_of
from bot.platforms.discord.content import is_written
from bot.platforms.discord.errors import translated, until_answered
from bot.platforms.discord.interactions import Interactions
from bot.platforms.discord.internals import Payload
from bot.platforms.discord.invalid_requests import InvalidRequests
from bot.platforms.discord.listener import GatewayListener
from bot.platforms.discord.messages import Reader
from bot.platforms.discord.permissions import POSTING, closed_to_members, first_postable, rights_of
from bot.platforms.discord.posting import DiscordPoster
from bot.platforms.discord.two_factor import TwoFactor
from bot.platforms.events import Intake
from bot.text.posts import Post, shorten
from policies.durations import DAY, HOUR, MINUTE
from policies.message import Message, Person

# Each a little short of Discord's limit, for clocks that differ.
LONGEST_TIMEOUT = 28 * DAY - MINUTE
OLDEST_IN_BULK = 14 * DAY - MINUTE
REASON_LENGTH = 512
LAST_FLUSH = 5


class DiscordPlatform:
    """Implements `Platform`. A server on another process's shard is looked up over REST."""

    name = "discord"
    filters_words = True
    pace = 1.0
    pings_show_names = True
    ephemeral = True

    def __init__(self, config: DiscordConfig) -> None:
        self._config = config
        self._reader = Reader()
        self._invalid = InvalidRequests(config)
        self._signed_in = asyncio.Event()
        self._renew(menu=())

    @property
    def duties(self) -> list[str]:
        shards = self._config.shard_ids or range(self._config.shard_count)
        return [f"discord shard {shard}" for shard in sorted(set(shards))]

    @property
    def listening(self) -> bool:
        shards = self._client.shards.values()
        return sum(not shard.is_closed() for shard in shards) == len(self.duties)

    def _renew(self, menu: Sequence[MenuEntry]) -> None:
        self._client = Client(self._config, self._invalid)
        self._two_factor = TwoFactor(self._client)
        self._poster = DiscordPoster(self._client, self._reader)
        self._interactions = Interactions(self._client, self._reader, menu)

    async def sign_in(self) -> None:
        await until_answered("sign in", self._client.sign_in)
        self._signed_in.set()

    async def run(self, intake: Intake, menu: Sequence[MenuEntry]) -> None:
        await self.close()
        self._renew(menu)
        await self.sign_in()
        backlog = Backlog(intake, await intake.positions())
        catch_up = CatchUp(self._client, backlog, self._reader, self._config.catch_up)
        listener = GatewayListener(
            self._client, backlog, self._reader, catch_up, self._interactions
        )
        listener.start()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._interactions.register())
                tasks.create_task(backlog.deliver())
                tasks.create_task(repeat(catch_up.forget_old_positions, HOUR))
                for _ in range(READERS):
                    tasks.create_task(catch_up.read())
                await self._client.listen()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            listener.stop()
            # Edits and commands could not be read back later.
            with suppress(TimeoutError):
                await asyncio.wait_for(backlog.flush(), LAST_FLUSH)

    async def ready(self) -> None:
        await self._signed_in.wait()

    async def close(self) -> None:
        self._signed_in.clear()
        await self._client.close()

    def serves(self, chat: str) -> bool:
        shards = self._config.shard_ids
        return not shards or shard_of(int(chat), self._config.shard_count) in shards

    def is_alias(self, user: str) -> bool:
        return user in self._reader.webhooks

    async def locate(self, address: str) -> tuple[str, Place]:
        """Take the id of a channel, or of a server, which stands for where the bot greets."""
        with translated(errors.UNKNOWN_CHANNEL):
            channel = await self._client.fetch_channel(int(address))
            if not isinstance(channel, discord.abc.PrivateChannel):
                return str(channel.guild.id), Place(address)
        guild = await self._guild(address)
        with translated():
            channels = await guild.fetch_channels()
        texts = [each for each in channels if isinstance(each, discord.TextChannel)]
        if home := first_postable(texts, await self._me(address)):
            return address, Place(home)
        raise RefusedError(Refusal.NO_RIGHT)

    async def present_id(self, chat: str) -> str | None:
        """A server's id never changes. The cache is passed over, since its news may be late."""
        try:
            with translated():
                await self._client.fetch_guild(int(chat))
        except RefusedError as error:
            return None if error.refusal is Refusal.UNREACHABLE else chat
        return chat

    def may_migrate(self, chat: str) -> bool:
        return False

    async def rights(self, chat: str, user: str) -> frozenset[Right]:
        member = await self._member(chat, user)
        return rights_of(member) if member else frozenset()

    async def name_of(self, chat: str, user: str) -> str:
        member = await self._member(chat, user)
        return member.display_name if member else ""

    async def own_rights(self, chat: str) -> frozenset[Right]:
        return rights_of(await self._me(chat))

    async def obstacles(self, chat: str) -> list[Refusal]:
        lacking = await self._two_factor.is_lacking_for(await self._guild(chat))
        return [Refusal.TWO_FACTOR] if lacking else []

    async def admins(self, chat: str) -> list[Person]:
        """Without the Members intent, a moderator is known once they write or use a command."""
        owner = str((await self._guild(chat)).owner_id)
        known = self._reader.moderators.get(chat, set())
        admins = []
        for user in (owner, *sorted(known)):
            member = await self._member(chat, user)
            if member and rights_of(member) & STAFF:
                admins.append(Person(user, member.display_name, member.name))
            else:
                known.discard(user)
        return admins

    async def may_review_in(self, chat: str, place: Place, user: str | None) -> bool:
        channel = None if place.private else await self._channel(chat, place.channel)
        if channel is None or not closed_to_members(channel):
            return False
        if not channel.permissions_for(await self._me(chat)) >= POSTING:
            return False
        return user is None or Right.MANAGE in await self.rights(chat, user)

    async def can_read(self, chat: str, place: Place, user: str) -> bool:
        channel, member = await self._channel(chat, place.channel), await self._member(chat, user)
        return bool(channel and member and channel.permissions_for(member).view_channel)

    async def delete(self, channel: str, message_ids: Sequence[str]) -> None:
        singly = dict.fromkeys(message_ids)
        limit = clock.now() - OLDEST_IN_BULK
        bulk = [id_ for id_ in singly if discord.utils.snowflake_time(int(id_)).timestamp() > limit]
        if len(bulk) > 1:
            # Only one at a time may the bot delete its own posts without Manage Messages.
            unable = (errors.MISSING_PERMISSIONS, errors.TWO_FACTOR_REQUIRED)
            with translated(errors.UNKNOWN_CHANNEL, *unable):
                ids, body = {"channel_id": channel}, {"messages": bulk}
                await self._client.request("POST", routes.BULK_DELETE, ids, json=body)
                singly = {id_: None for id_ in singly if id_ not in bulk}
        gone = (errors.UNKNOWN_CHANNEL, errors.UNKNOWN_MESSAGE)
        for id_ in singly:
            with self._two_factor.noting_refusal(), translated(*gone):
                await self._client.delete_message(channel, id_)

    async def remove_reaction(self, channel: str, message_id: str, user: str, emoji: str) -> None:
        ids = {"channel_id": channel, "message_id": message_id, "emoji": emoji, "user_id": user}
        with translated(errors.UNKNOWN_CHANNEL, errors.UNKNOWN_MESSAGE):
            await self._client.request("DELETE", routes.REACTION, ids)

    async def restriction(self, chat: str, user: str) -> Restriction | None:
        member = await self._member(chat, user)
        until = member.timed_out_until.timestamp() if member and member.timed_out_until else 0
        return Restriction(until) if until > clock.now() else None

    async def mute(self, chat: str, user: str, until: float, reason: str) -> float:
        until = math.ceil(min(until, clock.now() + LONGEST_TIMEOUT))
        await self._time_out(chat, user, datetime.fromtimestamp(until, UTC).isoformat(), reason)
        return until

    async def unmute(self, chat: str, user: str, reason: str) -> None:
        await self._time_out(chat, user, None, reason)

    async def ban(self, chat: str, user: str, reason: str) -> None:
        body = {"delete_message_seconds": 0}
        async with self._using(chat, Right.BAN):
            await self._sanction("PUT", routes.BAN, chat, user, reason, json=body)

    async def is_banned(self, chat: str, user: str) -> bool:
        guild = await self._guild(chat)
        if Right.BAN not in await self.own_rights(chat):  # it may not see the bans either
            return True
        if _is_id(user):
            with translated(errors.UNKNOWN_BAN, errors.UNKNOWN_USER):
                await guild.fetch_ban(discord.Object(user))
                return True
        return False

    async def unban(self, chat: str, user: str, reason: str) -> None:
        with translated(errors.UNKNOWN_BAN, errors.UNKNOWN_USER):
            await self._sanction("DELETE", routes.BAN, chat, user, reason)

    async def set_word_filter(self, chat: str, wanted: WordFilter | None) -> None:
        await automod.set_rule(self._client, await self._guild(chat), wanted)

    async def send(self, place: Place, post: Post) -> str:
        return await self._poster.send(place, post)

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        await self._poster.edit(place, message_id, post)

    async def answer(self, request: Request, post: Post | None, *, replace: bool = False) -> str:
        if request.bare:  # an ordinary message has no interaction to answer
            return await self.send(request.place, post) if post else ""
        await self._interactions.answer(request, post, rewrite=replace and request.pressed)
        return ""

    async def reported(self, request: Request) -> Message | None:
        if request.subject or request.bare or not (request.chat and request.message_id):
            return request.subject
        # The bot has restarted since the report's form was opened.
        guild = await self._guild(request.chat)
        ids = {"channel_id": request.place.channel, "message_id": request.message_id}
        with suppress(RefusedError), translated():
            data = await self._client.request("GET", routes.MESSAGE, ids)
            return self._reader.read(guild, data, ()) if is_written(data) else None
        return None

    async def download(self, attachment: str, limit: int) -> bytes:
        return await attachments.download(self._config, attachment, limit)

    def link(self, chat: str, channel: str, message_id: str) -> str | None:
        return f"https://discord.com/channels/{chat}/{channel}/{message_id}"

    async def _guild(self, chat: str) -> discord.Guild:
        with translated():
            return self._client.available(chat) or await self._client.fetch_guild(int(chat))

    async def _member(self, chat: str, user: str) -> discord.Member | None:
        guild = await self._guild(chat)
        if _is_id(user):
            with translated(errors.UNKNOWN_MEMBER, errors.UNKNOWN_USER):
                return await guild.fetch_member(int(user))
        return None

    async def _me(self, chat: str) -> discord.Member:
        guild = await self._guild(chat)
        assert self._client.user
        with translated():
            return guild.me or await guild.fetch_member(self._client.user.id)

    async def _channel(self, chat: str, channel_id: str) -> discord.abc.GuildChannel | None:
        """Find a server's channel, or the one that a thread takes its permissions from."""
        guild = await self._guild(chat)
        channel = guild.get_channel_or_thread(int(channel_id))
        if channel is None:
            gone = (errors.UNKNOWN_CHANNEL, errors.MISSING_ACCESS)
            with suppress(discord.InvalidData), translated(*gone):
                channel = await guild.fetch_channel(int(channel_id))
        if isinstance(channel, discord.Thread):
            return await self._channel(chat, str(channel.parent_id))
        return channel

    async def _time_out(self, chat: str, user: str, until: str | None, reason: str) -> None:
        body = {"communication_disabled_until": until}
        async with self._using(chat, Right.RESTRICT):
            await self._sanction("PATCH", routes.MEMBER, chat, user, reason, json=body)

    async def _sanction(
        self, method: str, route: str, chat: str, user: str, reason: str, **body: Payload
    ) -> None:
        ids = {"guild_id": chat, "user_id": user}
        reason = shorten(reason, REASON_LENGTH)
        await self._client.request(method, route, ids, reason=reason, **body)

    @asynccontextmanager
    async def _using(self, chat: str, right: Right) -> AsyncIterator[None]:
        """Discord gives one error for a permission that the bot lacks and for a higher role."""
        try:
            with self._two_factor.noting_refusal(), translated():
                yield
        except RefusedError as error:
            if error.refusal is Refusal.NO_RIGHT and right in await self.own_rights(chat):
                raise RefusedError(Refusal.OUTRANKED) from error
            raise


def _is_id(user: str) -> bool:
    """The core may pass on any number that an admin typed."""
    return user.isdecimal() and int(user) < 2**63
