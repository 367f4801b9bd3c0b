import csv
import math

import pytest

from bot.simulation.outputs import progress
from classifiers.model import Model
from tests.bot.simulation import formats
from tests.bot.simulation.formats import DAY, HOUR, INSULT, STORY, Line, plain_csv, write_rows


def insults(*times):
    return [Line(time, "طارق", INSULT) for time in times]


def column(result, key):
    return [decision[key] for decision in result["decisions"]]


def test_a_decision_has_the_documented_fields(simulate, tmp_path):
    result = simulate(plain_csv(tmp_path, STORY[:2]))
    assert result["messages"] == 2
    expected = {
        "text": INSULT,
        "abusive": True,
        "probability": 0.99,
        "categories": ["animal"],
        "severity": "high",
        "severity_score": 0.5,
        "terms": ["حمار"],
        "actions": ["delete", "warn"],
        "rule": "insult",
        "message_id": "2",
        "author": "طارق",
        "patterns": [],
    }
    assert result["decisions"][0].items() >= expected.items()


def test_strikes_climb_and_expire_on_the_exports_clock(simulate, tmp_path):
    result = simulate(plain_csv(tmp_path, insults(0, DAY, 2 * DAY, 40 * DAY)))
    assert column(result, "strikes") == [1, 2, 3, 1]
    assert column(result, "mute_seconds") == [0, 0, HOUR, 0]


def test_history_carries_across_batches(simulate, tmp_path):
    chatter = [Line(second, "سلمى", f"مرحبا {second}") for second in range(1, 2500)]
    lines = [*insults(0), *chatter, Line(3000, "طارق", INSULT, reply_to=2)]
    last = simulate(plain_csv(tmp_path, lines))["decisions"][-1]
    assert (last["strikes"], last["target"]) == (2, "سلمى")


def test_what_a_muted_member_could_not_have_sent_is_marked_and_earns_nothing(simulate, tmp_path):
    lines = [*insults(0, 100, 200, 300), Line(400, "طارق", "مرحبا"), *insults(2 * HOUR)]
    result = simulate(plain_csv(tmp_path, lines))
    assert column(result, "while_muted") == [False, False, False, True, False]
    assert column(result, "strike") == [True, True, True, False, True]
    assert (result["unsent"], result["policy"]["delete"]) == (2, 4)


def test_a_banned_member_is_banned_once(simulate, tmp_path):
    (tmp_path / "p.toml").write_text("[strikes]\nladder = [{ at = 1, ban = true }]")
    chat = plain_csv(tmp_path, insults(0, DAY, 99 * DAY))
    result = simulate(chat, "--policy", tmp_path / "p.toml")
    assert (result["policy"]["ban"], result["unsent"]) == (1, 2)


@pytest.mark.parametrize(("heading", "value"), [("author", "طارق"), ("time", "60"), ("x", "")])
def test_rows_with_no_author_or_time_are_judged_alone(simulate, rifq, tmp_path, heading, value):
    table = write_rows(tmp_path / "t.csv", [["text", heading], *[[INSULT, value]] * 7])
    result = simulate(table)
    assert column(result, "actions") == [["delete", "warn"]] * 7
    assert column(result, "patterns") == [[]] * 7
    assert "7 messages have no author or no time" in rifq("simulate", table).out


def test_admins_are_named_by_name_or_id_and_a_wrong_name_is_pointed_out(simulate, rifq, tmp_path):
    chat = formats.telegram_json(tmp_path, STORY)
    majed = simulate(chat)["decisions"][4]["author"].removeprefix("user")
    result = simulate(chat, "--admin", "طارق", "--admin", majed)
    assert result["skipped"] == {"admin": 5}
    assert not {"طارق", "ماجد"} & set(column(result, "author_name"))
    assert "'Tarek' matches nobody" in rifq("simulate", chat, "--admin", "Tarek").err


def test_against_lists_exactly_the_messages_that_differ(simulate, tmp_path):
    lines = [Line(0, "a", INSULT), Line(1, "b", "تفو"), Line(2, "c", INSULT), Line(3, "d", "هلا")]
    result = simulate(plain_csv(tmp_path, lines), "--against", "strict")
    [difference] = result["differences"]
    assert (difference["message_id"], difference["actions"]) == ("2", ["warn"])
    assert difference["against"]["actions"] == ["delete", "warn"]
    assert (result["policy"]["delete"], result["against"]["delete"]) == (2, 3)


def test_against_sees_what_only_the_second_policy_acts_on(simulate, tmp_path):
    (tmp_path / "p.toml").write_text('blocked_words = ["هلا"]', encoding="utf-8")
    result = simulate(plain_csv(tmp_path, [Line(0, "a", "هلا")]), "--against", tmp_path / "p.toml")
    assert result["decisions"] == []
    assert result["differences"][0]["against"]["rule"] == "blocked_word"
    assert result["differences"][0]["probability"] == 0.01


def test_against_classifies_each_text_once(rifq, tmp_path, monkeypatch):
    scored, log_odds = [], Model.log_odds

    def counting(model, texts):
        scored.extend(texts)
        return log_odds(model, texts)

    monkeypatch.setattr(Model, "log_odds", counting)
    assert not rifq("simulate", plain_csv(tmp_path, STORY), "--against", "strict").error
    assert len(scored) == len({line.text for line in STORY})


def test_the_summary_says_who_why_and_what_was_skipped(rifq, fake_model, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    lines = [
        *STORY,
        Line(4 * DAY, "[red]x\x1b[2J", f"{INSULT}\x1b]0;y\x07"),
        Line(5 * DAY, "a", ""),
    ]
    out = " ".join(rifq("simulate", plain_csv(tmp_path, lines)).out.split())
    assert "Judged 17 messages, 2026-03-20 to 2026-03-24 Skipped: 1 with no text." in out
    assert "طارق 3 2 3 1 name-calling, repeated targeting" in out
    assert "pile-on ماجد, وليد, فهد Amine 3" in out
    assert "[red]x" in out
    assert "\x1b" not in out


def test_the_csv_opens_in_excel_with_no_cell_a_formula(simulate, tmp_path):
    lines = [Line(0, "=1+1", f"@x {INSULT}"), Line(1, "1" * 18, f"-2;=3 {INSULT}")]
    simulate(plain_csv(tmp_path, lines), "--csv", tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert content.startswith("\ufeff")
    rows = list(csv.DictReader(content[1:].splitlines()))
    assert [(row["author"], row["text"], row["actions"]) for row in rows] == [
        ("'=1+1", f"'@x {INSULT}", "delete, warn"),
        ("'" + "1" * 18, f"'-2;=3 {INSULT}", "delete, warn"),
    ]


def test_a_victim_is_counted_what_a_mute_would_have_stopped(simulate, tmp_path):
    attacks = [INSULT] * 4 + ["سأقتلك", f"{INSULT} سأقتلك"]
    lines = [Line(0, "هدى", "سؤال"), Line(1, "سامي", "رأي")]
    lines += [Line(100 * n, "طارق", text, reply_to=1) for n, text in enumerate(attacks, 1)]
    lines += [Line(DAY * n, f"زائر {n}", INSULT, reply_to=2) for n in range(1, 5)]
    first, second = simulate(plain_csv(tmp_path, lines))["targets"]
    assert (first["target"], first["messages"], first["while_muted"]) == ("هدى", 6, 3)
    assert first["categories"] == {"threat": 2, "animal": 4}
    assert (second["target"], second["messages"]) == ("سامي", 4)


@pytest.mark.parametrize("content", ["", "\n# To be written\n"])
def test_an_empty_policy_file_is_an_error(refusal, tmp_path, content):
    (tmp_path / "p.toml").write_text(content)
    chat = plain_csv(tmp_path, STORY)
    assert "p.toml: it is empty" in refusal(chat, "--policy", tmp_path / "p.toml")


def test_only_a_long_replay_shows_its_progress(rifq, fake_model, tmp_path, monkeypatch):
    chat = plain_csv(tmp_path, [Line(second, "سلمى", f"مرحبا {second}") for second in range(2048)])
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", math.inf)
    assert rifq("simulate", chat, "--json").err == ""
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    lines = rifq("simulate", chat, "--json").err.splitlines()
    assert lines[0].startswith("Replayed 1,024 messages")
    assert lines[-1] == "Replayed 2,048 messages (100%)"


def test_banter_and_rants_make_nobody_a_victim(simulate, tmp_path):
    lines = [
        Line(0, "هدى", "سؤال"),
        Line(9, "طارق", f"{INSULT} +playful", reply_to=1),
        Line(20, "هدى", "ههههه +amusement", reply_to=2),
        Line(DAY, "ماجد", "الحكم حمار +at_third_party"),
    ]
    result = simulate(plain_csv(tmp_path, lines))
    assert (result["decisions"], result["targets"], result["policy"]["spared"]) == ([], [], 2)


def test_outputs_never_harm_what_is_on_disk(refusal, tmp_path):
    chat = plain_csv(tmp_path, STORY)
    assert "already uses that file" in refusal(chat, "--csv", chat)
    assert "there is no folder" in refusal(chat, "--report", tmp_path / "missing" / "r.html")
    (tmp_path / "old.csv").write_text("kept")
    chat.write_text(chat.read_text(encoding="utf-8") + '"broken', encoding="utf-8")
    refusal(chat, "--csv", tmp_path / "old.csv")
    assert (tmp_path / "old.csv").read_text() == "kept"
