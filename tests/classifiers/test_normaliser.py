import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.normaliser import normalise, normalise_all

quick = settings(max_examples=200, derandomize=True, deadline=None)
arabic_words = st.text("ابتجحخدرزسشصطعغفقكلمنهوي", min_size=2, max_size=8)


@pytest.mark.parametrize(
    "disguised",
    [
        "غ\u200bب\u200dي",
        "\u202bغبي\u202c",
        "||غ||بي",
        "**غب**ي",
        "__غ__بي",
        "~~غبي~~",
        "غـــبي",
        "غَبِيّ",
        "غبی",
        "غبى",
        "ﻏﺒﻲ",
        "غبببييي",
        "غ ب ي",
        "غ.ب.ي",
        "غ . ب . ي",
        "غ_ب_ي",
        "غ-بي",
        "غ🔥ب🔥ي",
        "غ0ب0ي",
        "غ[ب](https://example.com/a)ي",
        "ۼبي",
    ],
)
def test_a_disguise_reads_as_the_plain_word(disguised):
    assert normalise(f"يا {disguised}!") == "يا غبي"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("أنتِ إنسانة آمنة", "انت انسانه امنه"),
        ("You're STUUUPID, f o o l", "youre stupid fool"),
        ("good as new", "good as new"),
        ("انت.حمار", "انت حمار"),
        ("#صباح_الخير", "صباح الخير"),
        ("شوف https://example.com/a?b=1 @someone <@123456>", "شوف"),
        ("حلو😂😂😂👍🏽", "حلو 😂 👍"),
        ("٣٠٠ ريال", "300 ريال"),
        ("ѕtuрid ᴍᴏʀᴏɴ 🅵🅾🅾🅻", "stupid moron fool"),
        ("زبlلة", "زباله"),
        ("تمام😂خلاص ب50ريال", "تمام 😂 خلاص ب50ريال"),
        ("هه 🤣 🤣 🤣", "ه 🤣"),
        ("\ud800", ""),
    ],
)
def test_spelling(text, expected):
    assert normalise(text) == expected


@quick
@given(st.text(st.characters()))
def test_any_text_becomes_single_spaced_words(text):
    result = normalise(text)
    assert result == " ".join(result.split())
    assert "^" not in result
    result.encode()


@quick
@given(arabic_words, st.sampled_from(["\u200b", "\u200f", "ـ", "\u064e", "||", "**"]))
def test_marks_between_letters_change_nothing(word, mark):
    assert normalise(mark.join(word)) == normalise(word)


@quick
@given(arabic_words, st.integers(2, 6))
def test_stretching_and_spacing_change_nothing(word, times):
    assert normalise("".join(letter * times for letter in word)) == normalise(word)
    assert normalise(" ".join(word)) == normalise(word)


@quick
@given(st.lists(st.text("ابلحal1 .😂_\n", max_size=8), max_size=6))
def test_a_text_is_not_affected_by_the_others_in_its_batch(texts):
    assert normalise_all(texts) == [normalise(text) for text in texts]
