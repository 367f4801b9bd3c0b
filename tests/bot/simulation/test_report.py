import shutil

import pytest
from playwright.sync_api import sync_playwright

from bot.simulation.results import excerpt
from tests.bot.simulation import formats
from tests.bot.simulation.formats import DAY, INSULT, STORY, Line

CHROMIUM = shutil.which("chromium")
MARKUP = '"></script><img src=x onerror="document.title=1">'
ROWS = "#decisions tbody tr:visible"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_report(browser, simulate, tmp_path):
    """Open the report of a chat. No test may see a request, a script error or a blocked load."""
    report = tmp_path / "report.html"
    requests, errors = [], []
    page = browser.new_page()
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def open_(chat, *options, language="en"):
        simulate(chat, "--report", report, "--language", language, *options)
        page.goto(report.as_uri())
        return page

    yield open_
    page.close()
    assert (requests, errors) == ([report.as_uri()], [])


def test_it_shows_the_story(open_report, tmp_path):
    page = open_report(formats.telegram_json(tmp_path, STORY))

    def text(selector):
        return " ".join(page.inner_text(selector).split())

    assert "8 of 16 messages" in text("header")
    assert "name-calling 5 rudeness 1" in text("#categories")
    assert "سلمى علي 3 messages by طارق ×3" in text("#targets")
    assert "3 messages · within 2 minutes aimed at Amine by ماجد وليد فهد" in text("#incidents")
    assert "0.5 referrals a day" in text("#load")
    assert page.locator("#timeline .bars > div").count() == 25
    assert "من يساعدني؟" in text(f"{ROWS} >> nth=0")
    assert "not sent: muted" in text(f"{ROWS} >> nth=3")


def test_search_and_filters(open_report, tmp_path):
    page = open_report(formats.plain_csv(tmp_path, STORY), "--against", "friends")
    rows = page.locator(ROWS)
    assert rows.count() == 9
    page.fill("#search", "عَروض")
    assert rows.count() == 2
    page.select_option("#action", "action.warn")
    assert (rows.count(), page.inner_text("#count")) == (1, "1 of 9")
    page.select_option("#reason", "pattern.pile_on")
    assert page.is_visible("#no-match")
    page.click("#see-differences")
    assert rows.count() == page.locator(".other").count() == 6
    page.select_option("#severity", "level.low")
    assert rows.count() == 0


def test_abusive_text_is_blurred_until_tapped(open_report, tmp_path):
    page = open_report(formats.plain_csv(tmp_path, STORY[:3]))

    def blurred():
        words = page.locator(".words")
        return words.evaluate_all("all => all.map(each => getComputedStyle(each).filter != 'none')")

    assert blurred() == [False, True, True, True]
    page.click(".words >> nth=1")
    assert blurred() == [False, False, True, True]
    page.check("#reveal")
    assert not any(blurred())


def test_markup_stays_text(open_report, tmp_path):
    name = "<b id=x>'\"</b>"
    lines = [Line(0, name, MARKUP), *(Line(DAY * n, "<u>", MARKUP + INSULT, 1) for n in (1, 2, 3))]
    chat = formats.write_json(tmp_path / "result.json", formats.telegram_chat(lines, MARKUP))
    page = open_report(chat)
    assert page.locator("img, u, #x").count() == 0
    assert page.title().startswith(MARKUP)
    assert page.inner_text(".veiled >> nth=0") == MARKUP + INSULT
    assert name in page.inner_text("#incidents")


@pytest.mark.parametrize(("language", "direction"), [("ar", "rtl"), ("en", "ltr")])
def test_every_section_fits_a_phone(open_report, tmp_path, language, direction):
    rows = [
        [number, number * DAY, "و" * 99 + str(number % 3), number - 1, f"{text} {number}", label]
        for number, (text, label) in enumerate([(INSULT + "x" * 300, 1), ("هلا", 0)] * 40)
    ]
    headings = ["id", "time", "author", "reply_to", "text", "label"]
    chat = formats.write_rows(tmp_path / "t.csv", [headings, *rows])
    options = ("--against", "strict", "--tune", tmp_path / "tuned.toml")
    page = open_report(chat, *options, language=language)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.get_attribute("html", "dir") == direction
    assert page.locator("#labels, #curve, #comparison, #members, #targets").count() == 5
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_long_chat_lists_its_most_serious_decisions_a_page_at_a_time(
    open_report, tmp_path, monkeypatch
):
    monkeypatch.setattr(excerpt, "SIZE", 30)
    lines = [Line(0, "x", "سأقتلك"), *(Line(n, str(n), INSULT) for n in range(1, 50))]
    page = open_report(formats.plain_csv(tmp_path, lines))
    assert "the 30 most serious of 50" in page.inner_text("#decisions .hint")
    assert "a threat" in page.inner_text(f"{ROWS} >> nth=0")
    assert page.locator(ROWS).count() == 25
    page.click("#more")
    assert page.locator(ROWS).count() == 30


def test_a_quiet_chat_says_so(open_report, tmp_path):
    page = open_report(formats.write_rows(tmp_path / "t.csv", [["text"], ["هلا"]]))
    assert "nothing to act on in 1 message" in page.inner_text("header")
