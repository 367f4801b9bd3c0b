"""Reading missed messages back from a channel's history."""

import asyncio
import logging
from datetime import UTC, datetime

import discord
from cachetools import TTLCache

from bot import clock
from bot.pacing.retry import backoff
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.discord import routes
from bot.platforms.discord.backlog import Backlog, Gap
from bot.platforms.discord.client import Client
from bot.platforms.discord.content import is_written, writer
from bot.platforms.discord.errors import LONGEST_WAIT, UNKNOWN_MESSAGE, translated
from bot.platforms.discord.internals import Payload
from bot.platforms.discord.messages import Reader
from bot.platforms.discord.permissions import READING
from bot.platforms.events import log_malformed

PAGE = 100
READERS = 8

WithHistory = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

log = logging.getLogger(__name__)


def _first_id_at(seconds: float) -> int:
    return discord.utils.time_snowflake(datetime.fromtimestamp(seconds, UTC))


class CatchUp:
    """Closes gaps a page at a time and in turn, so that a long one holds up no other."""

    def __init__(self, client: Client, backlog: Backlog, reader: Reader, bound: float) -> None:
        self._client, self._backlog, self._reader = client, backlog, reader
        self._bound = bound
        self._roles: TTLCache[tuple[int, str], list[str]] = TTLCache(50_000, ttl=300)

    def horizon(self, guild: discord.Guild) -> float:
        """Say when the oldest message that the bot answers for was written."""
        joined = guild.me.joined_at
        return max(clock.now() - self._bound, joined.timestamp() if joined else 0)

    async def forget_old_positions(self) -> None:
        """Threads come and go, and a position beyond the bound says nothing."""
        oldest = _first_id_at(clock.now() - self._bound)
        for key in list(self._backlog.positions):
            if key.isdecimal() and 0 < self._backlog.position(key) < oldest:
                self._backlog.mark(key, "")

    def find_gaps(self, guild: discord.Guild) -> None:
        """Compare the channels of a server that has just arrived with their positions."""
        oldest = _first_id_at(self.horizon(guild))
        channels: list[WithHistory] = [*guild.text_channels, *guild.threads]
        channels += [*guild.voice_channels, *guild.stage_channels]
        for channel in channels:
            after = max(oldest, self._backlog.position(str(channel.id)))
            last = channel.last_message_id or 0
            if last > after and channel.permissions_for(guild.me) >= READING:
                self._backlog.miss(guild.id, str(channel.id), after, last)

    def postpone(self, guild: discord.Guild, data: Payload, *, edited: bool) -> None:
        """Leave a live message that there is no room for to be read back later."""
        id_ = int(data["id"])
        if edited:
            self._backlog.miss(guild.id, data["channel_id"], 0, 0).miss_edit(id_)
        else:
            self._backlog.miss(guild.id, data["channel_id"], id_ - 1, id_)
        if member := data.get("member"):
            self._roles[guild.id, data["author"]["id"]] = member["roles"]

    async def read(self) -> None:
        while True:
            gap = await self._backlog.unread.get()
            await self._backlog.room()
            try:
                with translated():
                    reached = await self._step(gap)
            except TransientError as error:
                wait = error.after or backoff(gap.failures, LONGEST_WAIT)
                gap.failures += 1
                asyncio.get_running_loop().call_later(wait, self._backlog.unread.put_nowait, gap)
                continue
            except RefusedError as error:
                log.warning("Missed messages in channel %s cannot be read: %s", gap.channel, error)
                reached = gap.until
                gap.edits.clear()
            gap.failures = 0
            self._backlog.narrow(gap, reached)

    async def _step(self, gap: Gap) -> int:
        """Read a page, or else one missed edit, and return the id reached."""
        after, until = gap.after, gap.until
        if after >= until:
            await self._read_edit(gap, min(gap.edits))
            return after
        ids, query = {"channel_id": gap.channel}, {"limit": PAGE, "after": after}
        newest_first = await self._client.request("GET", routes.MESSAGES, ids, params=query)
        page = [data for data in reversed(newest_first) if int(data["id"]) <= until]
        await self._queue(gap, page)
        return int(page[-1]["id"]) if len(page) == PAGE else until

    async def _read_edit(self, gap: Gap, message_id: int) -> None:
        with translated(UNKNOWN_MESSAGE):
            ids = {"channel_id": gap.channel, "message_id": message_id}
            await self._queue(gap, [await self._client.request("GET", routes.MESSAGE, ids)])
        gap.edits.discard(message_id)

    async def _queue(self, gap: Gap, page: list[Payload]) -> None:
        guild = self._client.get_guild(gap.guild)
        if guild is None:
            return
        if guild.unavailable:
            raise TransientError  # its roles are unknown until it is back
        authors = {writer(data)["id"] for data in page if "author" in data}
        roles = await self._roles_of(guild, authors)
        for data in page:
            try:
                if is_written(data):
                    self._backlog.add(self._reader.read(guild, data, roles[writer(data)["id"]]))
            except Exception as error:
                log_malformed("message in history", error)

    async def _roles_of(self, guild: discord.Guild, users: set[str]) -> dict[str, list[str]]:
        """History leaves out authors' roles, without which a moderator would not be exempt."""
        known = {user: self._roles.get((guild.id, user)) for user in users}
        known[str(guild.me.id)] = []  # often the only author, and not worth asking about
        if missing := [int(user) for user, roles in known.items() if roles is None]:
            for member in await guild.query_members(user_ids=missing, limit=PAGE, cache=False):
                roles = [str(role.id) for role in member.roles if not role.is_default()]
                known[str(member.id)] = self._roles[guild.id, str(member.id)] = roles
        return {user: roles or [] for user, roles in known.items()}
