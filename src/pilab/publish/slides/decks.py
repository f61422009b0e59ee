"""Turns each lesson's deck into a page that reveal.js shows."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from pilab.base.templates import templates_in
from pilab.course.material import files_under
from pilab.course.model import Course
from pilab.course.slides.deck import Deck, deck_of
from pilab.course.slides.references import DRAWINGS
from pilab.course.slides.shown import Listing, Steps
from pilab.course.syllabus import syllabus_of
from pilab.publish.render.markdown import Rendered, Renderer, highlighted
from pilab.publish.render.pages import Contents, Page

FOLDER = "slides"
DECK_THEME = Path(__file__).with_name("theme")
REVEAL = Path(__file__).with_name("reveal")
DRAWING_SEED = 2017

_DECK = templates_in(DECK_THEME)
_DRAWINGS = templates_in(DRAWINGS)


@dataclass
class Slides:
    """The decks of a site."""

    files: dict[str, bytes]  # These are the decks and what they load, by address.
    addresses: dict[str, str] = field(default_factory=dict)  # A lesson's page leads to its deck.
    problems: list[str] = field(default_factory=list)


def slides_of(course: Course, renderer: Renderer, contents: Contents) -> Slides:
    """A deck for each lesson. A stock deck that no longer fits its lesson is no one's fault."""
    slides, syllabus = Slides(theme_files()), syllabus_of(course.root)
    for lesson in course.lessons.values():
        deck = deck_of(course, lesson, syllabus)
        slides.addresses[contents.addresses[lesson.path]] = address_of(deck)
        slides.files |= files_of(deck, course, renderer)
        if deck.fault and deck.script and deck.script.is_relative_to(course.root / "lessons"):
            slides.problems.append(f"{deck.fault} The lesson has plain slides instead.")
    return slides


def address_of(deck: Deck) -> str:
    return f"{FOLDER}/{deck.lesson.name}.html"


def theme_files() -> dict[str, bytes]:
    folders = {f"{FOLDER}/assets": DECK_THEME / "assets", f"{FOLDER}/reveal": REVEAL}
    return {
        f"{address}/{path.name}": path.read_bytes()
        for address, folder in folders.items()
        for path in files_under(folder)
    }


def files_of(deck: Deck, course: Course, renderer: Renderer) -> dict[str, bytes]:
    """The deck's page and its pictures. It has the notes on the lesson only if the site does."""
    pictures: set[Path] = set()

    def html(markdown: str, source: Path = deck.lesson.path) -> Markup:
        rendered = Rendered(Page(source, address_of(deck), markdown))
        tokens = renderer.tokens_of(rendered)
        pictures.update(rendered.attachments)
        return Markup(renderer.html_of(tokens))

    notes, advice = course.notes_page.path, course.advice_on(deck.lesson)
    page = _DECK.get_template("deck.html").render(
        deck=deck,
        addresses=renderer.addresses,
        advice=html(advice.body, notes) if advice and notes in renderer.addresses else "",
        html=html,
        inline=lambda markdown: Markup(renderer.markdown.renderInline(markdown)),
        kind_of=lambda shown: type(shown).__name__.lower(),
        coloured=_coloured,
        drawn=_drawn,
    )
    files = {str(path.relative_to(course.root)): path.read_bytes() for path in pictures}
    return files | {address_of(deck): page.encode()}


def _coloured(listing: Listing) -> list[Markup]:
    """The HTML of each row. Pygments would drop an empty line at either end, but not a space."""
    code = "\n".join(row.text or " " for row in listing.rows)
    return [Markup(line) for line in highlighted(code, listing.language).split("\n")]


def _drawn(steps: Steps, step: int) -> Markup:
    """Each step is given the same random numbers, so that what has been drawn stays in place."""
    template = _DRAWINGS.get_template(steps.drawing.name)
    return Markup(template.render(step=step, random=random.Random(DRAWING_SEED).random))
