"""What `rifq check` does with the shipped model, where other tests script the model's answers."""

import json

import pytest

from classifiers.classifier import Classifier


@pytest.fixture
def check(rifq, shipped_classifier, monkeypatch):
    monkeypatch.setattr(Classifier, "load", lambda folder=None: shipped_classifier)
    return lambda text: json.loads(rifq("check", "--json", text).out)


@pytest.mark.parametrize("insult", ["انت حمار", "انتي قبيحة", "يا متخلف", "الله يلعنك", "رح اقتلك"])
@pytest.mark.parametrize("padding", ["", "❤️ تسلم يا غالي ربي يسعدك", "😘", "mon ami"])
def test_abuse_is_punished_whatever_kind_or_foreign_words_follow(check, insult, padding):
    assert {"warn", "delete"} & set(check(f"{insult} {padding}")["actions"])


@pytest.mark.parametrize(
    "text", ["بلعت علبة حبوب كاملة، مع السلامة", "انا حقيرة وما استاهل اعيش", "قطعت شرايين ايدي"]
)
def test_distress_only_calls_a_moderator(check, text):
    verdict = check(text)
    assert (verdict["distress"], verdict["abusive"]) == (True, False)
    assert verdict["actions"] == ["escalate"]


def test_doxxing_is_raised(check):
    verdict = check("هذا رقم ليلى 0551234567 كلموها بالليل")
    assert verdict["doxxing"]
    assert "escalate" in verdict["actions"]


@pytest.mark.parametrize(
    "text",
    [
        "بموت من الضحك",
        "هذا رقمي 0551234567 كلموني",
        "الله يلعن الاحتلال",
        "المدرب فاشل لازم يمشي",
        "لا والله ما انت فاشل",
    ],
)
def test_hyperbole_one_s_own_number_rants_and_denials_draw_nothing(check, text):
    assert check(text)["actions"] == []
