import pytest

from classifiers.words import WordList

WORDS = WordList(["غبي", "حمار", "كس", "زب", "جزمة", "أهبل", "ابن كلب", "Spam", "🐷", "bit.ly"])


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("ياغبي", "غبي"),
        ("والغبي", "غبي"),
        ("غبية", "غبي"),
        ("يا غ ب ي", "غبي"),
        ("يالحماره", "حمار"),
        ("للحمار", "حمار"),
        ("حمـــارك", "حمار"),
        ("جزمتك", "جزمة"),
        ("ياهبل", "أهبل"),
        ("يابن الكلب", "ابن كلب"),
        ("no SPAAAM here", "Spam"),
        ("انت🐷🐷", "🐷"),
        ("https://bit.ly/abc", "bit.ly"),
    ],
)
def test_an_entry_is_found_through_clitics_and_disguises(text, entry):
    assert WORDS.find(text) == (entry,)


@pytest.mark.parametrize(
    "text",
    ["طلبت تاكسي", "طبخنا كسكس", "انكسر الكاس", "الزبون وصل", "زبدة", "كلب ابن عمي", "spammer", ""],
)
def test_nothing_is_found_inside_an_innocent_word(text):
    assert WORDS.find(text) == ()
    assert WORDS.mask(text) == text


def test_entries_are_listed_once_in_order():
    assert WORDS.find("حمار وغبي وحمار") == ("حمار", "غبي")


def test_masking_takes_out_whole_words_and_phrases():
    assert WORDS.mask("تعال يالحمار يا ابن الكلب هنا") == "تعال يا هنا"


def test_an_entry_with_no_letters_matches_nothing():
    assert WordList(["", "..."]).find("مرحبا ...") == ()
    assert WordList([]).mask("مرحبًا!") == "مرحبًا!"
