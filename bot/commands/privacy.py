"""/privacy, /mydata and /forgetme: what is kept, a member's own copy of it, and its erasure."""

from datetime import UTC, datetime
from typing import Any

import orjson

from bot.casework.erasure import erase_member
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.cases import Case, Origin
from bot.domain.groups import Group
from bot.store.database import Transaction
from bot.text.posts import NO_GROUP, Button, File, Link, Post, lines, say

MOST_EXPORTED = 1_000  # of the longest texts, still a file that both platforms take


async def privacy(call: Call) -> Answer:
    catalogue, kept = call.catalogue, call.context.config.privacy
    address = kept.policy_url
    text = lines(
        say(catalogue, "privacy.read"),
        say(catalogue, "privacy.recent"),
        say(catalogue, "privacy.kept", length=catalogue.duration(kept.keep_evidence)),
        say(catalogue, "privacy.record"),
        say(catalogue, "privacy.removal", length=catalogue.duration(kept.keep_after_removal)),
        say(catalogue, "privacy.choices"),
        say(catalogue, "privacy.policy", address=Link(address, address)) if address else None,
    )
    return Answer(Post(text))


async def my_data(call: Call) -> Answer:
    member = call.user.id
    held = await call.read(lambda store: _collect(store, _groups(call), member))
    if not any(held.values()):
        return Answer(call.post("mydata.none"), private=True)
    content = orjson.dumps({"member": member} | held, option=orjson.OPT_INDENT_2)
    post = Post(say(call.catalogue, "mydata.attached"), file=File("my-data.json", content))
    return Answer(post, private=True)


async def forget_me(call: Call) -> Answer:
    catalogue = call.catalogue
    group = call.found.id if call.found else NO_GROUP
    text = lines(say(catalogue, "forgetme.ask"), (), say(catalogue, "forgetme.stays"))
    return Answer(Post(text, ((Button(catalogue("button.erase"), group, "erase"),),)), private=True)


async def erase(call: Call) -> Answer:
    """Erase the presser's own data. The answer is always the same, so it betrays no report."""
    if not call.request.pressed:
        raise ObjectionError("refuse.expired")
    async with call.effect() as store:
        await erase_member(store, _groups(call), call.user)
    text = lines(say(call.catalogue, "forgetme.done"), (), say(call.catalogue, "forgetme.stays"))
    return Answer(Post(text), private=True, replace=True)


def _groups(call: Call) -> dict[int, Group]:
    """Leave out other platforms' groups, where the same id is another person's."""
    return {group.id: group for group in call.context.stored_groups()}


async def _collect(store: Transaction, groups: dict[int, Group], member: str) -> dict[str, Any]:
    cases = await store.cases.of_member(member, limit=MOST_EXPORTED)
    exemption = f"member:{member}"
    return {
        "cases": [
            _describe(groups[case.group], case)
            for case in cases
            # That a message was reported, and nothing more, could point to who reported it.
            if case.group in groups and (case.penalised or case.origin is not Origin.REPORT)
        ],
        "reports_made": [
            {"group": groups[group].title, "time": _date(time), "reason": report.reason}
            for group, _, time, report in await store.reports.made_by(member)
            if group in groups
        ],
        "concerns": [
            {
                "group": groups[concern.group].title,
                "time": _date(concern.opened_at),
                "texts": [message.text for message in concern.messages],
            }
            for concern in await store.concerns.of_member(member)
            if concern.group in groups
        ],
        "protected_in": [g.title for g in groups.values() if member in g.protected],
        "settings_changed": [
            {"group": groups[group].title, "time": _date(change.time), "command": change.summary}
            for group, change in await store.changes.made_by(member)
            if group in groups
        ],
        "alerts_from": [
            groups[group].title
            for group in await store.subscribers.groups_of(member)
            if group in groups
        ],
        "friends": [
            {"group": group.title, "member": other}
            for group in groups.values()
            for pair in sorted(group.friends)
            if member in pair
            for other in set(pair) - {member}
        ],
        "exempt_in": [g.title for g in groups.values() if exemption in g.settings.exemptions],
    }


def _describe(group: Group, case: Case) -> dict[str, Any]:
    """Leave out what is another person's: the target, reporters, the moderator and their note."""
    return {
        "group": group.title,
        "number": case.number,
        "time": _date(case.offence.time),
        "name": case.evidence.author_name,
        "handle": case.evidence.author_handle,
        "text": case.evidence.words,
        "categories": case.offence.categories,
        "actions": case.imposed,
        "strike": case.live and case.offence.strike,
        "overturned": case.offence.void,
        "appeal": case.evidence.plea,
    }


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
