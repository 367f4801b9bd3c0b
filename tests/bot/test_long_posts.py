"""The longest posts that members and admins can provoke all arrive."""

import pytest

from bot.commands.settings import MOST_EXEMPTIONS
from policies.durations import DAY
from tests.bot.stage import THREAT, shown

# Telegram counts an emoji twice, Discord's escapes double a star, and both break up addresses.
FILLERS = ["😡", "*", "a."]


@pytest.fixture(params=["en", "ar"])
async def bot(request, stopped_bot, group, monkeypatch):
    # Otherwise a flood of long messages is judged one at a time, with a rest after each.
    monkeypatch.setattr("bot.runtime.overflow.LONG_AT_ONCE", 1_000)
    await stopped_bot.start(language=request.param)
    return stopped_bot


@pytest.fixture(autouse=True)
def nothing_is_refused(server):
    yield
    assert [call.error for call in server.calls if call.status == 400] == []


async def test_cards_lists_and_notices(bot, server, group, owner):
    for filler in FILLERS:
        name, text = (filler * 64)[:64], (filler * 1_900)[:1_900]
        victim, *attackers = (server.join(group, name) for _ in range(45))
        for attacker in attackers:
            server.post(group, attacker, f"{THREAT} حمار عبد {text}", mention=victim)
        await bot.settle()
        number = str(len(await bot.cases(group)))
        assert await bot.command(None, attackers[-1], "appeal", case=number, reason=text)
        card = server.posts_to(owner)[-1]
        assert (len(card.spoilers), len(card.links)) == (8, 1)
    await bot.after(DAY)
    assert len(server.posts_to(owner)[-1].spoilers) == 10


async def test_settings_at_their_limits(bot, server, group, owner):
    rule = '[[rules]]\nname = "{}"\nmin_severity = 0.4\nstrike = true\nmute = "27d23h"\n'
    rule += 'actions = ["delete", "warn", "mute", "ban", "escalate"]\n'
    words = ", ".join(f'"{"ك" * 95}{number}"' for number in range(200))
    policy = f"blocked_words = [{words}]\n"
    policy += "".join(rule.format(f"{'😡' * 95}{number}") for number in range(100))
    for _ in range(MOST_EXEMPTIONS):
        server.command(group, owner, "exempt", member=server.join(group, "😡" * 32))
    await bot.settle()
    await bot.command(group, owner, "policy", action="import", file=("p.toml", policy.encode()))

    assert "😡" in shown(*await bot.command(group, owner, "policy"))
    assert "😡" in shown(*await bot.command(group, owner, "exempt"))
    assert "😡" in shown(*await bot.command(group, owner, "policy", action="set", value="x.y 1"))
    (listed,) = (post.file for post in await bot.command(group, owner, "words") if post.file)
    assert len(listed[1].splitlines()) == 200
