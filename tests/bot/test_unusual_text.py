"""Words outside a message's text: titles, files, cards, apps and names."""

import pytest

from policies.decision import Action
from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, MILD, THREAT, UNSURE, naming, notices, shown
from tests.servers.telegram import objects as telegram

FILE = {"file_id": "f", "file_unique_id": "f"}
POINT = {"latitude": 0.0, "longitude": 0.0}


def cards(server, admin):
    return [post for post in server.posts_to(admin) if post.spoilers]


class TestFiles:
    @pytest.mark.parametrize("name", ["يا_حمار.pdf", "يا حمار", "يا-حمار.tar.gz"])
    async def test_a_files_name_is_judged(self, bot, server, group, sara, name):
        message = server.share(group, sara, name)
        await bot.settle()
        assert message.deleted
        assert [case.evidence.text[:7] for case in await bot.cases(group)] == [INSULT]

    @pytest.mark.parametrize("name", ["IMG_2041.jpg", "محاضرة {}.pdf"])
    async def test_many_files_are_no_flood(self, bot, server, group, sara, name):
        for number in range(15):
            server.share(group, sara, name.format(number))
        await bot.settle()
        assert not await bot.cases(group)


class TestTitles:
    async def test_a_topics_name_is_its_creators_and_goes_to_the_moderators(
        self, bot, server, group, sara, owner
    ):
        server.name_topic(group, sara, INSULT)
        await bot.settle()
        assert await bot.strikes(group, sara) == 1
        (card,) = cards(server, owner)
        assert (card.spoilers, "remove it by hand" in shown(card)) == ([INSULT], True)
        assert "could not" not in shown(*server.posts)

    async def test_a_new_name_is_its_renamers(self, bot, server, group, sara, omar, owner):
        server.rename_topic(server.name_topic(group, sara, HARMLESS), omar, INSULT)
        await bot.settle()
        assert [case.author.id for case in await bot.cases(group)] == [omar.id]
        assert len(cards(server, owner)) == 1

    async def test_a_mild_one_is_only_warned(self, bot, server, group, sara, owner):
        server.name_topic(group, sara, MILD)
        await bot.settle()
        assert (len(notices(server, group, sara)), cards(server, owner)) == (1, [])


class TestNames:
    async def test_an_abusive_name_is_referred_once_and_never_punished(self, bot, server, group):
        member = server.join(group, "خالد الحمار")
        messages = [await bot.sees(group, member, HARMLESS)]
        await bot.restart()
        await bot.after(HOUR)
        messages.append(await bot.sees(server.topic(group, group.owner), member, HARMLESS))
        (case,) = await bot.cases(group)
        assert (case.offence.actions, case.penalised) == ((Action.ESCALATE,), False)
        assert not any(message.deleted for message in messages)
        assert not notices(server, group, member)

    async def test_dismissed_it_stays_so_until_it_gains_another_insult(
        self, bot, server, group, owner
    ):
        member = server.join(group, "خالد الحمار")
        await bot.sees(group, member, HARMLESS)
        card, *_ = await bot.command(group, owner, "cases", case="1")
        assert "display name" in shown(card)
        await bot.press(card, owner, "Dismiss")
        for name, status in (("أبو سعد الحمار", "dismissed"), (THREAT, "open")):
            member.name = name
            await bot.sees(group, member, HARMLESS)
            assert [case.status for case in await bot.cases(group)] == [status]

    async def test_confirming_it_deletes_no_message(self, bot, server, group, owner):
        member = server.join(group, INSULT)
        await bot.sees(group, member, HARMLESS)
        await bot.press((await bot.command(group, owner, "cases", case="1"))[0], owner, "Confirm")
        assert not server.called("delete")
        assert len(naming(server, group, member)) == 1

    async def test_an_unsure_name_and_an_admins_are_left_alone(self, bot, server, group):
        for member in (server.join(group, UNSURE), server.join(group, INSULT, "delete")):
            await bot.sees(group, member, HARMLESS)
        assert not await bot.cases(group)


@pytest.mark.only("telegram")
class TestOnTelegram:
    @pytest.mark.parametrize(
        "fields",
        [
            {"audio": FILE | {"duration": 1, "title": INSULT}},
            {"audio": FILE | {"duration": 1, "performer": INSULT}},
            {"venue": {"location": POINT, "title": INSULT, "address": "…"}},
            {"venue": {"location": POINT, "title": "…", "address": INSULT}},
            {"contact": {"phone_number": "1", "first_name": "يا", "last_name": "حمار"}},
            {"poll": telegram.poll("لا") | {"type": "quiz", "explanation": INSULT}},
        ],
        ids=["title", "performer", "venue", "address", "contact", "quiz"],
    )
    async def test_a_card_is_judged(self, bot, group, sara, fields):
        assert (await bot.sees(group, sara, "", **fields)).deleted
        assert await bot.strikes(group, sara) == 1

    @pytest.mark.parametrize("kind", ["poll", "checklist"])
    async def test_an_addition_is_charged_to_whoever_made_it(
        self, bot, server, group, sara, omar, owner, kind
    ):
        original = await bot.sees(group, sara, HARMLESS, kind=kind)
        await bot.after(MINUTE)
        addition = server.add_to(original, omar, INSULT)
        await bot.settle()
        assert (original.deleted, addition.deleted) == (False, True)
        assert [case.author.id for case in await bot.cases(group)] == [omar.id]
        assert len(cards(server, owner)) == 1

    async def test_a_groups_new_title_is_judged(self, bot, server, group, sara, owner):
        assert (await bot.sees(group, sara, "", new_chat_title=INSULT)).deleted
        assert len(cards(server, owner)) == 1

    async def test_a_tag_is_only_referred_since_an_admin_may_have_set_it(self, bot, group, sara):
        for _ in range(2):
            assert not (await bot.sees(group, sara, HARMLESS, sender_tag=INSULT)).deleted
        (case,) = await bot.cases(group)
        assert (case.evidence.text, case.penalised) == (INSULT, False)


@pytest.mark.only("discord")
class TestOnDiscord:
    async def test_an_images_description_is_judged(self, bot, server, group, sara):
        image = server.upload("image.png", b"") | {"description": INSULT}
        assert (await bot.sees(group, sara, "", attachments=[image])).deleted

    async def test_a_forum_posts_title_outlasts_its_message_and_is_referred(
        self, bot, server, group, sara, owner
    ):
        post = server.forum_post(server.channel(group, "forum"), sara, INSULT, HARMLESS)
        await bot.settle()
        assert (post.deleted, len(cards(server, owner))) == (True, 1)

    async def test_a_thread_on_a_message_is_charged_to_its_creator(
        self, bot, server, group, sara, omar
    ):
        server.name_topic(group, omar, INSULT, on=server.post(group, sara, HARMLESS))
        await bot.settle()
        assert [(it.author.id, it.target.id) for it in await bot.cases(group)] == [
            (omar.id, sara.id)
        ]
        assert not server.called("delete")

    @pytest.mark.parametrize(
        "fields",
        [
            {"content": INSULT},
            {"embeds": [{"type": "rich", "fields": [{"name": "…", "value": INSULT}]}]},
            {"components": [{"type": 17, "components": [{"type": 10, "content": INSULT}]}]},
        ],
        ids=["content", "embed", "component"],
    )
    @pytest.mark.parametrize("deferred", [False, True])
    async def test_a_members_own_app_speaks_for_them(
        self, bot, server, group, sara, fields, deferred
    ):
        message = server.through_app(group, sara, **{} if deferred else fields)
        if deferred:
            await bot.settle()
            server.complete(message, **fields)
        await server.until(lambda: message.deleted)
        assert await bot.strikes(group, sara) == 1

    async def test_whoever_presses_its_button_is_not_blamed(self, bot, server, group, sara, omar):
        message = server.through_app(group, omar, used_by=sara, content=INSULT)
        await server.until(lambda: message.deleted)
        assert [case.author.id for case in await bot.cases(group)] == [omar.id]

    async def test_a_moderators_app_and_the_servers_are_left_alone(self, bot, server, group, sara):
        server.through_app(group, server.join(group, "Mod", "ban"), content=INSULT)
        server.through_app(group, sara, for_server=True, content=INSULT)
        last = server.through_app(group, sara, content=INSULT)
        await server.until(lambda: last.deleted)
        assert [case.message_id for case in await bot.cases(group)] == [last.id]

    async def test_an_apps_post_can_be_reported(self, bot, server, group, sara, omar):
        await bot.answers(server.report(server.through_app(group, omar, content=HARMLESS), sara))
        assert [case.author.id for case in await bot.cases(group)] == [omar.id]
