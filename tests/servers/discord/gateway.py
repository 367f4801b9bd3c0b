"""The gateway: sessions, shards, resuming and the close codes."""

import asyncio
import zlib
from collections import deque
from contextlib import suppress

import orjson
from aiohttp import WSMsgType, web

from tests.servers.discord import objects

GUILD_MEMBERS, PRESENCES, GUILD_MESSAGES, MESSAGE_CONTENT = 1 << 1, 1 << 8, 1 << 9, 1 << 15
DIRECT_MESSAGES = 1 << 12
GUILD_MESSAGE_REACTIONS = 1 << 10
AUTO_MODERATION_EXECUTION = 1 << 21
DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS = 0, 1, 2, 6, 8
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11
REPLAYABLE = 20_000


class Session:
    def __init__(self, id_, identity):
        self.id = id_
        self.shard = identity.get("shard", [0, 1])
        self.intents = identity["intents"]
        self.sequence = 0
        self.outbox = deque()
        self.sent = deque(maxlen=REPLAYABLE)
        self.link = None

    def holds(self, group):
        return (int(group.id) >> 22) % self.shard[1] == self.shard[0]

    def dispatch(self, event, data):
        self.sequence += 1
        frame = orjson.dumps({"t": event, "s": self.sequence, "op": DISPATCH, "d": data})
        self.outbox.append((self.sequence, frame))
        if self.link:
            self.link.due.set()

    def rewind(self, sequence):
        """Queue again what came after `sequence`, and say whether all of it was still kept."""
        while self.sent and self.sent[-1][0] > sequence:
            self.outbox.appendleft(self.sent.pop())
        return not self.outbox or self.outbox[0][0] == sequence + 1


class Link:
    """One WebSocket connection."""

    def __init__(self, request, socket):
        self.transport, self.socket = request.transport, socket
        self.session = None
        self.due = asyncio.Event()
        self.pongs = 0
        zipped = request.query.get("compress") == "zlib-stream"
        self._stream = zlib.compressobj(1) if zipped else None

    async def send(self, op, data=None):
        await self._write(orjson.dumps({"op": op, "d": data}))

    async def pump(self):
        with suppress(ConnectionError):
            while await self.due.wait():
                self.due.clear()
                while self.session.outbox:
                    self.session.sent.append(entry := self.session.outbox.popleft())
                    await self._write(entry[1])
                    if entry[0] % 200 == 0:
                        await asyncio.sleep(0)  # the REST side shares this loop

    async def _write(self, frame):
        if self._stream:
            zipped = self._stream.compress(frame) + self._stream.flush(zlib.Z_SYNC_FLUSH)
            await self.socket.send_bytes(zipped)
        else:
            await self.socket.send_frame(frame, WSMsgType.TEXT)


class Gateway:
    def __init__(self, server):
        self._server = server
        self.sessions = {}
        self.identifies = []
        self.resumes = 0
        self.identifies_left = 1000
        self.identifies_reset_in = 24 * 3600

    @property
    def links(self):
        return [session.link for session in self.sessions.values() if session.link]

    def dispatch(self, group, event, data):
        """Send an event to the group's shard, or to the first if there is no group."""
        for session in self.sessions.values():
            if not (session.holds(group) if group else session.shard[0] == 0):
                continue
            if event == "AUTO_MODERATION_ACTION_EXECUTION":
                if session.intents & AUTO_MODERATION_EXECUTION:
                    session.dispatch(event, data)
            elif not event.startswith("MESSAGE_"):
                session.dispatch(event, data)
            elif event.startswith("MESSAGE_REACTION_"):
                if session.intents & GUILD_MESSAGE_REACTIONS:
                    session.dispatch(event, data)
            elif session.intents & (GUILD_MESSAGES if group else DIRECT_MESSAGES):
                readable = session.intents & MESSAGE_CONTENT
                blank = {"content": "", "poll": None, "message_snapshots": []}
                session.dispatch(event, data if readable else data | blank)

    def drop(self, *, resume=True):
        """Cut every connection. Without `resume`, the events missed meanwhile are gone."""
        for link in self.links:
            link.transport.abort()
            link.session.link = None
        if not resume:
            self.sessions.clear()

    async def flush(self):
        """Return once every link's far end has read what was sent, or has gone."""
        await self._server.until(lambda: not any(it.session.outbox for it in self.links), None)
        for link in self.links:
            answered = link.pongs + 1
            with suppress(ConnectionError):
                await link.socket.ping()
                await self._server.until(
                    lambda it=link, n=answered: it.pongs >= n or it.session.link is not it, None
                )

    async def serve(self, request):
        socket = web.WebSocketResponse(autoping=False, timeout=0.1)
        await socket.prepare(request)
        link = Link(request, socket)
        pump = asyncio.create_task(link.pump())
        try:
            await link.send(HELLO, {"heartbeat_interval": 41_250})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._answer(link, **frame.json())
                link.pongs += frame.type is WSMsgType.PONG
        except ConnectionError:
            pass
        finally:
            pump.cancel()
            if link.session and link.session.link is link:
                link.session.link = None
        return socket

    async def _answer(self, link, op, d):
        if op == HEARTBEAT:
            await link.send(HEARTBEAT_ACK)
        elif op == IDENTIFY:
            await self._identify(link, d)
        elif op == RESUME:
            await self._resume(link, d)
        elif op == REQUEST_MEMBERS:
            guild = self._server.guilds[str(d["guild_id"])]
            asked = [self._server.users.get(str(id_)) for id_ in d["user_ids"]]
            assert len(asked) <= 100, "Discord looks up 100 members at most"
            members = [guild.full_member(user) for user in asked if guild.group.has(user)]
            chunk = {"guild_id": guild.group.id, "chunk_index": 0, "chunk_count": 1}
            chunk |= {"members": members, "nonce": d["nonce"]}
            link.session.dispatch("GUILD_MEMBERS_CHUNK", chunk)

    async def _identify(self, link, identity):
        server = self._server
        self.identifies.append(identity)
        self.identifies_left -= 1
        closed = GUILD_MEMBERS | PRESENCES | (0 if server.message_content else MESSAGE_CONTENT)
        if identity["token"] != server.token or identity["intents"] & closed:
            await link.socket.close(code=4014 if identity["token"] == server.token else 4004)
            return
        session = Session(str(len(self.identifies)), identity)
        self.sessions = {
            id_: old for id_, old in self.sessions.items() if old.link or old.shard != session.shard
        }
        self.sessions[session.id] = link.session = session
        session.link = link
        groups = [it for it in server.groups if it.has(server.bot) and session.holds(it)]
        ready = {
            "v": 10,
            "user": objects.user(server.bot),
            "application": objects.application(server.bot, server.message_content),
            "guilds": [{"id": group.id, "unavailable": True} for group in groups],
            "session_id": session.id,
            "resume_gateway_url": server.gateway_url,
            "shard": session.shard,
        }
        session.dispatch("READY", ready)
        for group in groups:
            whole = server.guilds[group.id].whole()
            session.dispatch("GUILD_CREATE", whole | {"unavailable": False})

    async def _resume(self, link, claim):
        session = self.sessions.get(claim["session_id"])
        if session is None or not session.rewind(claim["seq"] or 0):
            await link.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        link.session, session.link = session, link
        session.dispatch("RESUMED", {})
