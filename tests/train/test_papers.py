from dataclasses import replace

from tests.train.tiny import tiny_corpus
from train.corpus import Splits
from train.papers import __main__ as command
from train.papers import samples


def test_the_command_rewrites_the_tables_of_a_page_and_nothing_else(tmp_path, monkeypatch):
    rows = [replace(row, source="tiny") for row in tiny_corpus(160)]
    corpora = Splits(rows[:100], rows[100:130], rows[130:])
    monkeypatch.setattr(samples, "labelled_arabic", lambda _folder: corpora)
    monkeypatch.setattr(samples, "with_categories", list)
    page = tmp_path / "page.md"
    names = ["scenarios", "classifiers", "consensus"]
    old = dict(zip(names, ["", "stale\n", ""], strict=True))
    page.write_text("".join(f"Prose\n<!-- {name} -->\n{old[name]}<!-- end -->\n" for name in names))

    command.regenerate(names, repeats=1, page=page)

    text = page.read_text("utf-8")
    assert (text.count("Prose"), text.count("stale")) == (3, 0)
    assert all(f"| {row} " in text for row in ["segmented", "adaboost", "xgboost", "consensus"])
    assert "(0.768)" in text
