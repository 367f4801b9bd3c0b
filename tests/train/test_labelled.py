import pytest

from classifiers.errors import InputError
from train.labelled import Layout, parse_category_map, read_labelled


def read(tmp_path, content, **layout):
    path = tmp_path / "rows.csv"
    path.write_text(content, encoding="utf-8")
    return read_labelled(path, Layout(**layout))


def verdicts(file):
    return [(row.abusive, *row.categories) for row in file.examples]


@pytest.mark.parametrize(
    "content",
    [
        'text,label,categories\nأ,0,\nب,1,"animal,self_harm"',
        'text,label,categories\nأ,No,animal\nب,YES,"Animal; Self harm"',
        "النص,التصنيف,الفئات\nأ,لا,none\nب,نعم,animal self-harm",
        "text,categories\nأ,\nب,animal|self_harm",
        '{"text": "أ", "label": false, "categories": []}\n'
        '{"text": "ب", "label": true, "categories": ["animal", "self_harm"]}',
    ],
)
def test_the_ways_of_writing_labels_and_categories_read_alike(tmp_path, content):
    assert verdicts(read(tmp_path, content)) == [(False,), (True, "animal", "self_harm")]


def test_a_label_may_be_a_category(tmp_path):
    file = read(
        tmp_path,
        "text,label\nأ,none\nب,sexual\nج,LCB\nد,NCB",
        labels={"NCB": False},
        category_names=parse_category_map(["LCB=appearance"]),
    )

    assert verdicts(file) == [(False,), (True, "sexual"), (True, "appearance"), (False,)]


def test_rows_that_are_not_labelled_yet_are_counted_and_left_out(tmp_path):
    file = read(tmp_path, "text,label\nأ,\n,1\nب,1")

    assert (verdicts(file), file.lines, file.incomplete) == ([(True,)], [4], 2)


def test_a_column_of_topics_can_be_ignored(tmp_path):
    file = read(tmp_path, "text,label,category\nأ,1,sport", use_categories=False)

    assert verdicts(file) == [(True,)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nأ,0\nب,maybe", "line 3: the label 'maybe' .* --label LABEL=1"),
        ("text,label\nأ,0\nب,?", r"line 3: the label '\?'"),
        ("text,label,category\nأ,1,sport", "line 2: the category 'sport' .* --no-categories"),
        ("text,verdict\nأ,1", "no 'label' column"),
        ("text,label\nأ,", "no row has both"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
