import pytest
from wordfreq import top_n_list

from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise

SEXUAL = {"sexual", "physical_sexual"}


def terms(word):
    return shipped_lexicon().explain(normalise(word).split())[0]


def test_no_common_arabic_word_is_a_rude_sexual_term_by_accident():
    rude = {
        word
        for word in top_n_list("ar", 20_000)
        if not word.isascii()
        for entry in terms(word)
        if entry.rude and entry.category in SEXUAL
    }
    assert rude <= {"نيك", "كس", "ينيك", "طيز", "زب", "عاهرة", "العاهرة", "سحاقيات"}


@pytest.mark.parametrize("word", ["فاسدة", "يحوي", "وزمايلهم", "النحوية", "الحجيج", "الزمالة"])
def test_an_ordinary_word_is_no_rude_or_sexual_term(word):
    assert not [entry for entry in terms(word) if entry.rude or entry.category in SEXUAL]
