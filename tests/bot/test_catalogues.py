import re
from pathlib import Path
from string import Formatter

import pytest

import bot
from bot.text.catalogues import load_catalogue
from policies.schema import RapidAbuse, Rule, Strikes

ARABIC, ENGLISH = load_catalogue("ar"), load_catalogue("en")


def placeholders(catalogue, key):
    return {name for _, name, _, _ in Formatter().parse(catalogue.template(key, 100)) if name}


def test_both_languages_have_the_same_entries_and_placeholders():
    assert ARABIC.entries.keys() == ENGLISH.entries.keys()
    for key in ARABIC.entries:
        assert placeholders(ARABIC, key) == placeholders(ENGLISH, key), key


def test_every_entry_that_the_source_names_exists():
    source = "".join(path.read_text() for path in Path(bot.__file__).parent.rglob("*.py"))
    named = re.findall(
        r'(?:catalogue\(|catalogue,\s+|\.post\(|ObjectionError\()"(\w+\.[\w.]+)"', source
    )
    assert named
    assert set(named) <= ENGLISH.entries.keys()


@pytest.mark.parametrize(
    "unwanted",
    [
        r"\b[وفبل]?(ال)?حال(ة|ات|اتك)\b",  # reads as "status"
        "خارق|عذرًا|مؤكدة|خطر على أحد",
        "[٠-٩]",
        r"\b[وف]?(اضغط|اكتب|اختر|افتح|انسخ|استخدم|أرفق|الصق|أنشئ|تريد|تستطيع|يقول)\b",  # for a man
        " /[a-z]",  # without a left-to-right mark, the slash shows after the command
    ],
)
def test_the_arabic_keeps_to_its_style(unwanted):
    entries = ARABIC.entries.items()
    assert [key for key, entry in entries if re.search(unwanted, str(entry))] == []


def test_a_warning_and_an_alert_have_a_word_each():
    for key in ARABIC.entries:
        if "warn" in key:
            assert "تنبيه" not in ARABIC.template(key), key


@pytest.mark.parametrize(
    ("seconds", "arabic", "english"),
    [
        (60, "دقيقة", "1 minute"),
        (7_200, "ساعتين", "2 hours"),
        (5_400, "ساعة و30 دقيقة", "1 hour and 30 minutes"),
        (3 * 86_400, "3 أيام", "3 days"),
        (11 * 86_400, "11 يومًا", "11 days"),
    ],
)
def test_plural_forms(seconds, arabic, english):
    assert (ARABIC.duration(seconds), ENGLISH.duration(seconds)) == (arabic, english)


@pytest.mark.parametrize("table", [Rule, RapidAbuse, Strikes])
def test_every_key_of_a_policy_has_a_name(table):
    assert {f"setting.{key}" for key in table.model_fields.keys() - {"name"}} <= set(ARABIC.entries)
