"""The slides in real Chromium and Firefox, at 1280 x 720."""

import pytest

from pilab.course.model import Course
from pilab.publish.site.build import build_site
from tests.publish.slides.look import FAULTS, faults_on_screen, show, whole_decks, write_decks
from tests.publish.slides.test_decks import LESSON, write_material
from tests.support.commands import ROOT
from tests.support.pdfs import pages_and_points
from tests.support.tabs import BROWSERS, tab_in

pytestmark = pytest.mark.slow

IN_FIREFOX = (1, 2, 5)  # Between them, these decks have every kind of slide.
SMALL, FAULTY = "samples/slides/80_ours.html", "samples/slides/81_faulty.html"
SMALL_DECK = """## Guess

@predict Which

@notes

Spoken.

## Darts

@steps darts
step: Empty.
step: Thrown.

@pause

@output run first
after: Once more
"""
FAULTY_DECK = "## High\n\n" + "Line.\n\n" * 30 + "## Wide\n\n@code wide\n\n## Small\n\n"
FAULTY_DECK += "<small><small>Tiny</small></small>\n\n## Figure\n\n@figure a.png\n\n@right\n\nText."


@pytest.fixture(scope="module")
def decks():
    return whole_decks(Course(ROOT))


@pytest.fixture(scope="module")
def folder(decks, tmp_path_factory):
    folder, root = tmp_path_factory.mktemp("decks"), tmp_path_factory.mktemp("course")
    write_decks(decks.values(), Course(ROOT), folder)
    write_material(root, SMALL_DECK)
    write_material(root, FAULTY_DECK, f"{LESSON}\n```\n{'wide ' * 22}\n```", "81_faulty.md")
    build_site(root, folder / "samples")
    return folder


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request, folder):
    with tab_in(request.param, folder) as tab:
        yield tab


def test_no_written_slide_overflows_wraps_its_code_or_has_small_text(tab, decks):
    chosen = decks.values() if tab.name == "chromium" else [decks[n] for n in IN_FIREFOX]
    faults = [fault for deck in chosen if deck.script for fault in faults_on_screen(tab, deck)]
    assert not faults, "\n".join(faults)


def test_each_kind_of_fault_is_found(tab):
    show(tab, FAULTY)
    high, wide, small, figure = tab.run(FAULTS)
    assert "overflows" in high and "too wide" in wide
    assert "under 24 px" in small and "labels are small" in figure
    tab.value("document.querySelector('.row').style.cssText = 'white-space: normal; width: 9em'")
    assert any("wrapped" in fault for fault in tab.run(FAULTS))


def test_an_answer_a_step_and_an_output_each_wait_for_a_key(tab):
    show(tab, f"{SMALL}#/1")
    assert len(tab.seen(".present .option")) == 2 and not tab.seen(".present .vote button")
    for presses, held in [(1, ".answer"), (2, ".frame + .frame"), (1, ".output")]:
        for _ in range(presses):
            assert not tab.seen(f".present {held}")
            tab.press("Space")
        is_seen = "checkVisibility({visibilityProperty: true})"
        tab.until(f"document.querySelector('.present {held}').{is_seen}")
    assert "samples: 1" in tab.seen(".present .frame + .frame text") and not tab.seen(".notes")


def test_the_speaker_sees_the_notes_in_a_window_of_their_own(tab):
    show(tab, f"{SMALL}#/1")
    tab.value("{ const open = window.open; window.open = (...a) => window.notes = open(...a) }")
    tab.type("s")
    tab.until(
        "window.notes?.document.querySelector('.speaker-controls-notes')?.innerText.includes('Spoken')"
    )
    tab.value("notes.close()")


def test_a_deck_prints_a_page_for_each_step(tab, tmp_path):
    tab.open(f"{SMALL}?print-pdf")
    tab.until("document.querySelectorAll('.pdf-page').length == 7")
    pages, _ = pages_and_points(tab.pdf(), tmp_path)
    assert ["Because" in page for page in pages[:3]] == [False, False, True]
    assert "Which?" in pages[1] and "Thrown" not in pages[3] and "Thrown" in pages[4]
