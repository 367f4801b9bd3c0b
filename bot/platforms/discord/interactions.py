"""Commands, presses and forms: acknowledged at once, answered when the core is ready."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import discord
from cachetools import TTLCache
from discord import InteractionResponseType, InteractionType
from tenacity import stop_before_delay

from bot import clock
from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.pacing.retry import retry
from bot.platforms.base import MenuEntry, RefusedError, TransientError
from bot.platforms.buttons import read_button
from bot.platforms.discord import modals, routes
from bot.platforms.discord.client import Client
from bot.platforms.discord.content import is_written
from bot.platforms.discord.errors import (
    ALREADY_ACKNOWLEDGED,
    UNKNOWN_MESSAGE,
    translated,
    until_answered,
)
from bot.platforms.discord.internals import Payload, body_of
from bot.platforms.discord.menu import COMMAND_OF_LABEL, PICKERS, commands
from bot.platforms.discord.messages import Reader, person_of
from bot.platforms.discord.rendering import render
from bot.text.posts import Post
from policies.message import Message

LIFETIME = 15 * 60
DEFER_SECONDS = 3  # after which Discord tells the user that the bot did not respond
COMMAND, PRESS = InteractionType.application_command.value, InteractionType.component.value
SUBMISSION = InteractionType.modal_submit.value  # of a form
DEFER_PRESS = {"type": InteractionResponseType.deferred_message_update.value}
DEFER_COMMAND = {
    "type": InteractionResponseType.deferred_channel_message.value,
    "data": {"flags": discord.MessageFlags.ephemeral.flag},
}

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Open:
    deferral: asyncio.Task[None] | None  # None if it was made before a restart
    thinking: bool  # Discord shows that the bot is, until the first answer takes that spot


class Interactions:
    """Remembers how each interaction was acknowledged, for as long as it can be answered."""

    def __init__(self, client: Client, reader: Reader, menu: Sequence[MenuEntry]) -> None:
        self._client, self._reader = client, reader
        self._menu = {entry.name: entry for entry in menu}
        self._open: TTLCache[str, _Open] = TTLCache(10_000, ttl=LIFETIME)
        # The messages that forms are open for, by reporter and id.
        self._subjects: TTLCache[tuple[str, str], Message] = TTLCache(10_000, ttl=LIFETIME)

    async def register(self) -> None:
        ids, body = {"id": self._client.application_id}, commands(list(self._menu.values()))
        try:
            await until_answered(
                "list commands",
                lambda: self._client.request("PUT", routes.COMMANDS, ids, json=body),
            )
        except RefusedError as error:
            log.error("Discord refused the list of commands: %s", error.__cause__)

    def accept(self, event: Payload) -> Request | None:
        """Start to acknowledge an interaction, and return its request unless a form comes first."""
        request = self._translate(event)
        if request is None:
            return None
        if event["type"] != SUBMISSION and request.command in modals.ASK_FOR_REASON:
            self._respond(request, event, self._form_for(request, event["data"]))
            return None
        self._respond(request, event, DEFER_PRESS if request.pressed else DEFER_COMMAND)
        return request

    def _translate(self, event: Payload) -> Request | None:
        if event["type"] not in (COMMAND, PRESS, SUBMISSION):
            return None
        member = event.get("member")
        user = person_of(member["user"] if member else event["user"], member)
        guild = self._client.available(event.get("guild_id"))
        from_staff = bool(
            guild and member and self._reader.moderates(guild, user.id, member["roles"])
        )
        request = Request(
            id=event["id"],
            user=user,
            line="",
            place=Place(event["channel_id"]) if member else Place(user.id, private=True),
            time=discord.utils.snowflake_time(int(event["id"])).timestamp(),
            chat=event.get("guild_id"),
            from_staff=from_staff,
            token=event["token"],
        )
        data = event["data"]
        if event["type"] == SUBMISSION:
            request = replace(request, options=modals.filled_in(data))
        if "message" in event:  # a button, or the form that a button opened
            return _press(request, event)
        if event["type"] == SUBMISSION:
            command, _, message_id = data["custom_id"].partition(" ")
            subject = self._subjects.pop((user.id, message_id), None)
            return replace(request, line=command, subject=subject, message_id=message_id)
        if "target_id" in data:
            return self._on_message(request, data, guild)
        return self._command(request, data)

    def _form_for(self, request: Request, data: Payload) -> Payload:
        """A form's id holds its request, so that it outlasts a restart."""
        if request.pressed:
            return modals.modal(request.command, data["custom_id"])
        if request.user and request.subject:  # its author may delete it while the form is open
            self._subjects[request.user.id, request.subject.id] = request.subject
        return modals.modal(request.command, f"{request.command} {data['target_id']}")

    def _respond(self, request: Request, event: Payload, response: Payload) -> None:
        deferral = asyncio.create_task(self._defer(event, response))
        self._open[request.id] = _Open(deferral, thinking=response is DEFER_COMMAND)

    async def answer(self, request: Request, post: Post | None, *, rewrite: bool) -> None:
        if not request.token or clock.now() - request.time > LIFETIME:
            raise RefusedError(Refusal.UNREACHABLE)
        interaction = self._open.setdefault(request.id, _Open(None, thinking=not request.pressed))
        if interaction.deferral:
            await asyncio.shield(interaction.deferral)
        if post:
            in_place = rewrite or interaction.thinking
            body = body_of(render(post, self._reader.webhooks, ephemeral=not in_place))
            with translated():
                method, path = (
                    ("PATCH", routes.FIRST_ANSWER) if in_place else ("POST", routes.FOLLOW_UP)
                )
                await self._call(method, path, request.token, **body)
        elif interaction.thinking:
            with translated(UNKNOWN_MESSAGE):
                await self._call("DELETE", routes.FIRST_ANSWER, request.token)
        interaction.thinking = False

    async def _call(self, method: str, path: str, token: str, **body: Any) -> None:
        ids = {"webhook_id": self._client.application_id, "webhook_token": token}
        await self._client.request(method, path, ids, **body)

    async def _defer(self, event: Payload, response: Payload) -> None:
        """A request that is acknowledged too late still takes effect, but gets no answer."""
        ids = {"webhook_id": event["id"], "webhook_token": event["token"]}
        attempts = 0

        async def attempt() -> None:
            nonlocal attempts
            attempts += 1
            with translated():
                await self._client.request("POST", routes.CALLBACK, ids, json=response)

        give_up = stop_before_delay(DEFER_SECONDS)
        try:
            with suppress(TransientError):
                await retry(attempt, on=TransientError, longest=0.4, give_up=give_up)
        except RefusedError as error:
            # On a later attempt, it may be this process's earlier one that got through.
            if attempts == 1 and getattr(error.__cause__, "code", 0) == ALREADY_ACKNOWLEDGED:
                log.error("Another copy of the bot is running with this Discord token")

    def _command(self, request: Request, data: Payload) -> Request:
        given = {option["name"]: option["value"] for option in data.get("options", ())}
        resolved = data.get("resolved", {})
        # For a while after an upgrade, clients can still offer a command that is gone.
        options = self._menu[data["name"]].options if data["name"] in self._menu else ()
        texts = {
            it.name: given[it.name] for it in options if it.name in given and it.name not in PICKERS
        }
        if kind := next((kind for kind in ("role", "channel") if kind in given), None):
            name = resolved[f"{kind}s"][given[kind]]["name"]
            request = replace(request, scope=f"{kind}:{given[kind]}", scope_name=name)
        if user := given.get("member"):
            person = person_of(resolved["users"][user], resolved.get("members", {}).get(user))
            request = replace(request, person=person)
        if file := given.get("file"):
            request = replace(request, attachment=resolved["attachments"][file]["url"])
        return replace(request, line=data["name"], options=texts)

    def _on_message(self, request: Request, data: Payload, guild: discord.Guild | None) -> Request:
        message = data["resolved"]["messages"][data["target_id"]]
        subject = self._reader.read(guild, message, ()) if guild and is_written(message) else None
        return replace(request, line=COMMAND_OF_LABEL.get(data["name"], ""), subject=subject)


def _press(request: Request, event: Payload) -> Request | None:
    button = read_button(event["data"]["custom_id"])
    if button is None:
        return None
    (group, line), post = button, event["message"]
    return replace(
        request,
        pressed=True,
        unseen=bool(post.get("flags", 0) & discord.MessageFlags.ephemeral.flag),
        group=group,
        line=line,
        message_id=post["id"],
    )
