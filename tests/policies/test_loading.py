import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.errors import InputError
from policies.editing import reverted, with_preset, with_value
from policies.loading import build_policy, load_policy
from policies.schema import Policy, Rule


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "policy.toml").write_text(text, encoding=encoding)
        return load_policy(str(tmp_path / "policy.toml"))

    return load


def rules(policy):
    return {rule.name: rule for rule in policy.rules}


def test_a_rule_replaces_the_one_of_its_name_and_leaves_the_rest(load):
    policy = load('extends = "balanced"\n[[rules]]\nname = "hate"\nactions = ["ban"]')
    assert rules(policy)["hate"].actions == {"ban"}
    assert rules(policy).keys() == rules(load_policy("balanced")).keys()


def test_a_file_that_version_0_1_0_exported_keeps_its_meaning():
    path = Path(__file__).with_name("exported_by_0.1.0.toml")
    policy = load_policy(str(path))
    written = tomllib.loads(path.read_text("utf-8"))
    for rule in written["rules"]:
        assert rules(policy)[rule["name"]] == Rule.model_validate(rule)
    assert (rules(policy)["insult"].min_severity, rules(policy)["belittling"].mute) == (0.4, 600)
    assert [step.at for step in policy.strikes.ladder] == [3, 4]
    assert list(policy.blocked_words) == written["blocked_words"]
    assert policy.allows_text("يا غبي يا حقير")


def test_a_file_without_rules_still_protects(load):
    assert load('blocked_words = ["بطيخ"]').rules == load_policy("balanced").rules


def test_a_file_with_rules_and_no_extends_stands_alone(load):
    assert list(rules(load('[[rules]]\nname = "only"\nactions = ["warn"]'))) == ["only"]


def test_a_file_from_notepad_in_any_letter_case_reads_the_same(load):
    text = 'extends = "strict"\r\n[[rules]]\r\nname = "x"\r\nactions = ["warn"]\r\n'
    shouted = text.replace("strict", "Strict").replace("warn", "WARN")
    assert load(shouted, "utf-8-sig") == load(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("blocked_word = []", "blocked_word: unknown key"),
        ('blocked_words = "x"', "blocked_words: expected a list"),
        ('extends = "gentle"', "extends: expected 'balanced', 'friends' or 'strict'"),
        ('[[rules]]\nname = "x"\nactions = ["kick"]', "rules.x.actions.*'delete'"),
        ('[[rules]]\nname = "x"', "rules.x.actions: this key is required"),
        ("[[rules]]\nactions = []", r"rules\[1\].name: this key is required"),
        ('[[rules]]\nname = "x"\nactions = []\nconfidence = 70', "confidence: .*from 0 to 1"),
        ('[strikes]\nexpire_after = "soon"', "strikes.expire_after: expected a duration"),
        ('[strikes]\nladder = [{at = 1, mute = "5s"}]', r"ladder\[1\].mute: .*1m to 28d"),
        ("[weights]\nanimals = 0.1", "weights.animals: expected"),
        ("extends = ", "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 6000 + " = 1", "too large"),
    ],
    ids=lambda value: value[:25],
)
def test_a_mistake_is_reported_with_its_key(load, text, said):
    with pytest.raises(InputError, match=f"policy.toml: .*{said}"):
        load(text)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(InputError, match="balanced, friends, strict"):
        load_policy("gentle")


def test_setting_one_value_changes_nothing_else():
    policy = build_policy(with_value({}, "insult.min_severity", "high"))
    expected = rules(load_policy("balanced"))
    expected["insult"] = expected["insult"].model_copy(update={"min_severity": 0.5})
    assert rules(policy) == expected


def test_a_new_preset_is_not_defeated_by_tweaks_to_the_old_one():
    tweaked = with_value({"blocked_words": ["بطيخ"]}, "insult.actions", "delete, mute")
    policy = build_policy(with_preset(tweaked, "friends"))
    assert (rules(policy)["insult"].actions, policy.blocked_words) == (set(), ("بطيخ",))


def test_undoing_one_change_keeps_later_ones():
    first, second = {}, {"blocked_words": ["a"]}
    third = {"blocked_words": ["a", "b"], "sure_at": 0.9}
    assert reverted(third, first, second) == {"blocked_words": ["b"], "sure_at": 0.9}


KEYS = st.sampled_from([*Policy.model_fields, *Rule.model_fields, "ladder", "at", "flood", "?"])
VALUES = st.recursive(
    st.sampled_from(["warn", "animal", "1h", "strict", "", "high", -1, 3, 0.5, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_document_gives_a_policy_or_a_clear_error(document):
    with suppress(InputError):
        assert build_policy(document).memory > 0


@pytest.mark.parametrize("part", ["a", '"a"', " 'a' "])
def test_a_key_of_very_many_parts_is_refused_unparsed(tmp_path, part):
    file = tmp_path / "policy.toml"
    file.write_text(".".join([part] * 20_000) + " = 1")
    with pytest.raises(InputError, match="16 parts"):
        load_policy(str(file))
