import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.simulation.exports import Export, json_repair
from bot.simulation.exports.json_stream import MessageStream
from bot.simulation.exports.table import TableOptions
from tests.bot.simulation import formats
from tests.bot.simulation.formats import DAY, HOUR, INSULT, STORY, Line, write_json, write_rows

SAME_IN_EVERY_FORMAT = ("message_id", "author_name", "time", "actions", "patterns", "strikes")


def essence(result):
    return [[each[key] for key in SAME_IN_EVERY_FORMAT] for each in result["decisions"]]


def texts(result):
    return [decision["text"] for decision in result["decisions"]]


def telegram(folder, *messages):
    return write_json(folder / "result.json", {"name": "g", "id": 77, "messages": messages})


def post(number, author="طارق", text=INSULT, **fields):
    return formats.telegram_message(number, Line(number * 100, author, text), **fields)


@pytest.mark.parametrize(
    "write",
    [
        formats.arabic_excel_csv,
        formats.unicode_text,
        formats.newest_first_csv,
        formats.json_lines,
        formats.xlsx,
        formats.telegram_json,
        formats.telegram_account,
        formats.telegram_html,
        formats.discord_json,
    ],
)
def test_one_chat_gives_the_same_decisions_in_every_format(simulate, tmp_path, write):
    expected = simulate(formats.plain_csv(tmp_path, STORY))
    result = simulate(write(tmp_path, STORY))
    patterns = {pattern for each in result["decisions"] for pattern in each["patterns"]}
    assert patterns == {"repeated_targeting", "pile_on", "flood"}
    assert result["messages"] == len(STORY)
    assert essence(result) == essence(expected)


def test_discord_csv_lacks_only_replies(simulate, tmp_path):
    without_replies = [line._replace(reply_to=None) for line in STORY]
    expected = simulate(formats.plain_csv(tmp_path, without_replies))
    assert essence(simulate(formats.discord_csv(tmp_path, STORY))) == essence(expected)


@pytest.mark.parametrize(("years_ago", "bots"), [(0, 1), (4, 0)])
def test_discord_csv_skips_bots_and_notices(simulate, tmp_path, years_ago, bots):
    start = -years_ago * 365 * DAY
    lines = [
        *[Line(start, "طارق", "Pinned a message.")] * 7,
        Line(start + HOUR, "Quiz#4821", INSULT),
        Line(start + DAY, "ماجد#0000", f"Pinned a message. {INSULT}"),
    ]
    result = simulate(formats.discord_csv(tmp_path, lines))
    assert (result["skipped"]["service"], result["skipped"].get("bot", 0)) == (7, bots)
    assert texts(result) == [line.text for line in lines[7 + bots :]]
    assert not simulate(formats.plain_csv(tmp_path, lines))["skipped"]


def test_what_telegram_exports_besides_members_words_is_counted(simulate, tmp_path):
    export = telegram(
        tmp_path,
        {"id": 1, "type": "service", "action": "pin_message", "text": INSULT},
        {"id": 2, "type": "unsupported"},
        post(3, text="", photo="photo.jpg"),
        post(4, from_id="channel77"),
        post(5, from_id="channel5", saved_from="The linked channel"),
        post(6, from_id="channel6"),
    )
    result = simulate(export)
    assert result["skipped"] == {"service": 2, "empty": 1, "admin": 2}
    assert [each["author"] for each in result["decisions"]] == ["channel6"]


def test_polls_and_rich_messages_are_judged(simulate, tmp_path):
    poll = {"question": "من هو؟", "answers": [{"text": INSULT, "voters": 2}]}
    rich = {"blocks": [{"type": "paragraph", "text": ["يا ح", {"type": "bold", "text": "مار"}]}]}
    export = telegram(tmp_path, post(1, text="", poll=poll), post(2, text="", rich_message=rich))
    assert texts(simulate(export)) == [f"من هو؟\n{INSULT}", INSULT]


def test_the_address_behind_a_link_is_judged(simulate, tmp_path):
    link = {"type": "text_link", "text": INSULT, "href": "https://example.org"}
    anchor = f'<div class="text"><a href="https://example.org">{INSULT}</a></div>'
    page = formats.html_page(
        tmp_path / "messages.html", [formats.html_message(1, STORY[0], body=anchor)]
    )
    for export in (page, telegram(tmp_path, post(1) | {"text": [link]})):
        assert texts(simulate(export)) == [f"{INSULT}\nhttps://example.org"]


def test_a_target_is_the_first_mention_else_the_author_replied_to_but_no_topic_root(
    simulate, tmp_path
):
    topic = {"id": 1, "type": "service", "action": "topic_created", "actor_id": "user1"}
    handle = [{"type": "mention", "text": "@Salma"}, f" {INSULT}"]
    export = telegram(
        tmp_path,
        topic,
        post(2, text="", from_id="user2", photo="photo.jpg"),
        post(3, reply_to_message_id=1),
        post(4, reply_to_message_id=2),
        post(5, reply_to_message_id=2)
        | {"text": [{"type": "mention_name", "text": "x", "user_id": 9}, INSULT]},
        post(6, reply_to_message_id=2) | {"text": handle},
        post(7) | {"text": handle},
    )
    targets = [each["target"] for each in simulate(export)["decisions"]]
    assert targets == [None, "user2", "user9", "user2", "@salma"]


def test_a_telegram_block_quote_is_left_out_only_if_it_is_true(simulate, tmp_path):
    said = Line(0, "طارق", f"اسكت {INSULT}")
    replies = {2: ("سلمى", INSULT), 3: ("ماجد", "سأقتلك")}
    blocks, messages = [formats.html_message(1, said)], [formats.telegram_message(1, said)]
    for number, (author, quoted) in replies.items():
        line = Line(100 * number, author, "", reply_to=1)
        body = f'<div class="text">\n😠 <blockquote>{quoted}</blockquote><br>عيب\n</div>'
        blocks.append(formats.html_message(number, line, body=body))
        pieces = ["😠 ", {"type": "blockquote", "text": quoted}, "\nعيب"]
        messages.append(formats.telegram_message(number, line, text=pieces))
    page = formats.html_page(tmp_path / "messages.html", blocks)
    for export in (page, telegram(tmp_path, *messages)):
        assert [each["message_id"] for each in simulate(export)["decisions"]] == ["1", "3"]


def test_an_insult_linked_to_a_member_is_not_their_name(simulate, tmp_path):
    disguised = [{"type": "mention_name", "text": INSULT, "user_id": 9}]
    export = telegram(
        tmp_path, post(1, "سلمى", "مرحبا", from_id="user9"), post(2) | {"text": disguised}
    )
    assert [each["target"] for each in simulate(export)["decisions"]] == ["user9"]


def test_in_html_a_mention_is_a_name_only_if_a_sender_has_it(simulate, tmp_path):
    lines = [
        Line(0, "ابو حمار الكبير", "مرحبا"),
        Line(HOUR, "هدى", "شكرا", mention="ابو حمار"),
        Line(2 * HOUR, "طارق", "اسمع", mention=INSULT),
        Line(3 * HOUR, "ماجد", INSULT, mention="سلمى"),
    ]
    disguised, at_silent_member = simulate(formats.telegram_html(tmp_path, lines))["decisions"]
    assert (disguised["author_name"], at_silent_member["target"]) == ("طارق", "سلمى")


def test_a_page_with_one_message_inside_another_is_refused(rifq, tmp_path):
    inner = formats.html_message(2, Line(9, "طارق", INSULT))
    outer = formats.html_message(1, Line(0, "سلمى", ""), body=inner)
    page = formats.html_page(tmp_path / "messages.html", [outer])
    assert "a message inside another" in rifq("simulate", page).error


def test_a_typed_report_is_skipped_as_in_the_live_bot(simulate, tmp_path):
    lines = [Line(0, "سلمى", f"/report قال {INSULT}"), Line(9, "طارق", f"/reports {INSULT}")]
    for write in (formats.telegram_html, formats.telegram_json):
        assert texts(simulate(write(tmp_path, lines))) == [lines[1].text]


@pytest.mark.parametrize("write", [formats.telegram_html, formats.telegram_json])
@pytest.mark.parametrize(("text", "skipped"), [("/help", 7), ("/Start@rifq_bot", 7), ("/roll", 0)])
def test_rifqs_commands_are_no_flood_as_in_the_live_bot(simulate, tmp_path, write, text, skipped):
    result = simulate(write(tmp_path, [Line(second, "طارق", text) for second in range(7)]))
    assert result["skipped"].get("service", 0) == skipped
    assert bool(result["decisions"]) == (not skipped)


def test_a_discord_bots_name_and_words_are_not_the_members(simulate, tmp_path):
    robot = {"id": "9", "name": "robot", "nickname": "حمار آلي", "isBot": True}
    messages = [
        formats.discord_message(1, Line(0, "", INSULT), author=robot),
        formats.discord_message(2, Line(1, "سلمى", "شكرا @حمار آلي"), mentions=[robot]),
        formats.discord_message(3, Line(2, "سلمى", f"> {INSULT}\nعيب", reply_to=1)),
    ]
    result = simulate(formats.discord_export(tmp_path, messages))
    assert (result["messages"], result["decisions"]) == (2, [])


def test_each_chat_of_an_account_has_its_own_strikes(simulate, refusal, tmp_path):
    lines = [Line(0, "طارق", INSULT), Line(100, "طارق", INSULT)]
    account = {
        "chats": {"list": [formats.telegram_chat(lines, "Course", 1)]},
        "left_chats": {"list": [formats.telegram_chat(lines, "Football", 2)]},
    }
    export = write_json(tmp_path / "result.json", account)
    assert [each["strikes"] for each in simulate(export)["decisions"]] == [1, 2, 1, 2]
    assert simulate(export, "--chat", "football")["skipped"] == {"other_chat": 2}
    assert "it has 'Course', 'Football'" in refusal(export, "--chat", "Chess")


def reversed_keys(pairs):
    return dict(reversed(pairs))


@pytest.mark.parametrize("reorder", [reversed_keys, lambda pairs: dict(sorted(pairs))])
def test_the_order_of_keys_makes_no_difference(simulate, tmp_path, monkeypatch, reorder):
    monkeypatch.setattr(json_repair, "_CHUNK_LENGTH", 401)  # so that it reads on afterwards
    chats = [formats.telegram_chat(STORY, name, id_) for id_, name in enumerate(("a", "b"), 76)]
    chats[1]["messages"].append(post(99, from_id="channel77"))
    account = write_json(tmp_path / "result.json", {"chats": {"list": chats}})
    for export in (account, formats.discord_json(tmp_path, STORY)):
        expected = simulate(export)
        write_json(export, json.loads(export.read_bytes(), object_pairs_hook=reorder))
        assert simulate(export) == expected


def test_a_reply_to_an_id_that_pandas_rewrote_has_its_target(simulate, tmp_path):
    export = telegram(tmp_path, post(1, "سلمى", from_id="user9"), post(2, reply_to_message_id=1.0))
    assert simulate(export)["decisions"][-1]["target"] == "user9"


def test_a_forward_in_html_belongs_to_whoever_posted_it(simulate, tmp_path):
    forward = """<div class="forwarded body"><div class="from_name">Someone
        <span class="date details" title="01.01.2020 00:00:00"> 01.01.2020</span></div>
        <div class="text">يا<br>حمار</div></div>"""
    block = formats.html_message(1, Line(0, "طارق", ""), body=forward)
    [decision] = simulate(formats.html_page(tmp_path / "messages.html", [block]))["decisions"]
    assert (decision["author"], decision["text"]) == ("طارق", "يا\nحمار")


def test_in_html_a_bot_does_not_split_a_member_and_the_group_is_its_admins(simulate, tmp_path):
    names = ["طارق", "طارق via @pic", "ماجد", "الدورة", "الدورة", "طارق\u200f  via @like_bot"]
    lines = [Line(100 * number, name, INSULT) for number, name in enumerate(names)]
    result = simulate(formats.telegram_html(tmp_path, lines))
    assert [each["strikes"] for each in result["decisions"]] == [1, 2, 1, 3]
    assert result["skipped"] == {"admin": 2}


def test_in_html_a_private_chat_is_named_after_someone_who_is_no_admin(simulate, tmp_path):
    lines = [Line(0, "سلمى", "مرحبا"), Line(HOUR, "الدورة", INSULT)]
    assert texts(simulate(formats.telegram_html(tmp_path, lines))) == [INSULT]


@pytest.mark.parametrize("write", [formats.plain_csv, formats.telegram_html, formats.whatsapp_ios])
def test_names_that_print_alike_are_one_member(simulate, tmp_path, write):
    spellings = ["آمنة", "\u0627\u0653منة", "\u202bآم\u200bنة\u202c", "\ufe81\ufee3\ufee8\ufe94"]
    lines = [Line(DAY * number, name, INSULT) for number, name in enumerate(spellings)]
    chat = write(tmp_path, lines)
    assert [each["strikes"] for each in simulate(chat)["decisions"]] == [1, 2, 3, 4]
    assert simulate(chat, "--admin", spellings[1])["skipped"] == {"admin": 4}


@pytest.mark.parametrize("file", ["files/a, b.tgs", "(File not included.)", ""])
def test_the_json_that_telegram_desktop_gets_wrong_is_read(simulate, tmp_path, file):
    emoji = {"type": "custom_emoji", "text": "🙂", "document_id": "FILE"}
    typed = f' \\x41 CONTROL HALF "document_id": x\n{INSULT}'
    export = telegram(tmp_path, post(1) | {"text": [emoji, typed]})
    source = export.read_text(encoding="utf-8").replace('"FILE"', file)
    source = source.replace("CONTROL", "\\x1B").replace("HALF", "\\ud83d")
    export.write_text(source, encoding="utf-8")
    assert texts(simulate(export)) == [f'🙂 \\x41 \x1b \ufffd "document_id": x\n{INSULT}']


@pytest.mark.parametrize("indent", [None, 1])
def test_json_reads_the_same_wherever_its_chunks_end(simulate, tmp_path, monkeypatch, indent):
    lines = [line._replace(text=f"😂, {line.text}") for line in STORY]
    (tmp_path / "result.json").write_text(json.dumps(formats.telegram_chat(lines), indent=indent))
    expected = simulate(tmp_path)
    for length in (251, 307, 401):
        monkeypatch.setattr(json_repair, "_CHUNK_LENGTH", length)
        assert simulate(tmp_path) == expected


def test_a_sticker_is_read_as_its_emoji(tmp_path):
    export = telegram(tmp_path, post(1, text="", media_type="sticker", sticker_emoji="🐷"))
    [entry] = Export(export, TableOptions())
    assert (entry.text, entry.form) == ("🐷", "sticker")


def test_deleted_accounts_are_not_taken_for_one_member(simulate, tmp_path):
    lines = [Line(100 * number, "Deleted Account", INSULT) for number in range(3)]
    result = simulate(formats.telegram_html(tmp_path, lines))
    assert [each["strikes"] for each in result["decisions"]] == [1, 1, 1]


def test_discord_bots_and_notices_are_skipped_and_forwards_judged(simulate, tmp_path):
    line = Line(0, "طارق", INSULT)
    messages = [
        formats.discord_message(1, line, author={"id": "9", "isBot": True}),
        formats.discord_message(2, line, type="ThreadCreated"),
        formats.discord_message(3, line, content="", forwardedMessage={"content": INSULT}),
    ]
    result = simulate(formats.discord_export(tmp_path, messages))
    assert result["skipped"] == {"bot": 1, "service": 1}
    assert texts(result) == [INSULT]


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-25T18:30:00+03:00",
        "2026/03/25 18:30",
        "25/03/2026 18:30",
        "3/25/26 6:30 PM",
        "25.03.2026 18:30:00 UTC+03:00",
        "٢٥/٠٣/٢٠٢٦ ٦:٣٠ م",
        "١٤٤٧/١٠/٦ هـ، ٦:٣٠ م",
        "25 آذار 2026 18:30",
        "Mar 25, 2026, 6:30 pm",
        "1774463400",
        "1774463400000",
        "46106.7708333333",
    ],
)
def test_times_as_people_spell_them(simulate, tmp_path, spelling):
    table = write_rows(tmp_path / "t.csv", [["time", "text"], [spelling, INSULT]])
    assert simulate(table)["decisions"][0]["time"] == "2026-03-25 18:30:00"


@pytest.mark.parametrize(
    "cells", [("2026-03-25", "6 PM"), ("25/03/2026 0:00", "18:00"), ("46106", "0.75")]
)
def test_a_date_and_a_time_in_two_columns(simulate, tmp_path, cells):
    table = write_rows(tmp_path / "t.csv", [["date", "time", "text"], [*cells, INSULT]])
    assert simulate(table)["decisions"][0]["time"] == "2026-03-25 18:00:00"


def test_names_and_ids_as_people_type_them(simulate, tmp_path):
    rows = [[1, 0, "a b", "", INSULT], [2, 99, "a\xa0 b", "", INSULT], [3, 200, "N/A", "١", INSULT]]
    table = write_rows(tmp_path / "t.csv", [["id", "time", "author", "reply_to", "text"], *rows])
    found = [(each["author"], each["target"]) for each in simulate(table)["decisions"]]
    assert found == [("a b", None), ("a b", None), ("", "a b")]


def test_a_name_that_is_typed_in_several_ways_is_one_member(simulate, tmp_path):
    typed = [("Club", "Sara."), ("club", "SARA"), ("CLUB.", "@sara"), ("Club", "Sarah")]
    rows = [[*names, DAY * day, f"@Sara {INSULT}"] for day, names in enumerate(typed)]
    table = write_rows(tmp_path / "t.csv", [["chat", "author", "time", "text"], *rows])
    decisions = simulate(table)["decisions"]
    assert [each["author"] for each in decisions] == ["Sara.", "Sara.", "Sara.", "Sarah"]
    assert [each["strikes"] for each in decisions] == [1, 2, 3, 1]
    assert decisions[-1]["target"] == "Sara."
    assert simulate(table, "--admin", "sara")["skipped"] == {"admin": 3}


def test_names_alike_with_different_ids_are_two_members(simulate, tmp_path):
    rows = [["a", "Sara", 0, INSULT], ["A", "sara", DAY, INSULT]]
    table = write_rows(tmp_path / "t.csv", [["author_id", "author", "time", "text"], *rows])
    assert [each["strikes"] for each in simulate(table)["decisions"]] == [1, 1]


def test_an_ambiguous_date_is_settled_by_another_row_or_an_option(simulate, refusal, tmp_path):
    rows = [["date", "text"], ["01/02/2026 10:00", INSULT]]
    table = write_rows(tmp_path / "t.csv", rows)
    assert "line 2: '01/02/2026' could have the day or the month first" in refusal(table)
    assert simulate(table, "--date-order", "mdy")["decisions"][0]["time"][:10] == "2026-01-02"
    write_rows(table, [*rows, ["13/02/2026 10:00", "مرحبا"]])
    assert simulate(table)["decisions"][0]["time"][:10] == "2026-02-01"


def test_columns_can_be_named(simulate, refusal, tmp_path):
    table = write_rows(tmp_path / "t.csv", [["who", "when", "said"], ["طارق", "60", INSULT]])
    assert "--text-column" in refusal(table)
    result = simulate(table, "--text-column=said", "--author-column=who", "--time-column=when")
    assert (result["decisions"][0]["author"], result["judged_alone"]) == ("طارق", 0)


def test_ids_that_repeat_or_that_excel_rounded_lose_no_message(simulate, tmp_path):
    rows = [["7", "4.5E+17", name, time, INSULT] for name, time in [("a", 0), ("b", 99)]]
    table = write_rows(tmp_path / "t.csv", [["id", "AuthorID", "Author", "time", "text"], *rows])
    assert [each["author"] for each in simulate(table)["decisions"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "the file is empty"),
        ('{\n"messages": [{"id": 41, "text": "a"}, {"id"', "after message 1 (id '41'): not valid"),
        ('{\n"messages": [{"id": 4, "text": "a", "date": "soon"}]}', "message 1 (id '4'): not as"),
        ('{\n"messages": [{"id": 4, "text": "a", "date_unixtime": "1e99"}]}', "1970 and 2200"),
        ('{\n"messages": [{"body": "a"}]}', "it has no 'text'"),
        ('{\n"messages": ["a"]}', "a message is not a JSON object"),
        ('{\n"name": "x"}', 'no "messages" list'),
        ('[{"text": "a"}]', "one JSON object a line"),
        ("[" * 100_000, "nested past the limit of 64 levels"),
        ('{"messages": [{"text": ' + "[" * 100_000, "nested past the limit of 64 levels"),
        ('{"messages": [{"text": "' + "a" * 9_000_000, "over the limit of 8 MB"),
        ('{"messages": [{"id": 3, "text": "' + "حمار " * 1_200_000 + '"}]}', "3: over the limit"),
        ('{"text": "' + "ا " * 70_000 + '"}', "over the limit of 131,072 characters"),
        ('{"messages": []} {}', "more after its end"),
        ("<html><style>.chatlog { margin: 0 }</style>", "Discord's HTML export; export the"),
        ('<html><div class="chatlog">', "with DiscordChatExporter as JSON"),
        ("=" * 62 + "\nGuild: Club\nChannel: general\n", "Discord's TXT export; export the"),
        ('[{"ID": 1, "Timestamp": "2026", "Contents": "a"}]', "Discord's data package"),
        ('{"participants": [], "messages": [{"content": "a"}]}', "Messenger or Instagram"),
        ('```json\n{"text": "a"}\n```', "a Markdown code block"),
        ('// mine\n{"text": "a"}', "remove the comment"),
        ("%PDF-1.7", "a PDF; export the chat"),
        ("<html><body>Hello</body></html>", "no Telegram messages"),
        ("<html>" + formats.html_message(1, STORY[0]), "cut short"),
        ("time,text\n60,a\nyesterday,b", "line 3: 'yesterday' is not a time"),
        ("text,label\na,1\nb,perhaps", "line 3: the label 'perhaps'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_is_refused_with_the_place_and_cause(refusal, tmp_path, content, complaint):
    (tmp_path / "chat").write_text(content, encoding="utf-8")
    error = refusal(tmp_path / "chat")
    assert error.startswith(f"rifq: {tmp_path / 'chat'}: ")
    assert complaint in error


def test_a_missing_or_oversized_export_is_refused(refusal, tmp_path):
    assert "No such file" in refusal(tmp_path / "result.json")
    assert "no result.json or messages.html" in refusal(tmp_path)
    with (tmp_path / "result.json").open("wb") as file:
        file.truncate(2**31 + 1)
    assert "over the limit of 2,048 MB" in refusal(tmp_path)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["text", "type", "id"]), inner)
    ),
    max_leaves=4,
)


@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(data=st.data(), build=st.sampled_from([formats.telegram_message, formats.discord_message]))
def test_a_mangled_field_is_read_or_refused_but_never_crashes(
    rifq, fake_model, tmp_path, data, build
):
    message = build(1, STORY[3])
    message[data.draw(st.sampled_from(list(message)))] = data.draw(JSON_VALUES)
    result = rifq("simulate", telegram(tmp_path, message), "--json")
    assert "message" in result.error if result.error else json.loads(result.out)["messages"] <= 1


def test_what_is_beside_the_messages_is_not_kept(tmp_path):
    bulky = [{}] * 20_000
    chat = {"id": 7, "guild": bulky, "stories": bulky, "name": "g", "messages": [post(1)]}
    with write_json(tmp_path / "result.json", chat).open(encoding="utf-8") as text:
        ((fields, _),) = MessageStream(text)
    assert fields == {"id": 7, "name": "g"}
