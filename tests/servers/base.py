"""The one interface through which a test plays a platform's members and watches the bot."""

import asyncio
import itertools
import math
import time
from abc import ABC, abstractmethod

import orjson
from aiohttp import web

from tests.servers.faults import Faults
from tests.servers.world import MODERATING, Ask, Channel, Group, Member, Message, User


class ApiError(Exception):
    def __init__(self, status, text, **extra):
        super().__init__(text)
        self.status, self.text, self.extra = status, text, extra


def json_response(body, status=200, headers=None):
    return web.Response(
        body=orjson.dumps(body), status=status, headers=headers, content_type="application/json"
    )


def html_page(status, seconds):
    headers = {"Retry-After": str(math.ceil(seconds))} if status == 429 else {}
    text = f"<html><h1>{status}</h1></html>"
    return web.Response(text=text, status=status, headers=headers, content_type="text/html")


def channel_of(where):
    return where.channel if isinstance(where, Group) else where


class Server(ABC):
    """A platform on 127.0.0.1, for use in `async with`.

    What members do takes effect at once, whether or not the bot is running. `where` is a group,
    one of its channels, or None for the user's private chat with the bot.
    """

    platform: str
    token: str
    bot: User

    def __init__(self):
        self.users = {}
        self.groups = []
        self.posts = []
        self.calls = []
        self.peers = set()  # the addresses that requests have come from
        self.faults = Faults()
        self.rate_limits = False
        self._numbers = itertools.count(1)
        self._last_call = 0
        self._in_flight = 0

    async def __aenter__(self):
        @web.middleware
        async def note_peer(request, handler):
            self.peers.add(request.remote)
            return await handler(request)

        app = web.Application(middlewares=[note_peer])
        app.add_routes(self._routes())
        self._runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    @abstractmethod
    def settings(self):
        """The platform's table in the bot's configuration."""

    # People and groups

    def user(self, name, *, handle=None, kind="person", reachable=False):
        """Make an account that is in no group."""
        id_ = self._new_id(kind)
        user = User(id_, name, f"user{id_[-6:]}" if handle is None else handle, kind, reachable)
        self.users[user.id] = user
        return user

    def group(self, title="Group", *, basic=False):
        """Make a group that holds its owner alone."""
        group = Group(self._new_id("basic" if basic else "group"), title, self.user("Owner"))
        group.basic = basic
        group.members[group.owner] = Member(frozenset({"owner"}))
        group.channels.append(Channel(self._new_id("channel"), group))
        self.groups.append(group)
        return group

    def join(self, group, who, *rights):
        """Add a user, or a new one of that name. With any of `world.RIGHTS` they are an admin."""
        user = self.user(who) if isinstance(who, str) else who
        self._change(group, user, present=True, rights=frozenset(rights))
        return user

    def set_rights(self, group, user, *rights):
        """Promote or demote someone, or the bot."""
        self._change(group, user, rights=frozenset(rights))

    def leave(self, group, user):
        self._change(group, user, present=False, rights=frozenset())

    def add_bot(self, group, rights=MODERATING):
        self.join(group, self.bot, *rights)

    def remove_bot(self, group):
        self.leave(group, self.bot)

    def restrict(self, group, user, until, *, silenced=True):
        """Restrict as an admin would, by hand; 0 lifts it. Only Telegram has `silenced=False`."""
        self._change(group, user, restricted_until=until, silenced=silenced)

    @abstractmethod
    def outrank(self, group, user):
        """Put a member beyond the bot's reach: an admin on Telegram, a higher role on Discord."""

    @abstractmethod
    def topic(self, group, creator):
        """Open a forum topic or a thread, and return its channel."""

    @abstractmethod
    def staff_room(self, group):
        """Return a new channel that holds the bot and the group's present admins."""

    # What members do

    @abstractmethod
    def post(self, where, user, text, *, reply_to=None, mention=None, kind="text", at=None):
        """Send a message dated `at`, and return it.

        `kind` is where the text goes: "text", "caption", "poll" (an option), "forward" or
        "sticker" (its emoji).
        """

    @abstractmethod
    def react(self, message, user, emoji):
        """Put a reaction on a message, and return it as a message that the bot may delete."""

    @abstractmethod
    def share(self, where, user, name):
        """Send a file of that name, with no text."""

    @abstractmethod
    def name_topic(self, group, creator, name):
        """Open a topic or a thread, with the notice that the platform posts of that."""

    @abstractmethod
    def rename_topic(self, topic, user, name): ...

    @abstractmethod
    def edit(self, message, text):
        """Edit a message of kind "text"."""

    @abstractmethod
    def preview(self, message):
        """Deliver a message again with its text unchanged, as a link preview does."""

    @abstractmethod
    def command(self, where, user, name, *, reply_to=None, **options):
        """Run a slash command, and return the `Ask`.

        Options are text, in the menu's order, but for `member`, a user; `channel`; and `file`,
        a name and its bytes. On Discord `reply_to` stands for naming that message's author.
        """

    @abstractmethod
    def report(self, message, user):
        """Report in private: by a forward on Telegram, from the message's menu on Discord."""

    @abstractmethod
    def forge(self, post, user, data):
        """Press a button of any data on a post, and return the `Ask`."""

    def press(self, post, user, words):
        """Press the button whose label or data holds `words`."""
        assert post.visible_to(user), f"{user} cannot see {post}"
        return self.forge(post, user, post.button(words).data)

    @abstractmethod
    def malformed(self, group):
        """Deliver a message event that lacks fields which it must have."""

    # What the bot did

    def posts_in(self, group):
        """List what every member of a group saw from the bot, removed since or not."""
        return [post for post in self.posts if post.public and post.channel.group is group]

    def posts_to(self, user):
        """List what was for one person's eyes only."""
        return [post for post in self.posts if post.only is user]

    def answers(self, ask):
        """List what the bot has shown the asker since."""
        return [post for post in self.posts[ask.earlier :] if post.visible_to(ask.user)]

    def called(self, action):
        """List the calls of "delete", "mute", "unmute", "ban", "unban", "send" or a method."""
        return [call for call in self.calls if action in (call.action, call.method)]

    @property
    @abstractmethod
    def connected(self):
        """Whether a bot is listening for events."""

    async def until(self, condition, seconds=10):
        """Wait for a function to return something true, and return that."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):  # noqa: ASYNC110 - it may be any condition
                await asyncio.sleep(0.005)
        return result

    @abstractmethod
    async def delivered(self, seconds=10):
        """Wait until the bot has taken every event so far."""

    async def settled(self, quiet=0.05, seconds=10):
        """Wait until every event is taken, and no call has been made for `quiet` seconds."""
        await self.delivered(seconds)
        start = time.time()
        await self.until(
            lambda: not self._in_flight and time.time() - max(start, self._last_call) > quiet,
            seconds,
        )

    # For the platforms

    @abstractmethod
    def _routes(self): ...

    @abstractmethod
    def _new_id(self, kind): ...

    @abstractmethod
    def _member_changed(self, group, user, before):
        """Tell the bot what the platform would."""

    @abstractmethod
    def _failure(self, error):
        """Render an ApiError as a response."""

    @abstractmethod
    def _too_many(self, seconds):
        """Make the ApiError of a 429."""

    def _change(self, group, user, **changes):
        before = group.members.get(user, Member(present=False))
        group.members[user] = Member(**vars(before) | changes)
        self._member_changed(group, user, before)

    def _add_reaction(self, message, user, emoji):
        reaction = Message("", message.channel, user, emoji, time.time())
        message.reactions.append(reaction)
        return reaction

    def _ask(self, user, channel, message=None):
        return Ask(user, channel, len(self.posts), message)

    async def _serve(self, request, call, handle, *, background=False):
        """Record a call and answer it, unless a fault is due. `background` is a long poll."""
        self.calls.append(call)
        self._in_flight += not background
        try:
            response = await self._under_fault(self.faults.draw(call), handle)
        except ApiError as error:
            call.error, response = error.text, self._failure(error)
        finally:
            if not background:
                self._in_flight -= 1
                self._last_call = time.time()
        call.status = 0 if response is None else response.status
        if response is None and request.transport:
            request.transport.abort()
        return web.Response() if response is None else response

    async def _under_fault(self, fault, handle):
        kind = fault and fault.kind
        if kind == "error":
            raise ApiError(503, "Service Unavailable")
        if kind == "limit":
            raise self._too_many(fault.seconds)
        if kind == "refusal":
            raise fault.error
        if kind == "page":
            return html_page(fault.status, fault.seconds)
        if kind in ("timeout", "slow"):
            await asyncio.sleep(fault.seconds)
        if kind == "timeout":
            return None
        response = await handle()
        return None if kind == "lost" else response
