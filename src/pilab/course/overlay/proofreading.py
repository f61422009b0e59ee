"""Refuses an instructor's file that would be misread for a reason that they cannot see."""

import os
import re
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.reading import read_source, read_text, refuse_odd_spaces
from pilab.course.document import Document, read_document
from pilab.course.material import FOLDERS
from pilab.course.model import QUIZ

# These are the places in a line where a space has a meaning. Elsewhere any space does no harm.
_MARKUP = re.compile(
    r"""
    \*\*Time:\*\*.*minute | Allow\W\*\*.*?\*\* | \(Lesson\W+\d+\) | Key\Wpoints  # set phrases
    | <!--.*                                                                  # notes
    | ^\#\W\w+\W\d+:.                                                         # a numbered title
    # The start of a line: spaces, and the marks of a list, a quotation, a heading or a label.
    | ^(?: [^\w!-~] | [-+>] | \*(?!\*) | \# | \d+[.)] | \*\*(?!Time)[^*]+[.:]\*\* )+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MEANT_AS_QUESTION = re.compile(r"(?<!`)\*\*\S{0,12}Question\S{0,12}\*\*", re.IGNORECASE)


def require_packable(course: Path) -> None:
    """Refuse what learners could not be given, and what would be left out without a word."""
    for path in (path for name in FOLDERS for path in (course / name).rglob("*")):
        place = path.relative_to(course)
        if any(part.startswith(".") for part in place.parts):
            continue
        if (shown := os.fsencode(place).decode(errors="replace")) != str(place):
            cause = f"The name of {shown}, in {course}, has a character that is not UTF-8."
            raise UsageError(cause, "Rename it.")
        if path.is_symlink() and not path.is_file():
            raise UsageError(
                f"{path} is a link to a folder, or to nothing, so learners would not get it.",
                "Put a copy in its place, or remove it.",
            )


def proofread(path: Path) -> None:
    """Any file but a page, a program or a job script may hold what it likes, as data does."""
    if path.suffix == ".py":
        read_source(path)
    elif path.suffix == ".sh":
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.startswith("# "):
                refuse_odd_spaces(line, path, number)
    elif path.suffix == ".md":
        _proofread_page(page := read_document(path))
        if path.match(str(QUIZ)):
            _refuse_lost_questions(page)


def _refuse_lost_questions(quiz: Document) -> None:
    found = {part.lines.start for part in quiz.parts if part.label == "Question"}
    code = {line for block in quiz.blocks() for line in block.lines}
    for index, line in enumerate(quiz.text.split("\n")):
        if _MEANT_AS_QUESTION.search(line) and index not in found | code:
            raise UsageError(
                f"Line {index + 1} of {quiz.path} would not be read as a question: {line[:40]!r}.",
                "Start the line with exactly **Question:** and put an empty line above it.",
            )


def _proofread_page(page: Document) -> None:
    code = {line for block in page.blocks() if block.language != "text" for line in block.lines}
    output = {line for block in page.blocks() for line in block.lines[1:]} - code
    for index, line in enumerate(page.text.split("\n")):
        if index not in output:
            for piece in [line] if index in code else _MARKUP.findall(line):
                refuse_odd_spaces(piece, page.path, index + 1)
    for part in page.parts:
        _, end, rest = part.text.rpartition("</details>")
        if part.fold and end and rest.strip() and not rest.strip().startswith("<"):
            number = part.lines.stop - rest.count("\n")
            raise UsageError(
                f"Line {number} of {page.path} has </details> with text straight after it, "
                "which is then not read as Markdown.",
                "Put an empty line after </details>.",
            )
