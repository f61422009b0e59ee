"""A lesson's deck: the slides that were written for it, or else plain ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.course.document import PREDICT, read_document
from pilab.course.exercises import Exercise
from pilab.course.lessons import Lesson
from pilab.course.model import Course
from pilab.course.questions import Question
from pilab.course.slides.lines import narrowed
from pilab.course.slides.references import STOCK_DECKS, referred_to
from pilab.course.slides.script import BrokenDeck, ScriptedSlide, script_of
from pilab.course.slides.shown import Column, Figure, Listing, Placed, Slide, Steps, Text, slide_of
from pilab.course.structure import Part
from pilab.course.syllabus import Syllabus

OWN_DECKS = "lessons/decks"


@dataclass(frozen=True)
class Deck:
    lesson: Lesson
    slides: list[Slide]  # The first is the title slide.
    script: Path | None  # This is the file that was written for the lesson, if there is one.
    fault: str  # If that file could not be used, this says why, and the slides are plain.

    @property
    def is_plain(self) -> bool:
        return not self.script or bool(self.fault)


def deck_of(course: Course, lesson: Lesson, syllabus: Syllabus) -> Deck:
    """Every deck has its lesson's predictions, and the exercises that the course has time for."""
    places = (folder / lesson.path.name for folder in (course.root / OWN_DECKS, STOCK_DECKS))
    script = next(filter(Path.is_file, places), None)
    slides, fault = list(_plain(lesson)), ""
    if script:
        try:
            slides = [_written(each, course, lesson) for each in script_of(read_document(script))]
        except BrokenDeck as error:
            fault = error.cause
    shown = [each for slide in slides for each in slide.shown]
    asked = {each.id for each in shown if isinstance(each, Question)}
    slides += [slide_of(PREDICT, each) for each in _predictions(lesson) if each.id not in asked]
    slides += [_plain_exercise(each) for each in course.exercises_of(lesson) if each not in shown]
    extras = syllabus.extras
    slides = [slide for slide in slides if not any(each in extras for each in slide.shown)]
    if points := lesson.key_points:
        lists = [part for part in points.parts if part.kind.endswith("list")] or points.parts
        slides.append(slide_of("Key points", *(Text(part.text, lesson.path) for part in lists)))
    return Deck(lesson, [_title(lesson), *slides], script, fault)


def _written(scripted: ScriptedSlide, course: Course, lesson: Lesson) -> Slide:
    bands: list[list[Column]] = [[[]]]
    notes: list[Text] = []
    step, in_notes = 0, False
    for entry in scripted.entries:
        if isinstance(entry, str) and in_notes:
            notes.append(Text(entry, lesson.path))
        elif isinstance(entry, str):
            bands[-1][-1].append(Placed(Text(entry, lesson.path), step))
        elif in_notes:
            raise BrokenDeck(entry.place, "only text may follow @notes")
        elif entry.kind in ("left", "below"):
            bands.append([[]])
        elif entry.kind == "right":
            bands[-1].append([])
        elif entry.kind == "pause":
            step += 1
        elif entry.kind == "notes":
            in_notes = True
        else:
            shown = referred_to(entry, course, lesson)
            bands[-1][-1].append(Placed(shown, step))
            if isinstance(shown, Steps):
                step += len(shown.captions) - 1
    return Slide(scripted.title, [_fitted(band) for band in bands if any(band)], notes)


def _fitted(band: list[Column]) -> list[Column]:
    def fit(placed: Placed) -> Placed:
        if isinstance(placed.shown, Listing):
            return replace(placed, shown=narrowed(placed.shown, len(band)))
        return placed

    return [[fit(placed) for placed in column] for column in band]


def _title(lesson: Lesson) -> Slide:
    """It has the lesson's question, and the list that opens the lesson, such as its aims."""
    texts = [lesson.question] if lesson.question else []
    for label, following in zip(lesson.parts, lesson.parts[1:], strict=False):
        if label.kind == "heading" and label is not lesson.parts[0]:
            break
        if label.label and label.label != PREDICT and following.kind.endswith("list"):
            texts += [label.text, following.text]
    title = lesson.headings[0].title if lesson.headings else lesson.name
    return slide_of(title, *(Text(text, lesson.path) for text in texts))


def _asked_at(lesson: Lesson) -> dict[int, Question]:
    """The predictions, by the line on which each starts."""
    firsts = (each.parts[0] for each in lesson.prompts() if each.parts)
    starts = [part.lines.start for part in firsts if part.label == PREDICT]
    return dict(zip(starts, lesson.predictions, strict=True))


def _predictions(lesson: Lesson) -> list[Question]:
    """Those in a fold are optional, and are left out."""
    return [each for line, each in _asked_at(lesson).items() if not lesson.is_folded(line)]


def _plain(lesson: Lesson) -> Iterator[Slide]:
    """The figures and the predictions, each under its heading. No prose is chosen or cut."""
    asked = _asked_at(lesson)
    headings = {each.line: each.title for each in lesson.headings}
    parts = [part for part in lesson.parts if part.kind != "comment"]
    title = ""
    for before, part in zip([None, *parts], parts, strict=False):
        title = headings.get(part.lines.start, title)
        if part.kind == "figure":
            yield slide_of(title, Figure(part.text, lesson.path))
        elif question := asked.get(part.lines.start):
            yield slide_of(title, *_subject(before, lesson), question)


def _subject(part: Part | None, lesson: Lesson) -> list[Text]:
    """The code or the figure that stands just above a prediction."""
    if part and part.kind == "figure":
        return [Figure(part.text, lesson.path)]
    return [Text(part.text, lesson.path)] if part and part.kind == "fence" else []


def _plain_exercise(exercise: Exercise) -> Slide:
    advice = Text("Read the task, edit the file, and then run the check.", exercise.page)
    return slide_of(f"Your turn: {exercise.title}", advice, exercise)
