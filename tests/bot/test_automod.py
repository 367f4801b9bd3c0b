"""Blocked words, enforced by Discord's AutoMod once an admin asks."""

import pytest

from policies.durations import HOUR
from tests.bot.stage import INSULT, shown
from tests.servers.world import RIGHTS

THEIRS = {"id": "1", "name": "Rifq", "creator_id": "2"}  # an admin's own, whatever its name


@pytest.fixture
def rules(server, group):
    server.automod_rules[group.id].append(dict(THEIRS))
    return server.automod_rules[group.id]


def keywords(rules):
    assert rules[0] == THEIRS
    return [rule["trigger_metadata"]["keyword_filter"] for rule in rules[1:]]


async def switch(bot, group):
    (panel,) = await bot.command(group, group.owner, "settings")
    return shown(*await bot.press(panel, group.owner, "AutoMod"))


async def block(bot, group, words):
    await bot.command(group, group.owner, "words", action="block", words=words)


@pytest.mark.only("telegram")
async def test_telegram_is_not_offered_it(bot, group):
    (panel,) = await bot.command(group, group.owner, "settings")
    assert not [button for button in panel.buttons if "AutoMod" in button.label]


@pytest.mark.only("discord")
class TestOnDiscord:
    @pytest.fixture
    def group(self, server):
        group = server.group()
        server.add_bot(group, RIGHTS)
        return group

    async def test_is_off_until_asked_for_and_then_follows_the_list(
        self, bot, server, group, rules
    ):
        await block(bot, group, "بطيخ")
        assert not server.called("rules")
        await switch(bot, group)
        assert keywords(rules) == [["بطيخ"]]
        rules[1]["name"] = "Renamed"
        await block(bot, group, f"05*, {'long ' * 15}")
        assert keywords(rules) == [["بطيخ", "05*"]]
        await switch(bot, group)
        assert keywords(rules) == []

    async def test_a_lost_answer_makes_no_second_rule(self, bot, server, group, rules):
        await block(bot, group, "بطيخ")
        server.faults.script("create_rule", "lost")
        await switch(bot, group)
        await bot.after(HOUR)
        assert keywords(rules) == [["بطيخ"]]

    async def test_follows_a_pause_and_exemptions(self, bot, server, group, rules):
        await switch(bot, group)
        await block(bot, group, "بطيخ")
        role = server.role(group, "poets")
        await bot.command(group, group.owner, "exempt", action="add", role=role)
        assert role.id in rules[1]["exempt_roles"]
        await bot.command(group, group.owner, "pause", duration="1h")
        assert keywords(rules) == []
        await bot.after(HOUR + 1)
        assert keywords(rules) == [["بطيخ"]]

    async def test_what_it_blocks_is_read_for_distress_alone(self, bot, server, group, sara, owner):
        sara.reachable, earlier = True, len(server.posts_to(owner))
        for text in (INSULT, "وداعًا +distress"):
            server.block(group, sara, text)
        await bot.settle()
        (alert,) = server.posts_to(owner)[earlier:]
        assert alert.spoilers == ["وداعًا +distress"]
        assert "AutoMod blocked" in shown(alert)
        assert "findahelpline.com" in shown(*server.posts_to(sara))
        assert not await bot.cases(group)

    async def test_names_the_permission_that_it_lacks(self, bot, server, group):
        server.set_rights(group, server.bot, "delete", "restrict", "ban")
        await bot.settle()
        assert "Manage Server" in await switch(bot, group)

    async def test_says_when_the_server_has_no_room(self, bot, server, group, owner, rules):
        rules += [THEIRS] * 5
        await block(bot, group, "بطيخ")
        await switch(bot, group)
        assert "six keyword rules" in shown(server.posts_to(owner)[-1])
