import json

import pytest
from sqlalchemy import select

from bot.commands.reports import REPORTS_AN_HOUR
from bot.store.cipher import Cipher
from bot.store.tables import reports, requests
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, shown

pytestmark = pytest.mark.usefixtures("either_store")
one_platform = pytest.mark.only("telegram")


async def forget(bot, member, where=None):
    member.reachable = True
    question = [post for post in await bot.command(where, member, "forgetme") if post.buttons]
    await bot.press(question[-1], member, "erase")


async def exported(bot, member, where=None):
    member.reachable = True
    files = [post for post in await bot.command(where, member, "mydata") if post.file]
    assert all(post.only is member for post in files)
    return json.loads(files[0].file[1]) if files else None


@one_platform
async def test_privacy_states_the_operators_terms(stopped_bot, sara):
    address = "https://example.org/privacy"
    await stopped_bot.start(privacy={"keep_evidence": "3d", "policy_url": address})
    (post,) = await stopped_bot.command(None, sara, "privacy")
    assert "erased after 3 days" in shown(post)
    assert address in post.links


async def test_a_member_gets_their_own_data_and_nobody_elses(bot, group, sara, omar):
    await bot.sees(group, omar, f"{INSULT} one")
    await bot.sees(group, sara, f"{INSULT} two")
    await bot.answers(bot.server.report(await bot.sees(group, sara, HARMLESS), omar))
    (case,) = (await exported(bot, sara, group))["cases"]
    assert (case["text"], case["name"], case["strike"]) == (f"{INSULT} two", "Sara", True)
    assert len((await exported(bot, omar))["reports_made"]) == 1
    assert await exported(bot, bot.server.join(group, "Lina")) is None


async def test_erasing_takes_a_press_and_leaves_the_strikes(bot, group, sara, omar):
    for member in (omar, sara, sara):
        await bot.sees(group, member, INSULT)
        await bot.after(MINUTE)
    await bot.command(None, sara, "forgetme")
    assert all(case.evidence.text for case in await bot.cases(group))

    await forget(bot, sara)
    assert "Your data is erased" in shown(*bot.server.posts_to(sara))
    others, *own = await bot.cases(group)
    assert others.evidence.text
    assert {(c.evidence.text, c.evidence.author_name, c.author.handle) for c in own} == {("",) * 3}
    await bot.sees(group, sara, INSULT)
    assert group.muted_until(sara)


@one_platform
async def test_erasing_is_no_way_to_an_appeal_that_nobody_can_judge(bot, group, sara):
    await bot.sees(group, sara, INSULT)
    await forget(bot, sara, group)
    (post,) = await bot.command(None, sara, "appeal", case="1")
    assert "no longer be appealed" in post.text
    await bot.command(None, sara, "appeal", case="1", reason="I never said it")
    assert (await bot.cases(group))[0].status == "closed"


@one_platform
async def test_evidence_that_awaits_review_stays(bot, group, sara):
    await bot.sees(group, sara, HATE)
    await forget(bot, sara)
    assert (await bot.cases(group))[0].evidence.text == HATE


@one_platform
async def test_erasing_neither_prevents_an_incident_nor_hides_one(bot, group, sara, omar):
    for _ in range(2):
        await bot.sees(group, omar, MILD, mention=sara)
        await forget(bot, omar)
        await bot.after(HOUR)
    for _ in range(2):
        await bot.sees(group, omar, MILD, mention=sara)
    await forget(bot, omar)
    cases = await bot.cases(group)
    assert "repeated_targeting" in cases[2].offence.patterns
    assert [bool(case.evidence.text) for case in cases] == [False, False, True, True]


@one_platform
async def test_what_no_longer_counts_goes_whole(bot, group, sara, omar, owner):
    await bot.sees(group, omar, MILD)
    await bot.sees(group, sara, MILD, mention=omar)
    await bot.after(8 * DAY)
    await forget(bot, omar)
    await forget(bot, owner)
    (case,) = await bot.cases(group)
    assert (case.author.name, case.target.name) == ("Sara", "")
    assert await exported(bot, owner) is None


async def stored(bot, table):
    """Return all that a table holds, decrypted."""
    async with bot.service.database.transaction() as store:
        rows = await store.connection.execute(select(table))
        values = (value for row in rows for value in row)
        return " ".join(
            store.cipher.read(value).decode() if isinstance(value, bytes) else str(value)
            for value in values
        )


@one_platform
async def test_a_reporter_is_erased_and_what_waits_can_still_be_reviewed(
    bot, server, group, sara, omar, owner
):
    sara.reachable = True
    message = await bot.sees(group, omar, HARMLESS)
    await bot.command(group, sara, "report", reply_to=message, reason="settled-words")
    await bot.press(server.posts_to(owner)[-1], owner, "Dismiss")
    (question,) = await bot.command(group, sara, "tell", description="I am Sara, waiting-words")
    await bot.press(question, sara, "With my name")
    await bot.sees(None, sara, "words that are never passed on")
    await forget(bot, sara)

    kept = await stored(bot, reports)
    assert not [each for each in (sara.id, "Sara", "settled-words") if each in kept]
    assert await exported(bot, sara) is None
    (card,) = await bot.command(None, owner, "cases", case="2")
    assert card.spoilers == ["I am …, waiting-words"]
    calls = len(server.called("send"))
    await bot.press(card, owner, "Followed up")
    assert len(server.called("send")) == calls
    await bot.after(25 * MINUTE)
    assert "never passed on" not in await stored(bot, requests)


@one_platform
async def test_erasing_is_no_way_to_report_more(bot, server, group, sara, omar, owner):
    messages = [await bot.sees(group, omar, f"{HARMLESS} {n}") for n in range(REPORTS_AN_HOUR + 1)]
    for message in (messages[0], *messages):
        await bot.answers(server.report(message, sara))
        await forget(bot, sara)
    assert len(await bot.cases(group)) == REPORTS_AN_HOUR
    assert "reported it: 1" in shown(*await bot.command(None, owner, "cases", case="1"))


@one_platform
async def test_a_members_distress_is_found_without_decrypting_others(
    bot, server, group, sara, monkeypatch
):
    server.post(group, server.join(group, "Huda"), "others-words +distress")
    await bot.sees(group, sara, "own-words +distress")
    opened, read = [], Cipher.read
    monkeypatch.setattr(Cipher, "read", lambda *given: opened.append(read(*given)) or opened[-1])
    (concern,) = (await exported(bot, sara))["concerns"]
    assert concern["texts"] == ["own-words +distress"]
    await forget(bot, sara)
    assert await exported(bot, sara) is None
    assert not any(b"others-words" in each for each in opened if each)
