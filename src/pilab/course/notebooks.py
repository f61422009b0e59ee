"""Turns each lesson into a Jupyter notebook. `pilab.learn.magics` runs its cells."""

import json
import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pilab.course.exercises import Exercise, exercises_in
from pilab.course.lessons import Block, Lesson, lessons_in, read_lesson
from pilab.course.links import headings_of, relink

FOLDER = "notebooks"
Cell = tuple[str, str]  # "markdown" or "code", and the source

SET_UP = """\
# Run this cell first (Shift-Enter), and again whenever you restart the kernel.
# It provides %%shell, which runs commands at the top of your workspace, and %%save.
%load_ext pilab.learn.magics"""
OUR_OUTPUT = "<details><summary>What our machine printed</summary>\n\n{}\n\n</details>"

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# JupyterLab has no callouts, but it does colour these classes.
CALLOUT_CLASSES = {"NOTE": "info", "TIP": "success", "IMPORTANT": "info", "CAUTION": "danger"}
_CALLOUT = re.compile(r"^> \[!(\w+)\] *\n((?:>.*\n?)*)", re.MULTILINE)
_COMMENT = re.compile(r"^ *<!--.*?--> *\n", re.MULTILINE | re.DOTALL)


def notebook_files(root: Path) -> dict[str, bytes]:
    """The notebooks for the material in `root`, by their path in a workspace."""
    lessons = lessons_in(root)
    lessons += [read_lesson(path) for path in root.glob("lessons/index.md")]
    pages = {lesson.path for lesson in lessons}
    exercises = exercises_in(root)
    files = {}
    for lesson in lessons:
        own = [exercise for exercise in exercises if exercise.lesson == lesson.path.stem]
        cells = _with_set_up(_with_checks(list(_cells(lesson)), own))
        files[f"{FOLDER}/{lesson.path.stem}.ipynb"] = _notebook(
            [
                (kind, _for_jupyter(source, lesson.path, pages) if kind == "markdown" else source)
                for kind, source in cells
            ]
        )
    return files


def _cells(lesson: Lesson) -> Iterator[Cell]:
    """A code cell for each block that can run. What is folded or quoted stays in its text."""
    lines = lesson.text.split("\n")
    position = 0
    prose: list[str] = []
    ran = False
    for block in lesson.blocks():
        prose += lines[position : block.lines.start]
        fence = lines[block.lines.start : block.lines.stop]
        position = block.lines.stop
        in_place = block.folded or fence[0].lstrip().startswith(">")
        code = None if in_place else _code(block)
        if code:
            yield from _sections(prose)
            yield "code", code
            prose = []
        elif in_place:
            prose += fence
        elif ran and block.language == "text":
            yield from _sections(prose)
            yield "markdown", OUR_OUTPUT.format(textwrap.dedent("\n".join(fence)))
            prose = []
        else:
            prose += fence + _where_to_type(block, indent=fence[0].partition("`")[0])
        ran = code is not None
    yield from _sections(prose + lines[position:])


def _code(block: Block) -> str | None:
    content = block.content.rstrip("\n")
    if block.notes.keys() & {"not run", "on cluster", "excerpt"}:
        return None
    if block.save_as:
        return f"%%save {block.save_as}\n{content}"
    if block.language == "bash":
        may_fail = "fails" in block.notes or "pilab check" in content
        return f"%%shell{' --may-fail' * may_fail}\n{content}"
    return content if block.language == "ipython" else None


def _where_to_type(block: Block, indent: str) -> list[str]:
    """A line to put under commands that have no cell."""
    if block.language != "bash" or not block.notes.keys() & {"not run", "on cluster"}:
        return []
    where = "on the cluster" if "on cluster" in block.notes else "(File ▸ New ▸ Terminal)"
    return ["", f"{indent}*This is not a cell: type it in a terminal {where}.*", ""]


def _sections(lines: list[str]) -> Iterator[Cell]:
    """A cell for each section, so that JupyterLab can fold it and checks can follow it."""
    text = "\n".join(lines)
    lines = text.split("\n")
    starts = [0, *(heading.line for heading in headings_of(text))]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        if section := _COMMENT.sub("", "\n".join(lines[start:stop]) + "\n").strip("\n"):
            yield "markdown", section


def _with_set_up(cells: list[Cell]) -> list[Cell]:
    runs = any(kind == "code" for kind, _ in cells)
    return [*cells[:1], ("code", SET_UP), *cells[1:]] if runs else cells


def _with_checks(cells: list[Cell], exercises: list[Exercise]) -> list[Cell]:
    """A cell that checks each exercise, just before the key points."""
    checks: list[Cell] = []
    for exercise in exercises:
        folder, answer = f"../exercises/{exercise.name}", exercise.answer.name
        task = (
            f"**Exercise {exercise.number:02}: {exercise.title}.** "
            f"Read [the task]({folder}/README.md), edit and save [{answer}]({folder}/{answer}), "
            f"then run this cell. For a hint, change `check` to `hint`."
        )
        checks += [
            ("markdown", task),
            ("code", f"%%shell --may-fail\npilab check {exercise.number}"),
        ]
    ends = (index for index, (_, text) in enumerate(cells) if text.startswith("## Key points"))
    end = next(ends, len(cells))
    return [*cells[:end], *checks, *cells[end:]]


def _for_jupyter(text: str, page: Path, notebooks: set[Path]) -> str:
    def address(target: Path, fragment: str) -> str:
        if target in notebooks:
            place = f"{target.stem}.ipynb" if target != page else ""
        else:
            place = os.path.relpath(target, page.parents[1] / FOLDER)
        if fragment and target.suffix == ".md" and target.is_file():
            # JupyterLab names a heading by its text, where GitHub makes a slug of it.
            titles = {each.slug: each.title for each in headings_of(read_lesson(target).text)}
            fragment = titles.get(fragment, fragment).replace(" ", "-")
        return f"{place}#{fragment}" if fragment else place

    return _CALLOUT.sub(_callout, relink(text, page, address))


def _callout(match: re.Match[str]) -> str:
    body = re.sub(r"^> ?", "", match[2], flags=re.MULTILINE).rstrip()
    style = CALLOUT_CLASSES.get(match[1].upper(), "warning")
    return f'<div class="alert alert-{style}">\n\n**{match[1].capitalize()}**\n\n{body}\n\n</div>\n'


def _notebook(cells: list[Cell]) -> bytes:
    """Written directly, since importing nbformat would slow every `pilab init`."""
    records: list[dict[str, Any]] = []
    for number, (kind, source) in enumerate(cells):
        record = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}}
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        records.append({**record, **unrun, "source": source.splitlines(keepends=True)})
    notebook = {"cells": records, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False).encode() + b"\n"
