import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.allowed_texts import AllowedTexts, all_hashed, essence

TEXT = "هذا احمد، حمار جدي 2020 ok"
ORNAMENTS = ["😂", "👍🏽", "❤️", "👨‍👩‍👧", "🇸🇦", "™️", "ℹ️", "7️⃣", "<:wave:123>", *" \n.،؟!ـ*_\u200f"]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("entries", [[TEXT], all_hashed([TEXT], digest)])
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(TEXT)), st.sampled_from(ORNAMENTS)), max_size=8))
def test_emoji_punctuation_and_spacing_change_nothing(entries, additions):
    text = TEXT
    for place, ornament in sorted(additions, reverse=True):
        text = text[:place] + ornament + text[place:]
    assert AllowedTexts(entries).include(text, digest)


@pytest.mark.parametrize(
    ("allowed", "other"),
    [(TEXT, f"{TEXT} يا غبي"), (TEXT, TEXT.replace("2020", "200")), ("🐕", "🖕"), ("🐕", "🐕 انت")],
)
def test_other_words_numbers_or_lone_emoji_are_another_text(allowed, other):
    assert not AllowedTexts([allowed]).include(other, digest)


def test_a_hash_needs_its_key_and_is_hashed_once():
    hashed = all_hashed([TEXT, f"{TEXT}!"], digest)
    assert len(hashed) == 1
    assert all_hashed(hashed, digest) == hashed
    assert not AllowedTexts(hashed).include(TEXT, None)
    assert not AllowedTexts(hashed).include(TEXT, lambda text: digest(f"other {text}"))


def test_the_form_that_stored_hashes_were_made_from_stays():
    text = "@sara أنتَ حمـــارة على ﷲ HeLLo ٠٥5 https://example.org"
    assert essence(text) == "انتحمارهعلياله" + "helo055"
