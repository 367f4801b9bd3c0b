"""The chat in each README is what the bot does, with the shipped model."""

import re
from pathlib import Path

import pytest

from tests.bot.stage import shown

ROOT = Path(__file__).parents[2]


@pytest.fixture
def classifier(shipped_classifier):
    return shipped_classifier


def without_members_numbers(text):
    return re.sub(r"\d{4}", "", text)


@pytest.mark.only("telegram")
@pytest.mark.parametrize(("language", "page"), [("en", "README.md"), ("ar", "README.ar.md")])
async def test_the_readme_s_chat_is_real(stopped_bot, server, group, sara, language, page):
    bot, readme = stopped_bot, (ROOT / page).read_text("utf-8")
    laila, khaled, fahd = (server.join(group, name) for name in ("Laila", "Khaled", "Fahd"))
    await bot.start(language=language)

    question = await bot.sees(group, laila, "متى موعد تسليم المشروع؟")
    insult = await bot.sees(group, khaled, "اسكتي يا حمارة", reply_to=question)
    answer = await bot.sees(group, sara, "أنا سلمته أمس")
    tease = await bot.sees(group, fahd, "يا هبلة 😂", reply_to=answer)
    assert not tease.deleted
    objection = await bot.sees(group, sara, "احترم نفسك", reply_to=tease)

    chat = [question, insult, answer, tease, objection]
    assert [message for message in chat if message.deleted] == [insult, tease]
    assert all(message.text in readme for message in chat)
    _introduction, first, second = server.posts_in(group)
    for notice in (first, second):
        cell = "<br>".join([*shown(notice).splitlines(), f"`{notice.buttons[0].label}`"])
        assert without_members_numbers(cell) in without_members_numbers(readme)
