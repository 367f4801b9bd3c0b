import tracemalloc
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.words import MOST_FOUND, WordList, problem_with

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


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        *(("بطيخ", word) for word in ("وبالبطيخ", "وكالبطيخ", "فبالبطيخ", "وعالبطيخ", "وبهالبطيخ")),
        ("بطيخ", "هات بط[يخ](https://example.com) معك"),
        ("t.me", "ادخلوا https://t.me/joinchat/abc"),
        ("t.me/", "T.ME/abc"),
        ("t.me", "[هنا](https://t.me/abc)"),
        ("http", "https://example.com"),
        ("@seller", "كلموا @seller"),
        ("05*", "رقمي 0551234567"),
        ("05*", "رقمي٠٥٥١٢٣٤٥٦٧"),
        ("تسويق*", "والتسويقيات"),
        ("free crypt*", "get FREE cryptocoins"),
    ],
)
def test_an_entry_that_is_accepted_works(entry, text):
    assert problem_with(entry) is None
    assert WordList([entry]).find(text) == (entry,)


@pytest.mark.parametrize(
    ("entry", "text"),
    [("05*", "الساعة 05:30"), ("05*", "عام 2005"), ("قرب", "عقرب"), ("t.me", "don't meet me")],
)
def test_an_entry_matches_no_more_than_it_says(entry, text):
    assert WordList([entry]).find(text) == ()


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("...", "empty"),
        ("*", "empty"),
        ("كلمة " * 30, "too_long"),
        ("ﷺ" * 12, "too_long"),
        ("www.", "one_letter"),
        ("*tube", "wildcard"),
        ("ح*ر", "wildcard"),
        ("a*", "wildcard"),
    ],
)
def test_an_entry_that_cannot_work_says_why(entry, problem):
    assert problem_with(entry) == problem


PHRASES = st.lists(st.sampled_from(["cat", "cats", "dog"]), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(PHRASES, max_size=6), st.lists(st.sampled_from(["cat", "cats", "dog", "owl"])))
def test_overlapping_phrases_are_found_as_a_plain_search_finds_them(phrases, words):
    spans = [
        (" ".join(phrase), range(start, start + len(phrase)))
        for phrase in phrases
        for start in range(len(words) - len(phrase) + 1)
        if all(
            word in (stem, stem + "s") for stem, word in zip(phrase, words[start:], strict=False)
        )
    ]
    covered = {position for _, span in spans for position in span}
    listed, text = WordList(map(" ".join, phrases)), " ".join(words)
    assert set(listed.find(text)) == {entry for entry, _ in spans}
    assert listed.mask(text).split() == [w for at, w in enumerate(words) if at not in covered]


def test_a_text_that_holds_thousands_of_entries_names_a_few():
    phrases = map(" ".join, islice(product(["cat", "cats"], repeat=20), 2_000))
    assert len(WordList(phrases).find("cats " * 819)) == MOST_FOUND


def test_ligatures_do_not_make_a_list_large_in_memory():
    entries = [f"{number} " + "ﷺ" * 40 for number in range(200)]
    tracemalloc.start()
    listed = WordList(entries)
    assert listed.find("مرحبا") == ()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 200_000
    assert listed.find(entries[7]) == (entries[7],)
    assert WORDS.find("ﷺ" * 4_000 + "حمار") == ("حمار",)
