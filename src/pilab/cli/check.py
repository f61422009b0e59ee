"""pilab check"""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError, UsageError
from pilab.base.text import counted
from pilab.cli.learning import (
    Name,
    exercise_in_hand,
    progress_of,
    show_mishaps,
    show_missing,
)
from pilab.cli.terminal import say
from pilab.cli.updates import current_workspace
from pilab.cli.verdicts import check_and_show, report_to_class, show_finished
from pilab.course.exercises import Exercise, exercises_in, find_exercise
from pilab.course.syllabus import syllabus_of
from pilab.learn.attempts import attempt
from pilab.learn.finding import missing_files
from pilab.learn.grader import Grader


def command(
    name: Name = None,
    every: Annotated[bool, typer.Option("--all", help="Check every exercise.")] = False,
    solutions: Annotated[
        bool,
        typer.Option("--solutions", help="Try this machine: check our answers in place of yours."),
    ] = False,
) -> None:
    """Check your answer to an exercise.

    Exits 0 on a pass, 1 on a failure and 2 on a wrong call.
    """
    if every and name is not None:
        raise UsageError("Both an exercise and --all were given.", "Give one or the other.")
    with Grader() as grader:
        grader.get_ready()
        workspace = current_workspace()
        if solutions:
            wanted = exercises_in(workspace) if name is None else [find_exercise(workspace, name)]
            passed = check_solutions(wanted, grader)
        elif every:
            passed = check_all(workspace, grader)
        elif exercise := exercise_in_hand(workspace, name):
            passed = check_and_show(workspace, exercise, grader)
        else:
            with progress_of(workspace) as progress:
                show_finished(syllabus_of(workspace), progress)
            passed = True
    sys.exit(0 if passed else 1)


def check_all(workspace: Path, grader: Grader) -> bool:
    exercises = exercises_in(workspace)
    solved = 0
    for exercise in exercises:
        problem = problem_with(workspace, exercise, grader)
        show_line(exercise, problem)
        if not problem:
            solved += 1
    say(f"\n{solved} of {len(exercises)} solved.", "bold")
    if solved < len(exercises):
        say("To see why one fails: pilab check NAME")
    show_missing(missing := missing_files(workspace))
    report_to_class(workspace)
    return solved == len(exercises) and not missing


def check_solutions(exercises: list[Exercise], grader: Grader) -> bool:
    """Check our answers. Nothing is recorded, and the learner's answers are not read."""
    passed = 0
    for exercise in exercises:
        failure = grader.grade(exercise, exercise.solution).failure
        show_line(exercise, failure.sentence if failure else None)
        if failure:
            say(textwrap.indent(failure.message, "      "))
        else:
            passed += 1
    say(f"\n{passed} of {counted(len(exercises), 'solution')} passed here.", "bold")
    if passed < len(exercises):
        say("A right answer would fail in the same way. `pilab doctor` may find the cause.")
    return passed == len(exercises)


def show_line(exercise: Exercise, problem: str | None) -> None:
    if problem:
        say(f"FAIL  {exercise.name}: {problem}", "red")
    else:
        say(f"pass  {exercise.name}", "green")


def problem_with(workspace: Path, exercise: Exercise, grader: Grader) -> str | None:
    """Why the exercise is not solved, if it is not. An untouched starter is not run."""
    try:
        made = attempt(workspace, exercise, grade_starter=False, grader=grader)
    except PilabError as error:
        return str(error)
    show_mishaps(made.progress)
    if made.verdict is None:
        return "not started"
    return made.verdict.failure.sentence if made.verdict.failure else None
