import pytest

from classifiers.registry import PREPROCESSORS

TEXT = "يا @ali هالحمااار!! وبالكتابِ #وسم hello 12 https://x.com/a إلى كلابهم 😀"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cleaned", "يا هالحمار وبالكتاب الي كلابهم"),
        ("cleaned-without-stop-words", "هالحمار وبالكتاب كلابهم"),
        ("stemmed-without-stop-words", "هالحمار كتاب كلاب"),
        ("segmented", "يا هالحمار و+ بال+ كتاب الي كلاب +هم"),
        ("dialect-without-stop-words", "حمار كتاب كلاب"),
    ],
)
def test_scenarios(name, expected):
    assert PREPROCESSORS[name]([TEXT]) == [expected]


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("بتحكيلي", "حكي"),
        ("عالطريق", "طريق"),
        ("ياحمار", "حمار"),
        ("كيضحكو", "ضحك"),
        ("بيفهمش", "فهم"),
        ("وحش", "وحش"),
        ("بيت", "بيت"),
    ],
)
def test_the_light_stemmer_knows_dialect_affixes_and_spares_short_words(word, stem):
    assert PREPROCESSORS["dialect"]([word]) == [stem]
