"""The site, opened from file:// in real Chromium and Firefox."""

import io
import re

import pytest
from PIL import Image

from pilab.course.lessons import lessons_in, read_lesson
from tests.publish.conftest import sweep
from tests.publish.site.messages import PASTED
from tests.support.commands import ROOT
from tests.support.pdfs import pages_and_points

pytestmark = pytest.mark.slow

LESSON = "lessons/01_estimating_pi.html"
PHONE = (360, 740)
SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
PASTE = """text => {
  const box = document.querySelector("dialog input");
  box.select();
  document.execCommand("insertText", false, text.replaceAll("\\n", " "));
  const links = [...document.querySelectorAll("dialog li a")];
  return links.map(link => [link.querySelector("strong").textContent, link.href]);
}"""
EARLY = """() => [...document.querySelectorAll("details.answer")].filter(answer => {
  answer.scrollIntoView();
  const next = answer.nextElementSibling;
  return answer.open || next && next.getBoundingClientRect().top < innerHeight;
}).length"""


@pytest.fixture(autouse=True)
def no_choice_is_remembered(tab):
    yield
    tab.value("localStorage.clear()")


def at(tab, heading):
    """Wait for the page with these words in its title."""
    tab.until(f"document.readyState == 'complete' && document.title.includes({heading!r})")


def search_on(tab, address):
    tab.open(address)
    tab.type("/")
    tab.until("window.searchIndex !== undefined")


def pixels(tab, selector):
    return float(tab.style(selector, "fontSize").removesuffix("px"))


@sweep
def test_every_page_loads_with_its_pictures_and_fits_a_phone(tab, site):
    """One program stands for all, and in Firefox, which opens pages slowly, a few exercises do."""
    pages = [name for name in site.files if re.fullmatch(r"(?!slides/)[^.]*\.html", name)]
    longest_name = max((name for name in site.files if name.endswith(".py.html")), key=len)
    if tab.name == "firefox":
        pages = [name for name in pages if not re.match(r"exercises/\d[1-9]", name)]
    for name in [*pages, longest_name]:
        tab.open(name, PHONE)
        assert tab.value("[...document.images].every(image => image.naturalWidth)"), name
        assert not tab.value(SCROLLS_SIDEWAYS), name


def test_links_lead_from_the_home_page_to_a_lesson_its_exercise_a_program_and_the_slides(tab):
    tab.open("index.html")
    for link, title in [
        ("01_estimating_pi.html", "Lesson 01"),
        ("01_count_hits.html", "Exercise 01"),
        ("01_estimating_pi.html", "Lesson 01"),
        ("serial_numpi.py.html", "code/serial_numpi.py"),
    ]:
        tab.click(f"article a[href$='{link}']")
        at(tab, title)
    lines = tab.value("[...document.querySelectorAll('.line')].map(line => line.textContent)")
    assert lines == (ROOT / "code/serial_numpi.py").read_text().splitlines()
    tab.open(LESSON)
    tab.click(".slides-link")
    at(tab, "Estimating pi · slides")


def test_search_finds_a_section_and_goes_to_it(tab):
    search_on(tab, LESSON)
    tab.type("key POINTS deadlock mpirun")
    assert "Lesson 05" in tab.seen("dialog li")[0]
    tab.press("Enter")
    at(tab, "Lesson 05")
    assert tab.seen("#key-points")


def test_search_takes_punctuation_and_markup_as_text(tab):
    search_on(tab, "index.html")
    tab.run(PASTE, "Sendrecv(outgoing")
    assert tab.seen("dialog mark")[0] == "Sendrecv(outgoing"
    tab.run(PASTE, "<img src=x> [*")
    assert "No section" in tab.seen("[role=status]")[0] and not tab.seen("dialog img")


def test_a_term_leads_to_its_place_in_the_glossary_and_then_to_its_lesson(tab):
    search_on(tab, "index.html")
    assert tab.run(PASTE, "speedup")[0][1].endswith("glossary.html#term-speed-up")
    for typed in ("deadlock", "Deadlocks"):
        first, *others = [address for _, address in tab.run(PASTE, typed)]
        assert first.endswith("glossary.html#term-deadlock")
        assert any("/lessons/05_" in each for each in others[:5])
    tab.press("Enter")
    at(tab, "Glossary")
    tab.until("document.querySelector('tr:target').getBoundingClientRect().bottom < innerHeight")
    assert tab.seen("tr:target")[0].startswith("Deadlock")


def test_the_first_result_for_an_error_shows_its_whole_fix(tab):
    search_on(tab, "index.html")
    tab.run(PASTE, "ModuleNotFoundError: No module named 'mpi4py'")
    (row,) = tab.value("searchIndex.filter(entry => entry.heading.includes(`named 'numpy'`))")
    assert "activate" in row["fix"] and row["fix"] in tab.seen("dialog li")[0]


def test_projector_mode_can_be_left_in_a_narrow_window(tab):
    tab.open(LESSON)
    tab.click("#projector-button")
    tab.open(LESSON, PHONE)
    assert not tab.value(SCROLLS_SIDEWAYS)
    tab.click("#projector-button")
    assert not tab.value("document.documentElement.classList.contains('projector')")


def test_a_pasted_error_leads_to_its_row_of_the_troubleshooting_page(tab):
    search_on(tab, "index.html")
    missed = []
    for words, lines in PASTED.items():
        for line in lines:
            heading, address = (tab.run(PASTE, line) or [["", ""]])[0]
            if words not in heading or "#remedy-" not in address:
                missed.append(f"{line} -> {heading}")
    assert not missed, "\n".join(missed)
    tab.press("Enter")
    at(tab, "Troubleshooting")
    assert "Undervoltage" in tab.seen("tr:target")[0]


def test_a_symptom_in_the_readers_own_words_leads_to_its_row(tab):
    search_on(tab, "index.html")
    assert tab.run(PASTE, "My program hangs")[0][0].startswith("A program hangs")


def test_a_word_is_not_found_in_the_middle_of_another(tab):
    search_on(tab, "index.html")
    headings = [heading for heading, _ in tab.run(PASTE, "hang")]
    assert re.search(r"\bhang", headings[0], re.IGNORECASE)
    assert not [each for each in headings[:5] if "change" in each.lower()]


def test_everyday_words_alone_match_no_remedy(tab):
    search_on(tab, "index.html")
    tab.run(PASTE, "ValueError: this is not a zebra")  # The table has `is a package`.
    assert "most like your message" not in tab.seen("dialog [role=status]")[0]
    assert "NoneType" not in tab.run(PASTE, "TypeError: 'int' object is not iterable")[0][0]


def test_every_message_in_the_table_is_found_amid_a_readers_own_words(tab):
    search_on(tab, "index.html")
    for entry in tab.value("searchIndex.filter(entry => entry.messages.length)"):
        for message in (each for each in entry["messages"] if len(each.split()) > 2):
            line = f"[pi7:4127] /home/u17/my pilab/work/x.py:12: {message.replace('...', 'x 42')}"
            assert entry["heading"] in [heading for heading, _ in tab.run(PASTE, line)[:3]], line


def test_a_square_root_is_drawn_with_its_bar_in_the_colour_of_the_text(tab):
    tab.open(LESSON)
    tab.click("#dark-button")
    box = tab.value(
        """{
        const root = document.querySelector("div.math svg[aria-label*=√]");
        root.scrollIntoView({block: "center"});
        const bars = [...root.querySelectorAll("rect")].map(bar => bar.getBoundingClientRect());
        return bars.sort((a, b) => a.top - b.top)[0].toJSON();
    }"""
    )
    screen = Image.open(io.BytesIO(tab.screenshot())).convert("L")
    for x in range(int(box["left"]) + 2, int(box["right"]) - 2):
        assert screen.crop((x, box["top"] - 1, x + 1, box["bottom"] + 1)).getextrema()[1] > 90
    assert box["width"] > 20 and "\\frac" not in tab.seen("article")[0]


def test_a_copy_button_copies_the_block_and_output_has_none(tab):
    tab.open(LESSON)
    tab.value(
        "addEventListener('copy', e => window.copied = e.clipboardData.getData('text/plain'))"
    )
    tab.click(".copyable button")
    block = read_lesson(ROOT / "lessons/01_estimating_pi.md").blocks()[0]
    assert tab.value("window.copied") == block.content.rstrip()
    tab.value("document.querySelector('article > .output').scrollIntoView()")
    assert tab.seen(".output pre") and not tab.seen(".output:not(.held) button")


def test_the_output_after_a_prediction_waits_for_its_answer(tab):
    tab.open("lessons/16_faster_python.html", (1280, 2000))
    tab.value("(window.held = document.querySelector('.held')).scrollIntoView({block: 'center'})")
    assert tab.seen(".held button") and not tab.seen(".held pre")
    tab.click(".answer:has(~ .held) summary")
    tab.until("held.querySelector('pre').checkVisibility()")


def test_a_hint_is_folded_until_it_is_clicked(tab):
    tab.open("exercises/11_ring.html#hints", (1280, 1400))
    assert len(tab.seen("article summary")) > 1 and not tab.seen("article details > p")
    tab.click("article summary")
    assert tab.seen("article details[open] > p") and not tab.seen("details + details > p")


def test_the_dark_button_is_remembered(tab):
    tab.open(LESSON)
    assert tab.style("body", "backgroundColor") == "rgb(255, 255, 255)"
    tab.click("#dark-button")
    tab.open(LESSON)
    assert tab.style("body", "backgroundColor") == "rgb(17, 23, 31)"


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_dark_mode_follows_the_system_until_the_reader_chooses(tab):
    tab.page.emulate_media(color_scheme="dark")
    tab.open(LESSON)
    assert tab.style("body", "backgroundColor") == "rgb(17, 23, 31)"
    tab.click("#dark-button")
    tab.click("[rel=next]")
    at(tab, "Lesson 02")
    assert tab.style("body", "backgroundColor") == "rgb(255, 255, 255)"
    tab.page.emulate_media(color_scheme="light")


def test_in_a_narrow_window_the_keyboard_opens_uses_and_closes_the_menu(tab):
    focused = "document.activeElement.textContent.trim()"
    tab.open(LESSON, PHONE)
    assert not tab.seen("#site-menu")
    for key in ("Tab", "Tab", "Enter"):
        tab.press(key)
    assert tab.seen("#menu-button") == ["Close"] and tab.value(focused) == "01 Estimating pi"
    assert tab.value("document.querySelector('main').inert")
    tab.press("Escape")
    assert not tab.seen("#site-menu") and tab.value(focused) == "Menu"
    assert not tab.value("document.querySelector('main').inert")
    for key in ("Enter", "Tab", "Enter"):
        tab.press(key)
    at(tab, "Lesson 02")
    for is_open in (True, False):
        tab.click("#menu-button")
        assert bool(tab.seen("#site-menu")) == is_open


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_projector_shows_large_text_and_whole_lines_of_code(tab, size):
    tab.open("code/serial_numpi.py.html", size)
    usual = pixels(tab, "article")
    tab.click("#projector-button")
    assert not tab.seen("#site-menu") and pixels(tab, "article") > usual
    assert tab.value(
        "(code => code.scrollWidth <= code.clientWidth)(document.querySelector('pre'))"
    )
    assert not tab.value(SCROLLS_SIDEWAYS)


def test_switching_to_the_projector_keeps_the_readers_place(tab):
    tab.open(f"{LESSON}#the-error-bar")
    tab.value("document.getElementById('projector-button').click()")  # with no scrolling to it
    assert tab.seen("#the-error-bar")


@sweep
def test_on_a_projector_figures_fill_the_screen_and_nothing_gives_an_answer_away(tab):
    for lesson in lessons_in(ROOT):
        tab.open(f"lessons/{lesson.path.stem}.html")
        if not tab.value("document.documentElement.classList.contains('projector')"):
            tab.click("#projector-button")
        sizes = tab.value(
            "[...document.querySelectorAll('article > p img')].map(i => [i.width, i.height])"
        )
        assert all(width > 1150 and height < 680 for width, height in sizes), lesson.path
        answers = tab.value("document.querySelectorAll('details.answer').length")
        assert answers >= lesson.text.count("\n**Predict:**") and not tab.run(EARLY), lesson.path
    tab.value("document.querySelector('article > .output').scrollIntoView()")
    assert not tab.seen(".output pre")
    tab.click("article > .output button")
    assert len(tab.seen(".output pre")) == 1


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_cheat_sheet_prints_on_two_sides_in_nine_points_or_more(tab, paper, tmp_path):
    tab.open("lessons/cheat_sheet.html")
    pages, smallest = pages_and_points(tab.pdf(paper), tmp_path)
    assert len(pages) == 2 and all(pages) and smallest >= 9
