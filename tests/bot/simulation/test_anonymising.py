import json
import re

import pytest

from classifiers.assessment import Assessment
from classifiers.taxonomy import Signal
from tests.bot.simulation import formats
from tests.bot.simulation.formats import DAY, INSULT, Line
from tests.bot.stage import FakeClassifier

LINES = [
    Line(67, "عبد الرحمن", "صباحكم فل"),
    Line(131, "Lina_K", f"{INSULT} اتصلوا 0507654321", reply_to=1),
    Line(197, "جود", f"{INSULT} زوروا https://photos.example/xq7", reply_to=1),
    Line(263, "بدر", f"سأقتلك @secret_handle {INSULT}", reply_to=1),
    Line(DAY + 71, "جود", "بضاعتي رخيصة", mention="عبد الرحمن"),
]
POLICY = """
extends = "strict"
blocked_words = ["بضاعتي"]
[[rules]]
name = "watch_badr"
categories = ["threat"]
actions = ["ban"]
"""


@pytest.fixture
def outputs(rifq, fake_model, tmp_path):
    """Return the summary, the JSON, the report's source and the CSV of an anonymised replay."""
    (tmp_path / "farouk.toml").write_text(POLICY, encoding="utf-8")
    files = [tmp_path / "r.html", tmp_path / "d.csv"]

    def run(chat, language="en"):
        options = ["--anonymise", "--language", language, "--report", files[0], "--csv", files[1]]
        options += ["--policy", tmp_path / "farouk.toml", "--against", "friends"]
        printed = [rifq("simulate", chat, *options, *more).out for more in ([], ["--json"])]
        written = [file.read_text(encoding="utf-8") for file in files]
        return [printed[0].partition("Wrote")[0], printed[1], *written]

    return run


def words(text):
    return {word for word in re.findall(r"\w+", text) if len(word) > 1}


@pytest.mark.parametrize(("language", "alias"), [("ar", "عضو 1"), ("en", "Member 1")])
def test_no_output_holds_a_name_a_word_of_a_message_or_a_time(outputs, tmp_path, language, alias):
    chat = formats.telegram_chat(LINES, "ثانوية النخيل")
    for message in chat["messages"]:
        message["id"] += 987_000
        if "reply_to_message_id" in message:
            message["reply_to_message_id"] += 987_000
    private = words(" ".join(f"{line.author} {line.text}" for line in LINES))
    private |= {"ثانوية", "النخيل", "farouk", "watch_badr"}
    private |= {str(each[key]) for each in chat["messages"] for key in ("id", "from_id")}
    for output in outputs(formats.write_json(tmp_path / "result.json", chat), language):
        assert alias in output
        assert not private & words(output)
        assert not re.search(r"\d\d:\d\d", output)


def test_the_hour_of_each_message_makes_no_difference(outputs, tmp_path):
    later = [line._replace(seconds=2 * (line.seconds % DAY) + 7_200) for line in LINES[:4]]
    first, second = (outputs(formats.plain_csv(tmp_path, each)) for each in (LINES[:4], later))
    assert [re.sub('data-id=".*"', "", each) for each in first] == [
        re.sub('data-id=".*"', "", each) for each in second
    ]


def test_distress_is_in_no_shareable_output(outputs, simulate, tmp_path, monkeypatch):
    despair = Assessment(0.01, signals=frozenset({Signal.DISTRESS}))
    monkeypatch.setattr(FakeClassifier, "_assess", lambda self, text: despair)
    chat = formats.plain_csv(tmp_path, LINES[:1])
    assert simulate(chat)["decisions"][0]["distress"]
    _, as_json, report, _ = outputs(chat)
    assert (json.loads(as_json)["decisions"], json.loads(as_json)["policy"]["urgent"]) == ([], 0)
    assert "nothing to act on" in report
