"""Slash commands and buttons: their registration, the three seconds, and the replies."""

import re
import time
from dataclasses import dataclass

from tests.servers.base import ApiError
from tests.servers.discord import objects
from tests.servers.discord.markup import invalid
from tests.servers.discord.rest import show, unknown
from tests.servers.world import Ask, Post

COMMAND, PRESS, SUBMISSION = 2, 3, 5
SLASH, MESSAGE_MENU = 1, 3
REPLY, DEFERRED_REPLY, DEFERRED_UPDATE, MODAL = 4, 5, 6, 9
STRING, USER, CHANNEL, ROLE, ATTACHMENT = 3, 6, 7, 8, 11


@dataclass
class Interaction:
    ask: Ask
    kind: int
    original: Post | None = None
    ephemeral: bool = False
    thinking: bool = False  # the asker still sees that the bot is working on it


def _check(entry, what):
    if not re.fullmatch(r"[-\w]{1,32}", entry["name"]) or entry["name"] != entry["name"].lower():
        raise invalid(f"{what} name")
    if not 1 <= len(entry["description"]) <= 100:
        raise invalid(f"description of {entry['name']}")
    if len(entry.get("choices", [])) > 25 or len(entry.get("options", [])) > 25:
        raise invalid(f"too many items in {entry['name']}")
    required = [option.get("required", False) for option in entry.get("options", [])]
    if required != sorted(required, reverse=True):
        raise invalid("required options must come first")
    for option in entry.get("options", []):
        _check(option, "option")


class Interactions:
    def __init__(self, server):
        self._server = server
        self.by_token = {}

    def register(self, body, application):
        for command in body["items"]:
            if command.get("type", SLASH) == SLASH:
                _check(command, "command")
            elif command.get("description") or not 1 <= len(command["name"]) <= 32:
                raise invalid("context menu")
        self._server.commands = {command["name"]: command for command in body["items"]}
        return body["items"]

    def run(self, ask, name, given):
        """Run a command as a client would. Hiding it from members is left out: servers can."""
        command = self._server.commands[name]
        assert ask.channel or 1 in command.get("contexts", [1]), f"/{name} is not offered in DMs"
        declared = {option["name"]: option for option in command.get("options", [])}
        missing = [key for key, it in declared.items() if it.get("required") and key not in given]
        assert not missing, f"/{name} requires {missing}"
        resolved = {}
        options = [self._option(declared[key], it, resolved) for key, it in given.items()]
        data = {"type": SLASH, "name": name, "options": options, "resolved": resolved}
        return self._create(ask, COMMAND, data)

    def run_on(self, ask, message, label="Report"):
        (name,) = (each for each in self._server.commands if label in each)
        assert self._server.commands[name]["type"] == MESSAGE_MENU
        resolved = {"messages": {message.id: self._server.as_stored(message)}}
        data = {"type": MESSAGE_MENU, "name": name, "target_id": message.id, "resolved": resolved}
        return self._create(ask, COMMAND, data)

    def press(self, ask, custom_id):
        data = {"component_type": 2, "custom_id": custom_id}
        return self._create(ask, PRESS, data, message=ask.message.payload)

    def callback(self, body, interaction, token):
        it = self.by_token.get(token)
        if it and it.ask.acknowledged:
            raise ApiError(400, "Interaction has already been acknowledged.", code=40060)
        if it is None or time.time() - it.ask.time > 3:
            raise unknown("interaction", 10062)
        data = body.get("data", {})
        it.ephemeral = bool(data.get("flags", 0) & objects.EPHEMERAL)
        it.thinking = body["type"] == DEFERRED_REPLY
        if body["type"] == REPLY:
            it.original = self._reply(it, data, it.ephemeral)
        elif body["type"] == DEFERRED_UPDATE:
            it.original = it.ask.message
        it.ask.acknowledged = True
        if body["type"] == MODAL:
            self._open_form(token, data)
        return {"interaction": {"id": interaction, "type": COMMAND}}

    def _open_form(self, token, form):
        it = self.by_token.pop(token)  # a form is the whole answer
        (field,) = form["components"]
        lengths = {form["title"]: 45, form["custom_id"]: 100, field["label"]: 45}
        lengths[field.get("description", "")] = 100
        if it.kind == SUBMISSION or any(len(text) > most for text, most in lengths.items()):
            raise invalid("modal")
        it.ask.form = form
        if it.ask.types is not None:
            self.submit(it.ask, it.ask.types)

    def submit(self, ask, text):
        """Send the form that a command or a press opened."""
        (field,) = ask.form["components"]
        box = {"type": 4, "custom_id": field["component"]["custom_id"], "value": text}
        data = {"custom_id": ask.form["custom_id"], "components": [{"type": 18, "component": box}]}
        ask.acknowledged, ask.time = False, time.time()
        pressed = {"message": ask.message.payload} if ask.message else {}
        return self._create(ask, SUBMISSION, data, **pressed)

    def edit_original(self, body, application, token):
        it = self._acknowledged(token)
        if it.thinking:
            it.original, it.thinking = self._reply(it, body, it.ephemeral), False
        elif it.original is None or it.original.deleted:
            raise unknown("Message", 10008)
        else:
            kept = it.original.buttons
            show(self._server, it.original, body)
            it.original.buttons = it.original.buttons if "components" in body else kept
            it.original.edits += 1
        return it.original.payload

    def delete_original(self, body, application, token):
        it = self._acknowledged(token)
        if not it.thinking and (it.original is None or it.original.deleted):
            raise unknown("Message", 10008)
        it.thinking = False
        if it.original:
            it.original.delete()

    def follow_up(self, body, application, token):
        it = self._acknowledged(token)
        if it.thinking:
            return self.edit_original(body, application, token)
        return self._reply(it, body, body.get("flags", 0) & objects.EPHEMERAL).payload

    def _acknowledged(self, token):
        it = self.by_token.get(token)
        if it is None or not it.ask.acknowledged:
            raise unknown("Webhook", 10015)
        if time.time() - it.ask.time > 15 * 60:
            raise ApiError(401, "Invalid Webhook Token", code=50027)
        return it

    def _reply(self, it, body, ephemeral):
        server, channel = self._server, it.ask.channel
        only = it.ask.user if ephemeral or channel is None else None
        post = Post(server.message_id(channel), channel, server.bot, "", time.time(), only=only)
        show(server, post, body)
        server.posts.append(post)
        return post

    def _option(self, option, value, resolved):
        server = self._server
        if option["type"] == STRING:
            choices = [choice["value"] for choice in option.get("choices", [])]
            assert not choices or value in choices, f"{value} is not among {choices}"
            value = str(value)
        elif option["type"] == ATTACHMENT:
            attached = server.upload(*value)
            value = attached["id"]
            resolved.setdefault("attachments", {})[value] = attached
        else:
            kind = {USER: "users", ROLE: "roles", CHANNEL: "channels"}[option["type"]]
            named = objects.user(value) if kind == "users" else {"id": value.id, "name": value.name}
            resolved.setdefault(kind, {})[value.id] = named
            value = value.id
        return {"name": option["name"], "type": option["type"], "value": value}

    def _create(self, ask, kind, data, **fields):
        server = self._server
        id_ = server._new_id("interaction")
        self.by_token[f"token{id_}"] = Interaction(ask, kind)
        event = {"id": id_, "token": f"token{id_}", "application_id": server.bot.id, "version": 1}
        event |= {"type": kind, "data": data, "attachment_size_limit": 10 * 2**20, **fields}
        group = ask.channel and ask.channel.group
        if group:
            guild = server.guilds[group.id]
            permissions = {"permissions": str(guild.permissions(ask.user))}
            event |= {"guild_id": group.id, "channel_id": ask.channel.id}
            event["member"] = guild.full_member(ask.user) | permissions
        else:
            ask.user.reachable = True
            event |= {"channel_id": server.private_channel(ask.user)}
            event["user"] = objects.user(ask.user)
        server.gateway.dispatch(group, "INTERACTION_CREATE", event)
        return ask
