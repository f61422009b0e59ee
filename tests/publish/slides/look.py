"""Checks decks, and makes a full-size picture of each slide: python -m tests.publish.slides.look 02

It builds only the decks that are named, so it takes a few seconds.
"""

import argparse
import shutil
import sys
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from pilab.course.material import files_under
from pilab.course.model import Course
from pilab.course.slides.deck import deck_of
from pilab.course.syllabus import Stage, syllabus_of
from pilab.publish.render.markdown import Renderer
from pilab.publish.render.pages import contents_of
from pilab.publish.site.build import THEME
from pilab.publish.slides.decks import address_of, files_of, theme_files
from tests.publish.slides.standard import faults_in_writing
from tests.support.commands import ROOT
from tests.support.tabs import tab_in

FAULTS = Path(__file__).with_name("faults.js").read_text()
VISITS = count()


def whole_decks(course):
    """The decks by number, with the slides of every exercise, which some course may choose."""
    syllabus = syllabus_of(course.root)
    syllabus = replace(syllabus, stages=[Stage("All", syllabus.exercises)])
    return {number: deck_of(course, lesson, syllabus) for number, lesson in course.lessons.items()}


def write_decks(decks, course, folder):
    renderer = Renderer(course.root, contents_of(course).addresses)
    files = {f"assets/{path.name}": path.read_bytes() for path in files_under(THEME / "assets")}
    files |= theme_files()
    for deck in decks:
        files |= files_of(deck, course, renderer)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def show(tab, address):
    """Load the deck afresh, which a browser does only if the address is new before its #.

    reveal.js writes the # up to a second late, so an open deck may ignore a move to that slide.
    Firefox's driver may also take that late # for the end of the load, and leave the old deck open.
    """
    query = f"?visit={next(VISITS)}"
    tab.open(address.replace(".html", f".html{query}"))
    tab.until(f"location.search == '{query}' && Reveal.isReady()")


def faults_on_screen(tab, deck):
    show(tab, address_of(deck))
    return [f"{deck.lesson.name}, {fault}" for fault in tab.run(FAULTS)]


def photograph(tab, folder):
    """A picture of each slide at its last step, and of every step of a drawing."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tab.page.emulate_media(reduced_motion="reduce")
    tab.page.add_style_tag(content=".reveal .fragment { transition: none !important }")
    frames = tab.value("Reveal.getSlides().map(each => each.querySelectorAll('.frame').length)")
    for index, steps in enumerate(frames):
        for step in [*range(steps - 1), None]:
            tab.value(f"Reveal.slide({index}, 0, {99 if step is None else step - 1})")
            ending = "" if step is None else f"-step{step + 1}"
            (folder / f"{index + 1:02}{ending}.png").write_bytes(tab.screenshot())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", type=int, help="the lessons' numbers")
    parser.add_argument("--into", type=Path, default=Path(tempfile.gettempdir(), "pilab-slides"))
    parser.add_argument("--no-pictures", action="store_true")
    options = parser.parse_args()
    course = Course(ROOT)
    decks = [deck for number, deck in whole_decks(course).items() if number in options.lessons]
    faults = [fault for deck in decks for fault in faults_in_writing(deck)]
    if not any(deck.fault for deck in decks):
        with tempfile.TemporaryDirectory() as site, tab_in("chromium", Path(site)) as tab:
            write_decks(decks, course, Path(site))
            for deck in decks:
                faults += faults_on_screen(tab, deck)
                if not options.no_pictures:
                    photograph(tab, folder := options.into / f"{deck.lesson.number:02}")
                    print(f"{len(deck.slides)} slides in {folder}")
    print("\n".join(faults) or "No faults.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
