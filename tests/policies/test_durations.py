import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.errors import InputError
from policies.durations import DAY, HOUR, MINUTE, WEEK, parse_duration, split_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("2h", 2 * HOUR),
        ("2 Hours", 2 * HOUR),
        ("1h30m", 90 * MINUTE),
        ("1.5h", 90 * MINUTE),
        ("ساعة", HOUR),
        ("ساعتين", 2 * HOUR),
        ("٣٠ دقيقة", 30 * MINUTE),
        ("۳۰د", 30 * MINUTE),
        ("نص ساعه", 30 * MINUTE),
        ("ساعة ونص", 90 * MINUTE),
        ("ثلاثة أيام", 3 * DAY),
        ("لمدة أسبوع", WEEK),
        ("يومين و3 ساعات", 2 * DAY + 3 * HOUR),
    ],
)
def test_durations_as_people_type_them(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "30", "h", "0m", "-1h", "2 bananas", "2h later", "900d"])
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="such as"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("2h Second offence", (2 * HOUR, "Second offence")),
        ("ساعتين بسبب الشتم", (2 * HOUR, "بسبب الشتم")),
        ("سب الأعضاء", (None, "سب الأعضاء")),
    ],
)
def test_a_reason_may_follow(text, split):
    assert split_duration(text) == split


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="0123٤٥.٫ hmdساعةتينوص") | st.text())
def test_any_text_splits_into_seconds_and_its_own_end(text):
    seconds, rest = split_duration(text)
    assert text.strip().endswith(rest)
    assert rest == text.strip() if seconds is None else seconds >= 0


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 300), st.integers(0, 23), st.integers(0, 59))
def test_parts_add_up(days, hours, minutes):
    assert parse_duration(f"{days}d {hours}h{minutes}m") == days * DAY + hours * HOUR + minutes * 60
