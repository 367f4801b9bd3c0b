"""Discord's limits on a message, and what a client shows for its Markdown."""

import re

from tests.servers.base import ApiError
from tests.servers.world import Button, Content

TOKEN = re.compile(
    r"""\\(?P<escaped>[^0-9A-Za-z\s])
    | <@!?(?P<user>\d+)>
    | \[(?P<label>(?:\\.|[^\]\\])*)\]\(<?(?P<target>https?://[^\s>)]+)>?\)
    | (?P<address>(?:https?://|discord\.gg/)[^\s<|]+)
    | (?P<spoiler>\|\|)
    | \*\*? | __? | ~~ | `+ | ^(?:\#{1,3}|-\#|>|-)\ """,
    re.VERBOSE | re.MULTILINE,
)
PING = re.compile(r"<@!?(\d+)>|<@&(\d+)>|@(everyone|here)")


def invalid(field):
    return ApiError(400, f"Invalid Form Body: {field}", code=50035)


def render(body, users):
    text = body.get("content") or ""
    descriptions = [embed.get("description", "") for embed in body.get("embeds") or []]
    if len(text) > 2000:
        raise invalid("content")
    if max(map(len, descriptions), default=0) > 4096 or sum(map(len, descriptions)) > 6000:
        raise invalid("embeds")
    content = Content(pings=_pings(text, body.get("allowed_mentions")))
    _show(content, "\n".join(filter(None, (text, *descriptions))), users)
    return content


def buttons(body):
    rows = [row["components"] for row in body.get("components") or []]
    if len(rows) > 5 or not all(1 <= len(row) <= 5 for row in rows):
        raise invalid("components")
    found = [Button(k["label"], k.get("custom_id", ""), k.get("url", "")) for r in rows for k in r]
    ids = [button.data for button in found if not button.url]
    if len(set(ids)) < len(ids) or not all(1 <= len(id_) <= 100 for id_ in ids):
        raise invalid("custom_id")
    if not all(1 <= len(button.label) <= 80 for button in found):
        raise invalid("label")
    return found


def _pings(text, allowed):
    """Only content pings, never an embed; and a backslash does not stop it."""
    allowed = {"parse": ["users", "roles", "everyone"]} if allowed is None else allowed
    parse, users = allowed.get("parse", []), [str(id_) for id_ in allowed.get("users", [])]
    if len(users) > 100:
        raise invalid("allowed_mentions")
    pings = set()
    for user, role, everyone in PING.findall(text):
        if user and ("users" in parse or user in users):
            pings.add(user)
        elif role and "roles" in parse:
            pings.add(f"role:{role}")
        elif everyone and "everyone" in parse:
            pings.add("everyone")
    return pings


def _show(content, source, users):
    position, hidden_from = 0, None
    for token in TOKEN.finditer(source):
        content.text += source[position : token.start()] + (token["escaped"] or "")
        position = token.end()
        if token["user"]:
            user = users.get(token["user"])
            content.text += user.name if user and user.kind != "alias" else "@unknown-user"
        elif address := token["target"] or token["address"]:
            content.links.append(address)
            content.text += re.sub(r"\\(.)", r"\1", token["label"] or address)
        elif token["spoiler"] and hidden_from is None:
            hidden_from = len(content.text)
        elif token["spoiler"]:
            content.spoilers.append(content.text[hidden_from:])
            hidden_from = None
    content.text += source[position:]
