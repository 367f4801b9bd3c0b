import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from classifiers.errors import InputError
from classifiers.tables import LABEL, TEXT, grids, parse_label, parse_label_map, read_table

EXPECTED = [{"text": "صباح الخير", "label": "0"}, {"text": "يا غبي", "label": "1"}]


def read(folder, content, columns=(TEXT, LABEL), encoding="utf-8", **options):
    path = folder / "table"
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return [row.cells for row in read_table(path, columns, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize(
    "content",
    [
        "text,label\nصباح الخير,0\nيا غبي,1",
        "Label; Message \r\n0; صباح الخير\r\n;\r\n\r\n1;يا غبي;;\r\n",
        "sep=;\nMessage\n\nالتصنيف;نصّ الرسالة\n0;صباح الخير\n1;يا غبي",
        'text\tlabel\r"صباح الخير"\t0\rtext\tlabel\rيا غبي\t1',
        "text|label\nصباح الخير|0\nيا غبي|1",
        '\n{"Text": "صباح الخير", "label": 0}\n\n{"label": 1.0, "text": "يا غبي", "x": null}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding=encoding) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "النص", "label"], [None, "يا غبي", 1.0], [], [None, 5]):
        sheet.append(row)
    sheet.append([None, datetime.date(2026, 3, 1), True])
    book.save(tmp_path / "t.xlsx")
    assert list(read_table(tmp_path / "t.xlsx", [TEXT, LABEL])) == [
        (4, EXPECTED[1]),
        (6, {"text": "5", "label": ""}),
        (7, {"text": "2026-03-01T00:00:00", "label": "True"}),
    ]


def test_one_column_keeps_its_commas(tmp_path):
    assert read(tmp_path, 'text\na, b; c\n"d, e"') == [{"text": "a, b; c"}, {"text": "d, e"}]


def test_a_stray_quote_in_tab_separated_text_swallows_no_rows(tmp_path):
    rows = read(tmp_path, 'text\tlabel\n"a\t1\nb "c" d\t0')
    assert [row["text"] for row in rows] == ['"a', 'b "c" d']


def test_a_json_line_may_leave_keys_out(tmp_path):
    assert read(tmp_path, '{"label": 0}\n{"text": "a"}') == [
        {"text": "", "label": "0"},
        {"text": "a"},
    ]


def test_headings_can_be_named_or_supplied(tmp_path):
    assert read(tmp_path, "text,Said\na,b", [TEXT.named("said")]) == [{"text": "b"}]
    rows = read(tmp_path, "صباح الخير\t0\tx\nيا غبي\t1\ty", headings=["text", "label", "hate"])
    assert rows == EXPECTED


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("a,b\n1,2", "no 'text' column among 'a', 'b'"),
        ("text,label\na,0\nb, c,1", "line 3: 3 cells under 2 headings"),
        ('text,label\na,0\n"b,1\nc,0', "line 3: unexpected end of data"),
        ('{"text": "a"}\n{"text": }', "line 2, column 10"),
        ('{"text": "a"}\n[1]', "line 2: not a JSON object"),
        ('{"txet": "b"}', "no 'text' column among 'txet'"),
        ('{"text": {"a": 1}}', "line 1: 'text' holds an object"),
        ("text\n" + "a" * 1_000_001, "line 2: over the limit"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        ("text\nيا غبي".encode() + b"\xff\n", "not text in one encoding"),
        (("text\n" + "مرحبا\n" * 50_000).encode() + b"\xff", "not text in one encoding"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_broken_table_is_refused_with_the_place_and_cause(tmp_path, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, content)


def test_a_workbook_that_unzips_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "MAX_UNZIPPED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 1001)
    with pytest.raises(InputError, match="unzips to over the limit"):
        list(read_table(tmp_path / "t.xlsx", [TEXT]))


def bloated_workbook(path, part, before, filling, padding):
    """Save a small workbook with `filling` in one part. Padding hides how well that compresses."""
    book, plain = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["hello"])
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        parts.setdefault(TEXTS, f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>hello</t></si></sst>')
        if TEXTS not in parts["[Content_Types].xml"]:
            listing = f'<Override PartName="/{TEXTS}" ContentType="{SHARED_STRINGS}"/></Types>'
            parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listing)
        assert before in parts[part]
        parts[part] = parts[part].replace(before, filling + before, 1)
        for name, content in parts.items():
            copy.writestr(name, content)
        copy.writestr("padding", bytes(padding), zipfile.ZIP_STORED)


SHEET, TEXTS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
MANY_ATTRIBUTES = "<xf " + " ".join(f'a{number}=""' for number in range(100)) + "/>"
ANOTHER_SHEET = f'<sheet name="a" sheetId="1" xmlns:r="{REL_NS}" r:id="rId1"/>'


@pytest.mark.parametrize(
    ("part", "before", "piece", "times", "padding", "complaint"),
    [
        (SHEET, "</row>", "<c/>", 3_000_000, 0, "100 times its size"),
        (SHEET, "</row>", "<c/>", 3_000_000, 200_000, "a row or a cell is over"),
        (TEXTS, "hello", "a", 12_000_000, 200_000, "a row or a cell is over"),
        (SHEET, "</sheetData>", "<a/>", 400_000, 0, "too much besides its cells"),
        ("xl/styles.xml", "</cellXfs>", "<xf/>", 400_000, 0, "too much besides its cells"),
        ("xl/styles.xml", "</cellXfs>", MANY_ATTRIBUTES, 20_000, 400_000, "too much besides"),
        ("xl/workbook.xml", "</sheets>", ANOTHER_SHEET, 500, 0, "200 sheets"),
        (SHEET, "<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]>', 1, 0, "not a readable xlsx"),
    ],
)
def test_a_small_workbook_that_would_fill_memory_is_refused(
    tmp_path, part, before, piece, times, padding, complaint
):
    bloated_workbook(tmp_path / "t.xlsx", part, before, piece * times, padding)
    with pytest.raises(InputError, match=complaint):
        list(read_table(tmp_path / "t.xlsx", [TEXT]))


def test_a_workbook_with_damaged_lzma_parts_is_refused(tmp_path):
    path = tmp_path / "t.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>" * 100)
    content = bytearray(path.read_bytes())
    content[55:75] = b"\xff" * 20  # inside the first part's data
    path.write_bytes(content)
    with pytest.raises(InputError, match="not a readable xlsx"):
        list(read_table(path, [TEXT]))


def test_cells_as_excel_and_other_programs_write_them(tmp_path):
    rows = [
        '<row r="4"><c r="B4"><v>1.0</v></c></row>',
        '<row><c t="inlineStr"><is><r><t>يا </t></r><r><t>هلا</t></r></is></c></row>',
        '<row><c t="inlineStr"><is><t>a_x000D_&amp;b</t><rPh><t>x</t></rPh></is></c></row>',
        '<row><c t="str"><f>UPPER("a")</f><v>A</v></c></row>',
        '<row><c t="b"><v>1</v></c></row>',
        "<row><c><v>1.2E+3</v></c></row>",
        '<row r="20"><c r="A20" t="s"><v>0</v></c></row>',
    ]
    bloated_workbook(tmp_path / "t.xlsx", SHEET, "</sheetData>", "".join(rows), 0)
    found = {row.line: row.cells["text"] for row in read_table(tmp_path / "t.xlsx", [TEXT])}
    assert list(found) == [2, 4, 5, 6, 7, 8, 9, 20]
    assert list(found.values())[1:] == ["", "يا هلا", "a\r&b", "A", "True", "1200", "hello"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    texts=st.lists(st.text('اب a,;\t|"\n😀', max_size=12), max_size=6),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, texts, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [["text", "label"], *([text, 1] for text in texts)]
        csv.writer(file, delimiter=separator).writerows(rows)
    found = [row.cells["text"] for row in read_table(path, [TEXT, LABEL])]
    assert found == [text.strip() for text in texts]


def test_labels():
    assert all(map(parse_label, ["1", "1.0", "١", "Yes", "TRUE", "نعم", "OFF", "مُسيء"]))
    assert not any(map(parse_label, ["0", "0,0", "no", "لا", "NOT_OFF", "Non-Offensive"]))
    mapping = parse_label_map(["0=1,2=0", "Rude=yes"])
    assert [parse_label(label, mapping) for label in ("0", "2", "rude")] == [True, False, True]
    for unclear in ("2", "-1", "0.5", ""):
        with pytest.raises(InputError, match="--label"):
            parse_label(unclear)
    with pytest.raises(InputError, match="LABEL=1"):
        parse_label_map(["rude"])
