import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.file_names import file_words


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("محاضرة_الفيزياء_3.pdf", ["محاضرة الفيزياء 3"]),
        ("ya_7mar.jpg", ["ya 7mar"]),
        ("Final-Report (2).docx", ["Final Report"]),
        ("IMG-20260101-WA0003.jpg", []),
        ("27ghhCj.png", []),
        ("yy7babn.png", []),
        (".png", []),
    ],
)
def test_only_what_a_person_typed_is_read(name, words):
    assert file_words([name]) == words


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.uuids())
def test_an_id_is_never_read(id_):
    assert not file_words([f"{id_}.jpg", f"{id_.hex.upper()}.PNG", f"photo_{id_.int}.jpg"])
