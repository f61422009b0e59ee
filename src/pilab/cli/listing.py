"""pilab list"""

import itertools
from typing import Annotated

import typer

from pilab.cli.learning import progress_of, show_missing, title_of
from pilab.cli.terminal import say
from pilab.cli.updates import current_workspace
from pilab.course.document import number_in
from pilab.course.exercises import Exercise
from pilab.course.lessons import INDEX, lesson_paths
from pilab.course.syllabus import Syllabus, syllabus_of
from pilab.learn.finding import missing_files
from pilab.learn.progress import Progress
from pilab.learn.whereabouts import current_exercise

MOST_ROWS = 17  # With the lines around them and the next prompt, they fit a terminal of 24 lines.


def command(
    every: Annotated[
        bool, typer.Option("--all", help="Show every exercise, with the extras.")
    ] = False,
) -> None:
    """Show your course's exercises, and where you are."""
    workspace = current_workspace()
    syllabus = syllabus_of(workspace)
    # A learner's copy of a lesson comes after the lesson itself.
    lessons = {number_in(path.name): path for path in reversed(lesson_paths(workspace))}
    if (workspace / INDEX).is_file():
        title_of(workspace / INDEX)  # This names a fault that would garble a stage's title.
    with progress_of(workspace) as progress:
        here = current_exercise(syllabus, progress)
    if every:
        title, counted, shown = "All exercises", syllabus.exercises, syllabus.exercises
    else:
        stage = syllabus.stage_around(here)
        title, counted = stage.title, stage.exercises
        shown = around(here, [each for each in syllabus.exercises if each in (*counted, here)])
    solved = sum(progress.of(each).solved for each in counted)
    say(f"{title}: {solved} of {len(counted)} solved.\n", "bold")
    for number, group in itertools.groupby(shown, lambda each: each.lesson_number):
        lesson = title_of(lessons[number]) if number in lessons else "not in your course"
        say(f"Lesson {number:02}: {lesson}", "bold")
        for exercise in group:
            show_row(exercise, syllabus, progress, exercise == here)
    if hidden := len(syllabus.exercises) - len(shown):
        say(f"\nTo see {hidden} more, with the extras: pilab list --all")
    show_missing(missing_files(workspace))


def around(here: Exercise | None, exercises: list[Exercise]) -> list[Exercise]:
    """As many of the exercises nearest to this one as fit, with their lessons' headings."""
    middle = exercises.index(here) if here else len(exercises)
    nearest = sorted(exercises, key=lambda each: abs(exercises.index(each) - middle))
    while len(nearest) + len({each.lesson for each in nearest}) > MOST_ROWS:
        nearest.pop()
    return [each for each in exercises if each in nearest]


def show_row(exercise: Exercise, syllabus: Syllabus, progress: Progress, is_here: bool) -> None:
    standing = progress.of(exercise)
    state, style = "", ""
    if standing.solved:
        state, style = "solved", "green"
    elif standing.failing_check:
        state, style = "tried", "yellow"
    note = ""
    if is_here:
        note = "<- you are here"
    elif not syllabus.stage_of(exercise):
        note = "stretch" if exercise.is_stretch else "extra"
    row = f"  {state:7}{title_of(exercise):29} {exercise.topic:22} {note}"
    say(row.rstrip(), style)
