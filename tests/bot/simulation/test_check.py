import io
import json
import subprocess
import sys

import pytest

from tests.bot.simulation.formats import INSULT


def verdicts(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_json_has_one_object_a_message_in_order(rifq):
    insult, greeting = verdicts(rifq("check", "--json", "انت حمار كتير", "صباح الخير"))
    assert insult.pop("probability") > greeting["probability"]
    assert insult == {
        "text": "انت حمار كتير",
        "abusive": True,
        "categories": ["animal"],
        "severity": "high",
        "severity_score": 0.6,
        "terms": ["حمار"],
        "actions": ["delete", "warn"],
        "rule": "insult",
        "blocked_words": [],
        "aimed_at": "member",
        "circumstances": [],
        "distress": False,
        "doxxing": False,
    }
    assert (greeting["severity"], greeting["actions"], greeting["rule"]) == ("none", [], None)


def test_it_shows_why(rifq, fake_model):
    out = " ".join(rifq("check", f"تفو {INSULT}\x1b[2J", "حمار p=0.6", "هلا").out.split())
    assert "terms حمار (animal), تفو (general) severity high: 0.7 = 0.5 (حمار) + 0.2 (تفو)" in out
    assert "rule insult actions delete, warn, strike" in out
    assert "abusive, but unsure" in out
    assert out.endswith("هلا verdict harmless (probability of abuse 0.010)")
    assert "\x1b" not in out


def test_a_long_file_keeps_its_order(rifq, fake_model, tmp_path):
    lines = [f"رسالة {number}" for number in range(12_000)]
    (tmp_path / "f.txt").write_text("\n".join(lines), encoding="utf-8")
    found = verdicts(rifq("check", "--json", "أولى", "--file", tmp_path / "f.txt"))
    assert [each["text"] for each in found] == ["أولى", *lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_each_line_of_a_file_is_a_first_message(rifq, fake_model, tmp_path, encoding):
    (tmp_path / "f.txt").write_bytes((f"{INSULT}\r\n\r\n" * 1500).encode(encoding))
    found = verdicts(rifq("check", "--json", "--file", tmp_path / "f.txt"))
    assert [(each["text"], each["actions"]) for each in found] == [
        (INSULT, ["delete", "warn"])
    ] * 1500


def test_standard_input(rifq, fake_model, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"هلا\n{INSULT}".encode())))
    found = verdicts(rifq("check", "--json", "--file", "-"))
    assert [each["abusive"] for each in found] == [False, True]


def test_a_policy_blocks_and_allows_words(rifq, fake_model, tmp_path):
    policy = tmp_path / "p.toml"
    policy.write_text('blocked_words = ["هلا"]\nallowed_words = ["حمار"]', encoding="utf-8")
    found = verdicts(rifq("check", "--json", "--policy", policy, "هلا", INSULT))
    assert [each["rule"] for each in found] == ["blocked_word", None]


def test_mistakes_name_their_cause(rifq, tmp_path):
    assert "nothing to check" in rifq("check").error
    assert "no policy 'harsh'" in rifq("check", "هلا", "--policy", "harsh").error
    assert "No such file" in rifq("check", "--file", tmp_path / "missing").error


def test_help_imports_nothing_heavy():
    code = "import sys, bot.cli; print({'numpy', 'pydantic', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
