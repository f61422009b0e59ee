"""What the learners' commands share: choosing an exercise, and showing a verdict."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError, UsageError
from pilab.cli.terminal import as_typed, complain, say
from pilab.course.document import read_document
from pilab.course.exercises import RESTORE, Exercise, find_exercise
from pilab.course.syllabus import Syllabus, syllabus_of
from pilab.learn.finding import missing_files
from pilab.learn.progress import Progress, open_progress
from pilab.learn.whereabouts import current_exercise

Name = Annotated[
    str | None,
    typer.Argument(
        metavar="[NAME]",
        help="An exercise's name, number or path. Default: the one that you are working on.",
        show_default=False,
    ),
]

FINISHED = "You have solved every exercise of your course."
ENDINGS = {1: "st", 2: "nd", 3: "rd"}


@contextmanager
def progress_of(workspace: Path) -> Iterator[Progress]:
    with open_progress(workspace) as progress:
        yield progress
    show_mishaps(progress)


def show_mishaps(progress: Progress) -> None:
    if progress.damaged_copy:
        complain(
            f"The progress file was damaged; a copy is in {as_typed(progress.damaged_copy)}. "
            "Your answers are untouched: `pilab check --all` marks the solved ones again."
        )
    if progress.unsaved:
        complain(
            f"Note: your progress was not saved ({progress.unsaved}). Once the workspace can be "
            "written to again, `pilab check --all` marks the solved exercises."
        )


def show_missing(paths: list[Path]) -> None:
    for path in paths:
        complain(f"Missing: {as_typed(path)}")
    if paths:
        complain(RESTORE)


def exercise_in_hand(workspace: Path, name: str | None) -> Exercise | None:
    """The exercise named, or the one being worked on, or None if the course is finished."""
    if name is not None:
        return find_exercise(workspace, name)
    with progress_of(workspace) as progress:
        exercise = current_exercise(syllabus_of(workspace), progress)
    if exercise is None and (missing := missing_files(workspace)):
        raise UsageError(f"{as_typed(missing[0])} is missing.", RESTORE)
    return exercise


def exercise_meant(workspace: Path, name: str | None) -> Exercise:
    if exercise := exercise_in_hand(workspace, name):
        return exercise
    raise UsageError(FINISHED, "Name the one that you mean: `pilab list --all` shows them.")


def title_of(page: Exercise | Path) -> str:
    """If the page cannot be read, this says why and gives its name, so that the command goes on."""
    try:
        return (read_document(page) if isinstance(page, Path) else page).title
    except PilabError as error:
        complain(f"Note: {error}")
        return page.name


def title_and_place(exercise: Exercise, syllabus: Syllabus) -> str:
    """The place is an ordinal, so that nobody takes it for the number of the exercise's folder."""
    if not (stage := syllabus.stage_of(exercise)):
        return f"{title_of(exercise)} (an extra)"
    place = stage.exercises.index(exercise) + 1
    ending = "th" if 11 <= place % 100 <= 13 else ENDINGS.get(place % 10, "th")
    return f"{title_of(exercise)} ({place}{ending} of {len(stage.exercises)})"


def show_kept(copy: Path | None) -> None:
    if copy:
        say(f"Your own version is kept in {as_typed(copy)}")
