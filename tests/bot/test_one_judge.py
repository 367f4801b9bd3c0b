"""A text draws the same, whoever asks and however it arrives."""

import json

import pytest

from policies.durations import HOUR
from tests.bot.stage import HARMLESS, INSULT, UNSURE, shown


@pytest.mark.parametrize(
    ("sure_at", "text", "sure"), [(0.5, UNSURE, True), (0.95, f"{INSULT} p=0.9", False)]
)
async def test_sure_at_holds_for_the_bot_for_check_and_for_reports(
    stopped_bot, server, group, sara, omar, rifq, fake_model, tmp_path, sure_at, text, sure
):
    bot, group.owner.reachable = stopped_bot, True
    await bot.start(policy={"sure_at": sure_at})
    assert (await bot.sees(group, sara, text)).deleted == sure

    checked = shown(*await bot.command(group, group.owner, "check", text=text))
    assert ("Perhaps abusive" in checked, "delete, warn, strike" in checked) == (not sure, sure)

    await bot.answers(server.report(await bot.sees(group, group.owner, text), omar))
    assert [case.offence.sure for case in await bot.cases(group)] == [sure, sure]

    (tmp_path / "p.toml").write_text(f"sure_at = {sure_at}")
    arguments = ("check", text, "--policy", tmp_path / "p.toml")
    assert ("unsure" in rifq(*arguments).out) == (not sure)
    assert ("delete" in json.loads(rifq(*arguments, "--json").out)["actions"]) == sure


@pytest.mark.parametrize(
    "text", ["/help اشتركوا", "/help @someone", "/privacy@rifq_bot x", "/ban اشتركوا"]
)
async def test_a_command_is_no_way_to_flood(bot, server, group, sara, text):
    copies = [server.post(group, sara, text) for _ in range(12)]
    await bot.settle()
    assert [copy.deleted for copy in copies] == [False] * 5 + [True] * 7


class TestEditingWhatWentUnpunished:
    @pytest.fixture(params=["a pause runs out", "a pause is ended", "watching ends"])
    async def unpunished(self, request, bot, group, sara):
        """An insult from while the bot only watched."""
        if request.param == "watching ends":
            (panel,) = await bot.command(group, group.owner, "settings")
            await bot.press(panel, group.owner, "watch")
        else:
            await bot.command(group, group.owner, "pause", duration="30m")
        message = await bot.sees(group, sara, INSULT)
        if request.param == "watching ends":
            await bot.press(panel, group.owner, "watch")
        elif request.param == "a pause is ended":
            await bot.command(group, group.owner, "pause", duration="off")
        await bot.after(HOUR)
        assert not message.deleted
        return message

    async def test_another_insult_is_punished_once(self, bot, server, group, sara, unpunished):
        for text in (f"انت {INSULT}", f"اسكت {INSULT}"):
            server.edit(unpunished, text)
            await bot.after(60)
        assert unpunished.deleted
        assert await bot.strikes(group, sara) == 1

    async def test_a_preview_or_a_retraction_is_not(self, bot, server, group, sara, unpunished):
        server.preview(unpunished)
        server.edit(unpunished, HARMLESS)
        await bot.settle()
        assert not unpunished.deleted
        assert await bot.strikes(group, sara) == 0

    async def test_a_dismissal_covers_only_the_terms_that_the_moderator_saw(
        self, bot, server, group, sara, owner
    ):
        await bot.command(group, owner, "words", action="block", words="بطيخ, شمام")
        await bot.command(group, owner, "policy", action="set", value="blocked.actions escalate")
        message = await bot.sees(group, sara, "يا بطيخ")
        card, *_ = await bot.command(group, owner, "cases", case="1")
        await bot.press(card, owner, "Dismiss")
        statuses = []
        for text in ("يا بطيخ يا عزيزي", "يا شمام"):
            server.edit(message, text)
            await bot.settle()
            statuses += [case.status for case in await bot.cases(group)]
        assert statuses == ["dismissed", "open"]
