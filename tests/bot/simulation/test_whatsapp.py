import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.simulation.exports import Export, archives
from bot.simulation.exports.table import TableOptions
from tests.bot.simulation import formats
from tests.bot.simulation.formats import INSULT, MINUTE, STORY, Line

WRITERS = [formats.whatsapp_android, formats.whatsapp_ios, formats.whatsapp_zip]


@pytest.fixture
def chat(tmp_path):
    def write(*lines):
        (tmp_path / "chat.txt").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "chat.txt"

    return write


def column(result, key):
    return [decision[key] for decision in result["decisions"]]


@pytest.mark.parametrize("write", WRITERS)
def test_it_lacks_only_replies(simulate, tmp_path, write):
    lines = [line._replace(reply_to=None, seconds=line.seconds // 60 * 60) for line in STORY]
    expected, result = (
        simulate(formats.plain_csv(tmp_path, lines)),
        simulate(write(tmp_path, lines)),
    )
    assert result["messages"] == len(STORY)
    for key in ("message_id", "author", "target", "time", "text", "actions", "strikes"):
        assert column(result, key) == column(expected, key)


@pytest.mark.parametrize(
    "heading",
    [
        "25/03/2026, 18:30 - ",
        "25/03/2026 18:30 - ",
        "3/25/26, 6:30\u202fPM - ",
        "25/3/26, 6:30 p.\xa0m. - ",
        "25/03/2026, 6:30 in the evening - ",
        "25.03.26, 18.30 – ",
        "2026-03-25, 18:30 - ",
        "25/03/2026 à 18:30 - ",
        "٢٥\u200f/٣\u200f/٢٠٢٦، ٦:٣٠ م - ",
        "\u200f25\u200f/3\u200f/2026 6:30 مساءً - ",
        "۲۰۲۶/۳/۲۵،\u200f ۱۸:۳۰ - ",
        "\ufeff[25/03/2026, 18:30:00] ",
        "\u200e[3/25/26, 6:30:00\u202fPM] ",
        "[1447/10/06 AH, 6:30:00 PM] ",
        "\u200f[٦\u200f/١٠\u200f/١٤٤٧ هـ، ٦:٣٠:٠٠ م] ",
    ],
)
def test_times_as_phones_write_them(simulate, chat, heading):
    result = simulate(chat(f"{heading}طارق: {INSULT}"))
    assert column(result, "time") == ["2026-03-25 18:30:00"]


def test_noon_and_midnight(simulate, chat):
    clocks = ["12:05 ص", "2:00 ليلاً", "12:05 م", "1:00 ظهرًا", "11:00 ليلاً"]
    result = simulate(chat(*(f"25/3/2026، {each} - {each[:1]}: {INSULT}" for each in clocks)))
    times = [time[11:16] for time in column(result, "time")]
    assert times == ["00:05", "02:00", "12:05", "13:00", "23:00"]


def test_the_order_of_day_and_month(rifq, simulate, refusal, chat):
    def dated(*dates):
        return chat(*(f"{date}, 10:00 - طارق: {INSULT}" for date in dates))

    def first_day(*arguments):
        return simulate(*arguments)["decisions"][0]["time"][:10]

    assert first_day(dated("2/3/26", "2/13/26")) == "2026-02-03"
    assert first_day(dated("2/3/26", "3/1/26")) == "2026-02-03"  # the other way goes backwards
    assert first_day(dated("٢/٣/٢٦", "٣/٣/٢٦")) == "2026-03-02"
    assert "line 1: '2/3/26' could have the day or the month" in refusal(dated("2/3/26", "3/3/26"))
    assert first_day(dated("2/3/26", "3/3/26"), "--date-order", "mdy") == "2026-02-03"
    one_day = rifq("simulate", dated("2/3/26", "2/3/26"))
    assert not one_day.error
    assert "--date-order mdy changes that" in one_day.err
    assert "line 2: '31/2/26, 10:00 -' is not a time" in refusal(dated("13/2/26", "31/2/26"))


def test_a_message_goes_on_until_the_next_one(simulate, chat):
    text = f"قال لي: هذا\n\n[25/03/2026, 17:00:00] هدى: مرحبا\n{INSULT}"
    result = simulate(chat(f"25/03/2026, 18:30 - طارق: {text}", "25/03/2026, 18:31 - هدى: عيب"))
    assert (result["messages"], column(result, "text")) == (2, [text])


def test_notices_and_placeholders_are_not_a_members_words(simulate, chat):
    android = [
        "Messages and calls are end-to-end encrypted.",
        "طارق added ابو حمار",
        'طارق changed the group name to "نادي: حمار"',
        *["هدى: <Media omitted>", "هدى: \u200f<تم استبعاد الوسائط>"] * 6,
        "هدى: This message was deleted",
        "هدى: null",
        f"طارق: \u200eIMG-20260325-WA0001.jpg (file attached)\n{INSULT}",
        f"ماجد: {INSULT} <تم تعديل هذه الرسالة>",
        f"وليد: <{INSULT}>",
    ]
    result = simulate(chat(*(f"25/03/2026, 18:30 - {each}" for each in android)))
    assert result["skipped"] == {"service": 3, "empty": 14}
    assert column(result, "text") == [INSULT, INSULT, f"<{INSULT}>"]

    ios = [
        "النادي: \u200eMessages and calls are end-to-end encrypted.",
        "ابو حمار: \u200fأضاف طارق ابو حمار",
        *["هدى: \u200esticker omitted", "هدى: \u200fلم يتم إدراج الصورة"] * 6,
        "هدى: \u200e<attached: 00000012-PHOTO-2026-03-25.jpg>",
        f"طارق: {INSULT} \u200eimage omitted",
        f"ماجد: \u200f{INSULT}",
    ]
    result = simulate(chat(*(f"[25/03/2026, 18:30:00] {each}" for each in ios)))
    assert result["skipped"] == {"service": 2, "empty": 13}
    assert column(result, "text") == [INSULT, INSULT]


def test_mentions_by_name_and_by_number(simulate, chat):
    lines = [
        "\u202a+962 7 9000 0001\u202c: مرحبا",
        "~\u202fابو حمار: أهلا",
        "هدى: شكرا @\u2068~ابو حمار\u2069",
        f"طارق: @962790000001 {INSULT}",
        f"ماجد: @\u2068سلمى\u2069 {INSULT}",
        f"وليد: @هدى {INSULT}",
    ]
    result = simulate(chat(*(f"[25/03/2026, 18:30:00] {each}" for each in lines)))
    assert column(result, "target") == ["+962 7 9000 0001", "سلمى", "هدى"]


def test_the_chat_is_named_by_its_file_and_found_in_its_folder(simulate, tmp_path):
    formats.whatsapp_android(tmp_path, STORY)
    assert set(column(simulate(tmp_path), "chat")) == {"الدورة"}


def test_a_zip_that_cannot_be_used_is_refused(refusal, chat, tmp_path, monkeypatch):
    path = formats.whatsapp_zip(tmp_path, STORY)
    monkeypatch.setattr(archives, "MAX_CHAT_BYTES", 100)
    assert "unzips to over the limit" in refusal(path)
    path.write_bytes(path.read_bytes()[:200])
    assert "not a readable zip file" in refusal(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("result.json", json.dumps(formats.telegram_chat(STORY)))
    assert "no WhatsApp chat or Excel workbook in it; unzip it" in refusal(path)
    endless = chat("25/03/2026, 18:30 - طارق: ا", *["سطر"] * 40_000)
    assert "message at line 1: over the limit of 131,072" in refusal(endless)


WORDS = st.text("ابجد abc:-/[]123😂", min_size=1, max_size=12).map(lambda text: f"ك{text}ل")


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1), st.sampled_from(WRITERS))
def test_what_was_written_is_read_back(tmp_path, messages, write):
    lines = [Line(n * 77 * MINUTE, "هدى", "\n".join(each)) for n, each in enumerate(messages)]
    entries = list(Export(write(tmp_path, lines), TableOptions()))
    assert [(each.moment.time - entries[0].moment.time, each.text) for each in entries] == [
        (line.seconds, line.text) for line in lines
    ]
