"""Turns each lesson into a Jupyter notebook. `pilab.learn.notebook` runs its cells."""

from dataclasses import replace
from pathlib import Path

from pilab.course.document import Document, Section, read_document
from pilab.course.exercises import Exercise
from pilab.course.lessons import INDEX
from pilab.course.linked_notebooks import NotebookLinks
from pilab.course.model import Course
from pilab.course.notebook_cells import cells_of
from pilab.course.notebook_file import Cell, notebook_bytes
from pilab.course.structure import Block

FOLDER = "notebooks"

SET_UP = """\
# Shift-Enter runs a cell. This one provides %%shell and %%save, which the cells below use.
# Under `pilab lab` and in a browser seat they work without it. Elsewhere, run it first.
%load_ext pilab.learn.magics"""
# A starter may hang on purpose, and Run All must still reach the end.
TRY_OUT = "%%shell --may-fail --limit 60"
CHECK = "%%shell --may-fail\npilab check {}"
GRADING_COMMANDS = (["pilab", "check"], ["pilab", "watch"])


def notebook_files(root: Path) -> dict[str, bytes]:
    """The notebooks for the material in `root`, by their path in a workspace."""
    root = root.resolve()
    course = Course(root)
    index = [read_document(path) for path in root.glob(INDEX)]
    pages = [page.path for page in (*course.lessons.values(), *index)]
    links = NotebookLinks(root / FOLDER, pages, course.exercises)
    notebooks = {page.path: _linked(cells_of(page, _code), page.path, links) for page in index}
    for lesson in course.lessons.values():
        cells = _linked(cells_of(lesson, _code), lesson.path, links)
        exercises = course.exercises_of(lesson)
        tasks = [cell for each in exercises for cell in _linked(_task(each), each.page, links)]
        end = _start_of(lesson.key_points, lesson, cells)
        notebooks[lesson.path] = [*cells[:end], *tasks, *cells[end:]]
    for path in links.reached:  # The list grows as these pages' own links are met.
        notebooks[path] = _linked(cells_of(read_document(path), None), path, links)
    return {
        str(links.notebooks[path].relative_to(root)): notebook_bytes(_with_set_up(cells))
        for path, cells in notebooks.items()
    }


def _start_of(section: Section | None, page: Document, cells: list[Cell]) -> int:
    """The place of the cell with which the section starts, or else the end."""
    heading = page.text.split("\n")[section.heading.line] if section else None
    places = (place for place, cell in enumerate(cells) if cell.source.split("\n")[0] == heading)
    return next(places, len(cells))


def _code(block: Block) -> list[str]:
    content = block.content.rstrip("\n")
    if block.save_as:
        return [f"%%save {block.save_as}\n{content}"]
    if block.language == "bash":
        may_fail = "fails" in block.notes or "pilab check" in content
        return [f"%%shell --may-fail\n{content}" if may_fail else f"%%shell\n{content}"]
    return [content] if block.language == "ipython" else []


def _task(exercise: Exercise) -> list[Cell]:
    """The exercise's page as a subsection, with a cell for its commands and one for its check."""
    check = CHECK.format(exercise.number)

    def code_of(block: Block) -> list[str]:
        if block.save_as:
            return _code(block)
        lines = block.content.splitlines() if block.language == "bash" else []
        others = [line for line in lines if line.split()[:2] not in GRADING_COMMANDS]
        checks = [check] if others != lines else []
        commands = "\n".join(others).strip()
        return [f"{TRY_OUT}\n{commands}", *checks] if commands else checks

    places = [place.relative_to(exercise.folder) for place in exercise.files_of(exercise.starter)]
    links = ", ".join(f"[`{place}`]({place})" for place in places if place.stem != "__init__")
    advice = (
        f"**Click to open:** {links}. Edit it, save it with Ctrl-S, and run the check's cell. "
        f"For a hint, run `pilab hint {exercise.number}` in a new cell. "
        "In place of Ctrl-C, press the stop button, ■."
    )
    cells = cells_of(exercise.task, code_of, is_task=True)
    cells.insert(1, Cell("markdown", advice))
    return cells if Cell("code", check) in cells else [*cells, Cell("code", check)]


def _with_set_up(cells: list[Cell]) -> list[Cell]:
    runs = any(cell.kind == "code" for cell in cells)
    return [*cells[:1], Cell("code", SET_UP), *cells[1:]] if runs else cells


def _linked(cells: list[Cell], page: Path, links: NotebookLinks) -> list[Cell]:
    return [
        replace(cell, source=links.rewrite(cell.source, page)) if cell.kind == "markdown" else cell
        for cell in cells
    ]
