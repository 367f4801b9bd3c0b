"""Which handler answers which address, and under what rate limit."""

from functools import partial
from urllib.parse import unquote

import orjson
from aiohttp import web

from tests.servers.base import ApiError, json_response
from tests.servers.discord.automod import AutoMod
from tests.servers.discord.markup import invalid
from tests.servers.discord.rest import Rest
from tests.servers.faults import CallLimit
from tests.servers.world import ApiCall

PREFIX = "/api/v10"
# Discord publishes only the overall limit; these buckets are the ones commonly met.
BUCKETS = {"send": (5, 5), "delete": (5, 1), "bulk_delete": (1, 1), "time_out": (10, 10)}
OTHER_BUCKET, OVERALL = (5, 1), (50, 1)
ACTIONS = {"bulk_delete": "delete", "time_out": "mute", "callback": "acknowledge"}


def too_many(seconds, overall=False):
    extra = {"retry_after": seconds, "global": overall}
    return ApiError(429, "You are being rate limited.", **extra)


class Routes:
    def __init__(self, server):
        self._server = server
        self._overall = CallLimit(*OVERALL)
        self._windows = {}

    def table(self):
        rest, interactions = Rest(self._server), self._server.interactions
        original = "/webhooks/{application}/{token}/messages/@original"
        reaction = "/channels/{channel}/messages/{message}/reactions/{emoji}/{user}"
        automod, rules = AutoMod(self._server), "/guilds/{guild}/auto-moderation/rules"
        handlers = {
            f"GET {rules}": automod.rules,
            f"POST {rules}": automod.create_rule,
            f"PATCH {rules}/{{rule}}": automod.edit_rule,
            f"DELETE {rules}/{{rule}}": automod.delete_rule,
            "GET /users/@me": rest.me,
            "POST /users/@me/channels": rest.open_private,
            "GET /oauth2/applications/@me": rest.application,
            "GET /gateway/bot": rest.gateway,
            "GET /guilds/{guild}": rest.guild,
            "GET /guilds/{guild}/channels": rest.channels,
            "GET /guilds/{guild}/members/{user}": rest.member,
            "PATCH /guilds/{guild}/members/{user}": rest.time_out,
            "GET /guilds/{guild}/bans/{user}": rest.ban_of,
            "PUT /guilds/{guild}/bans/{user}": rest.ban,
            "DELETE /guilds/{guild}/bans/{user}": rest.unban,
            "GET /channels/{channel}": rest.channel,
            "GET /channels/{channel}/messages": rest.history,
            "POST /channels/{channel}/messages": rest.send,
            "POST /channels/{channel}/messages/bulk-delete": rest.bulk_delete,
            "GET /channels/{channel}/messages/{message}": rest.message,
            "PATCH /channels/{channel}/messages/{message}": rest.edit,
            "DELETE /channels/{channel}/messages/{message}": rest.delete,
            f"DELETE {reaction}": rest.remove_reaction,
            "PUT /applications/{application}/commands": interactions.register,
            "POST /interactions/{interaction}/{token}/callback": interactions.callback,
            "POST /webhooks/{application}/{token}": interactions.follow_up,
            f"PATCH {original}": interactions.edit_original,
            f"DELETE {original}": interactions.delete_original,
        }
        return [
            web.route(key.split()[0], PREFIX + key.split()[1], partial(self._answer, handler))
            for key, handler in handlers.items()
        ]

    async def _answer(self, handler, request):
        name, path, body = handler.__name__, request.match_info, await _body(request)
        reason = unquote(request.headers.get("X-Audit-Log-Reason", ""))
        call = ApiCall(ACTIONS.get(name, name), name, {**path, **body, "reason": reason})
        if call.action == "mute" and not body["communication_disabled_until"]:
            call.action = "unmute"

        async def handle():
            headers = {}
            if "token" not in path:
                if request.headers.get("Authorization") != f"Bot {self._server.token}":
                    raise ApiError(401, "401: Unauthorized", code=0)
                headers = self._keep_rate(name, path.get("channel") or path.get("guild"))
            if len(reason) > 512:
                raise invalid("reason")
            result = handler(body, **path)
            if result is None:
                return web.Response(status=204, headers=headers)
            return json_response(result, headers=headers)

        return await self._server._serve(request, call, handle)

    def _keep_rate(self, name, key):
        if not self._server.rate_limits:
            return _limit_headers(name, 1000, 999, 0.001)
        window = self._windows.setdefault(name, CallLimit(*BUCKETS.get(name, OTHER_BUCKET)))
        if wait := self._overall.wait(None):
            raise too_many(wait, overall=True)
        if wait := window.wait(key):
            raise too_many(wait)
        self._overall.count(None)
        window.count(key)
        return _limit_headers(name, window.limit, window.remaining(key), window.seconds)


def _limit_headers(bucket, limit, remaining, reset_after):
    values = {"Bucket": bucket, "Limit": limit, "Remaining": remaining, "Reset-After": reset_after}
    return {f"X-RateLimit-{name}": str(value) for name, value in values.items()}


async def _body(request):
    if request.content_type == "multipart/form-data":
        form = await request.post()
        file = form["files[0]"]
        return orjson.loads(form["payload_json"]) | {"file": (file.filename, file.file.read())}
    body = orjson.loads(await request.read() or "{}")
    return {"items": body} if isinstance(body, list) else {**request.query, **body}
