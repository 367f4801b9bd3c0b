"""The report in a browser: in Arabic and on a phone, unless a test says otherwise."""

import shutil
import tomllib
from itertools import product

import pytest
from playwright.sync_api import sync_playwright

from bot.simulation.results import excerpt
from tests.bot.simulation import formats
from tests.bot.simulation.formats import DAY, HOUR, INSULT, STORY, Line, plain_csv

CHROMIUM = shutil.which("chromium")
PHONE = {"width": 390, "height": 800}
MARKUP = '"\'></script><img src=x onerror="document.title=1">'
ROWS = "#decisions tbody tr:visible"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False])


@pytest.fixture(scope="module")
def tabs():
    """A tab with scripts and one without. Opening one takes longer than most tests do."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield {scripts: browser.new_page(java_script_enabled=scripts) for scripts in (True, False)}


@pytest.fixture
def open_report(tabs, simulate, tmp_path):
    """Open the report of a chat. No test may see a request, a script error or a blocked load."""
    report = tmp_path / "report.html"
    requests, errors = set(), []
    listeners = {
        "request": lambda request: requests.add(request.url),
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: errors.append(message.text),
    }

    def open_(chat, *options, language="ar", scripts=True):
        simulate(chat, "--report", report, "--language", language, *options)
        page = tabs[scripts]
        page.set_viewport_size(PHONE)
        page.emulate_media(media="screen")
        page.goto(report.as_uri())
        return page

    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.on(event, listener)
    yield open_
    for tab, (event, listener) in product(tabs.values(), listeners.items()):
        tab.remove_listener(event, listener)
    assert (requests, errors) == ({report.as_uri()}, [])


def text_of(page, selector):
    return " ".join(page.inner_text(selector).split())


def authors(page):
    return [name.strip() for name in page.locator(f"{ROWS} .who b").all_inner_texts()]


def many_quarrels(count):
    """Each pair of members has one insult between them, in an hour of its own."""
    return [
        line
        for n in range(count)
        for line in (
            Line(n * HOUR, f"ضحية {n}", "سؤال"),
            Line(n * HOUR + 1, f"معتد {n}", INSULT, reply_to=2 * n + 1),
        )
    ]


def test_it_shows_the_story(open_report, tmp_path):
    page = open_report(formats.telegram_json(tmp_path, STORY), language="en")
    assert "8 of 16 messages" in text_of(page, "header")
    assert "--anonymise" in text_of(page, "#sharing")
    assert "name-calling 6 rudeness 1" in text_of(page, "#categories")
    assert "سلمى علي 3 messages name-calling ×3 by طارق ×3" in text_of(page, "#targets")
    pile_on = "3 messages · within 2 minutes aimed at Amine by ماجد وليد فهد"
    assert pile_on in text_of(page, "#incidents")
    assert "0.5 referrals a day" in text_of(page, "#load")
    assert page.locator("#timeline .bars > div").count() == 25
    first = text_of(page, f"{ROWS} >> nth=0")
    for shown in (
        "aimed at سلمى علي",
        "من يساعدني؟",
        "Reason name-calling",
        "Terms حمار Rule insult",
    ):
        assert shown in first
    assert "not sent: muted" in text_of(page, f"{ROWS} >> nth=3")


def test_a_search_finds_a_members_own_rows_and_not_their_context(open_report, tmp_path):
    lines = [Line(0, "مريم", "صباح الخير"), Line(9, "طارق", "سأقتلك"), Line(HOUR, "مريم", INSULT)]
    page = open_report(plain_csv(tmp_path, lines))
    for typed, found in [("مَريم", ["مريم"]), ("طار", ["طارق"]), ("حمار", ["مريم"]), ("صباح", [])]:
        page.fill("#search", typed)
        assert authors(page) == found
    assert page.is_visible("#no-match")


def test_a_search_for_a_numbered_member_finds_only_them(open_report, tmp_path):
    lines = [Line(n * HOUR, f"زائر {n}", INSULT) for n in range(66)]
    page = open_report(plain_csv(tmp_path, lines), "--anonymise")
    for typed in ("عضو 6", " عضو  ٦"):
        page.fill("#search", typed)
        assert authors(page) == ["عضو 6"]


@with_and_without_scripts
def test_a_tap_on_a_member_gathers_their_messages(open_report, tmp_path, scripts):
    page = open_report(plain_csv(tmp_path, STORY), scripts=scripts)
    page.click("#targets a:has-text('Amine')")
    assert authors(page) == ["ماجد", "وليد", "فهد"]
    page.click("#members a:has-text('طارق')")
    assert authors(page) == ["طارق"] * 4
    assert 0 < page.locator(ROWS).first.bounding_box()["y"] < PHONE["height"]
    page.click("#clear" if scripts else ".only:visible a")
    assert len(authors(page)) == 9


@with_and_without_scripts
def test_the_rest_of_a_long_list_of_members_opens(open_report, tmp_path, scripts):
    page = open_report(plain_csv(tmp_path, many_quarrels(15)), scripts=scripts)
    for section, name in [("#targets", "ضحية 14"), ("#members", "معتد 14")]:
        link = page.locator(f"{section} a:has-text('{name}')")
        assert not link.is_visible()
        page.click(f"{section} > details > summary")
        link.click()
        assert authors(page) == ["معتد 14"]


@with_and_without_scripts
def test_each_tile_lists_as_many_rows_as_it_counts(open_report, tmp_path, scripts):
    page = open_report(plain_csv(tmp_path, STORY), scripts=scripts)
    tiles = page.locator(".tiles a").all()
    assert len(tiles) == 6
    for tile in tiles:
        tile.click()
        assert len(authors(page)) == int(tile.locator("b").inner_text())


def test_filters_combine_and_can_be_cleared(open_report, tmp_path):
    page = open_report(plain_csv(tmp_path, [*STORY, Line(5 * DAY, "هدى", f"{INSULT} p=0.6")]))
    page.select_option("#by", label="من طارق")
    page.select_option("#action", label="حذف")
    assert (authors(page), page.inner_text("#count")) == (["طارق"] * 3, "3 من 10")
    page.click("#clear")
    page.select_option("#certainty", label="ثقة منخفضة")
    assert authors(page) == ["هدى"]
    page.click("#clear")
    assert len(authors(page)) == 10


@with_and_without_scripts
def test_a_long_chat_lists_every_kind_of_decision(open_report, tmp_path, monkeypatch, scripts):
    monkeypatch.setattr(excerpt, "SIZE", 24)
    monkeypatch.setattr(excerpt, "_MOST_KEPT", 60)
    rare = ["تفو", f"{INSULT} p=0.6", "سأقتلك"]
    texts = [*[INSULT] * 100, *rare, *[INSULT] * 100]
    lines = [Line(n * HOUR, f"زائر {n}", text) for n, text in enumerate(texts)]
    page = open_report(plain_csv(tmp_path, lines), scripts=scripts)
    assert "المعروض 24 من أصل 203" in text_of(page, "#decisions > .hint >> nth=0")
    assert set(page.locator(f"{ROWS} .message").all_inner_texts()) == {INSULT, *rare}


def test_every_row_shows_without_scripts_and_in_print(open_report, tmp_path):
    chat = plain_csv(tmp_path, many_quarrels(30))
    preview = open_report(chat, scripts=False)
    assert len(authors(preview)) == 30
    assert preview.is_visible(".unless-scripted")
    assert not preview.is_visible(".filters")

    page = open_report(chat)
    assert len(authors(page)) == 25
    page.emulate_media(media="print")
    assert len(authors(page)) == 30
    page.emulate_media(media="screen")
    page.click("#more")
    assert len(authors(page)) == 30


def test_filters_and_marks_are_as_they_were_left(open_report, tmp_path):
    page = open_report(plain_csv(tmp_path, STORY))
    page.fill("#search", "طارق")
    page.select_option("#action", label="كتم")
    page.click(f"{ROWS} .mark")
    page.goto("about:blank")
    for come_back in (page.go_back, page.reload):
        come_back()
        assert (page.input_value("#search"), page.input_value("#action")) == ("طارق", "action.mute")
        assert authors(page) == ["طارق"]
        assert page.get_attribute(f"{ROWS} .mark", "aria-pressed") == "true"


@with_and_without_scripts
def test_where_policies_differ_each_is_named_with_its_reason(open_report, tmp_path, scripts):
    (tmp_path / "p.toml").write_text('blocked_words = ["هلا"]', encoding="utf-8")
    chat = plain_csv(tmp_path, [Line(0, "هدى", "هلا"), Line(HOUR, "طارق", INSULT)])
    page = open_report(chat, "--against", tmp_path / "p.toml", scripts=scripts)
    page.click("#see-differences a")
    assert page.locator(f"{ROWS} .policy").all_inner_texts() == ["متوازنة:", "p.toml:"]
    reasons = page.locator(f"{ROWS} .reason").all_inner_texts()
    assert [each.strip() for each in reasons] == ["لم تُرصد إساءة", "كلمة ممنوعة"]
    for command in ("/policy set balanced", "/policy import"):
        assert command in text_of(page, "#comparison")


@pytest.mark.parametrize(("options", "name"), [((), "Huda"), (("--anonymise",), "Member 2")])
def test_a_row_says_what_the_conversation_did_to_it(open_report, tmp_path, options, name):
    lines = [
        Line(0, "Huda", "سؤال"),
        Line(9, "طارق", f"{INSULT} +playful", reply_to=1),
        Line(20, "Huda", "عيب +objection", reply_to=2),
        Line(DAY, "ماجد", "الحكم حمار +at_third_party"),
    ]
    page = open_report(plain_csv(tmp_path, lines), *options, language="en")
    assert f"held, then \u2068{name}\u2069 objected" in text_of(page, f"{ROWS} >> nth=0")
    page.click(".tiles .spared a")
    assert text_of(page, f"{ROWS} .circumstances") == "aimed at someone outside the group"


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value.path()


def test_marks_become_a_policy_that_spares_those_rows(open_report, simulate, tmp_path):
    policy = 'extends = "strict"\nblocked_words = ["قناة", "رابط"]\n[strikes]\nexpire_after = "9d"'
    (tmp_path / "p.toml").write_text(policy, encoding="utf-8")
    texts = [f'قال "{INSULT}"\\\nمازحًا, فقط', "تفو على الحظ", "هذه قناة الدورة", INSULT]
    lines = [Line(n * HOUR, f"زائر {n}", text) for n, text in enumerate(texts)]
    lines += [Line(DAY + second, "هدى", "مبروك") for second in range(6)]
    chat = plain_csv(tmp_path, lines)
    page = open_report(chat, "--policy", tmp_path / "p.toml")
    for row in (0, 1, 2, 3, 3, 4):  # the second tap takes a mark back
        page.click(f".mark >> nth={row}")
    page.select_option(".mark + select >> nth=1", label="السماح بلفظ «تفو» دائمًا")
    assert page.locator("#commands code").all_inner_texts() == [
        f'/words allow قال "{INSULT}"\\ مازحًا فقط',
        "/words allow تفو",
        "/words remove قناة",
        "/policy set patterns.flood.count 12",
    ]
    page.click("#commands button >> nth=0")
    assert text_of(page, "#commands button >> nth=0") == "تم النسخ"

    corrected = downloaded(page, "#download")
    document = tomllib.loads(corrected.read_text(encoding="utf-8"))
    assert (document["extends"], document["blocked_words"]) == ("strict", ["رابط"])
    assert document["strikes"] == {"expire_after": "9d"}
    decisions = simulate(chat, "--policy", corrected)["decisions"]
    assert [each["text"] for each in decisions] == [INSULT]


@with_and_without_scripts
def test_labels_lead_to_the_wrong_rows_and_the_tuned_policy(open_report, tmp_path, scripts):
    rows = [[f"{text} {n}", label] for n in range(40) for text, label in [(INSULT, 1), ("هلا", 0)]]
    rows += [["إساءة خفية", 1], ["ركبت حمار p=0.85", 0]]
    table = formats.write_rows(tmp_path / "t.csv", [["text", "label"], *rows])
    page = open_report(table, "--tune", tmp_path / "tuned.toml", scripts=scripts)
    for link, text in [("ولم تُعاقَب", "إساءة خفية"), ("وعوقبت", "ركبت حمار p=0.85")]:
        page.click(f"#see-mistakes a:has-text('{link}')")
        assert page.locator(f"{ROWS} .message").all_inner_texts() == [text]
    tuned = downloaded(page, "#labels [download]")
    assert tuned.read_bytes() == (tmp_path / "tuned.toml").read_bytes()


@with_and_without_scripts
def test_abusive_text_is_blurred_until_tapped(open_report, tmp_path, scripts):
    page = open_report(plain_csv(tmp_path, STORY[:3]), scripts=scripts)

    def blurred():
        words = page.locator(".context, .message")
        return words.evaluate_all("all => all.map(each => getComputedStyle(each).filter != 'none')")

    assert blurred() == [False, True, True, True]
    page.click(".message >> nth=0")
    assert blurred() == [False, False, True, True]
    if scripts:
        page.check("#reveal")
        assert not any(blurred())


@with_and_without_scripts
def test_markup_stays_text(open_report, tmp_path, scripts):
    name = "</noscript><b id=x>'\"</b>"
    lines = [Line(0, name, MARKUP), *(Line(DAY * n, "<u>", MARKUP + INSULT, 1) for n in (1, 2, 3))]
    chat = formats.write_json(tmp_path / "result.json", formats.telegram_chat(lines, MARKUP))
    page = open_report(chat, scripts=scripts)
    if scripts:
        page.click(".mark >> nth=0")
        assert MARKUP in page.inner_text("#commands")
    assert page.locator("img, u, #x").count() == 0
    assert page.title().startswith(MARKUP)
    assert page.inner_text(".message >> nth=0") == MARKUP + INSULT
    assert name in page.inner_text("#incidents")


@with_and_without_scripts
@pytest.mark.parametrize(("language", "direction"), [("ar", "rtl"), ("en", "ltr")])
def test_every_section_fits_a_phone(open_report, tmp_path, language, direction, scripts):
    long = "W" * 99
    rows = [
        [number, long, number * DAY, f"{number % 3}{long}", number - 1, f"{text} {number}", label]
        for number, (text, label) in enumerate([(INSULT + "x" * 300, 1), ("هلا", 0)] * 40)
    ]
    headings = ["id", "chat", "time", "author", "reply_to", "text", "label"]
    chat = formats.write_rows(tmp_path / "t.csv", [headings, *rows])
    (tmp_path / f"{long}.toml").write_text('extends = "strict"')
    options = ("--policy", tmp_path / f"{long}.toml", "--against", "friends")
    options += ("--tune", tmp_path / "tuned.toml")
    page = open_report(chat, *options, language=language, scripts=scripts)
    page.click("#targets a >> nth=0")
    if scripts:
        page.click(f"{ROWS} .mark >> nth=0")
    assert page.get_attribute("html", "dir") == direction
    assert page.locator("#labels, #curve, #comparison, #members, #targets").count() == 5
    for width in (390, 360):
        page.set_viewport_size({"width": width, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_quiet_chat_says_so(open_report, tmp_path):
    page = open_report(formats.write_rows(tmp_path / "t.csv", [["text"], ["هلا"]]), language="en")
    assert "nothing to act on in 1 message" in page.inner_text("header")
