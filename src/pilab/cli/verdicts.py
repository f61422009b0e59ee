"""Checks an answer, shows the verdict, and tells the learner's class."""

import textwrap
from pathlib import Path

from pilab.base.errors import NewerRecord, PilabError
from pilab.cli.learning import (
    FINISHED,
    progress_of,
    show_mishaps,
    show_missing,
    title_and_place,
    title_of,
)
from pilab.cli.terminal import as_typed, complain, say
from pilab.course.exercises import Exercise
from pilab.course.syllabus import Syllabus, syllabus_of
from pilab.learn.attempts import attempt
from pilab.learn.grader import Grader
from pilab.learn.manifest import MEMBERSHIP_FILE
from pilab.learn.progress import Progress
from pilab.learn.verdict import Verdict
from pilab.learn.whereabouts import next_exercise

MARKS = {
    "passed": ("pass", "green"),
    "failed": ("FAIL", "bold red"),
    "skipped": ("SKIP", "bold yellow"),
    "waiting": ("....", "dim"),
}


def report_to_class(workspace: Path) -> None:
    """If the learner has joined one. Whatever goes wrong, their check goes on."""
    if not (workspace / MEMBERSHIP_FILE).exists():
        return
    from pilab.classroom.membership import CopiedWorkspace, membership_of, send_report

    try:
        if membership := membership_of(workspace):
            with progress_of(workspace) as progress:
                sent = send_report(workspace, membership, progress)
            if not sent:
                complain(
                    f"Note: cannot report to {membership.place}. The next check tries again. "
                    "If your instructor now shows another address, join again with that."
                )
    except (CopiedWorkspace, NewerRecord) as error:
        complain(f"Note: {error}")
    except OSError as error:
        complain(f"Note: your class was not told of this ({error.strerror}).")
    except PilabError as error:
        complain(f"Note: {error} Join the class again with `pilab init --class DIR --name NAME`.")


def check_and_show(workspace: Path, exercise: Exercise, grader: Grader) -> bool:
    made = attempt(workspace, exercise, grader=grader)
    assert made.verdict
    show_verdict(workspace, made.verdict, made.progress)
    if made.misnamed and not made.verdict.passed:
        complain(
            f"Note: {made.misnamed.name} is newer, but the checks read {exercise.answer.name}."
        )
    show_missing([path for path in exercise.missing() if path != exercise.answer])
    show_mishaps(made.progress)
    report_to_class(workspace)
    return made.verdict.passed


def show_verdict(workspace: Path, verdict: Verdict, progress: Progress) -> None:
    exercise, syllabus = verdict.exercise, syllabus_of(workspace)
    say(title_and_place(exercise, syllabus), "bold")
    for check in verdict.checks:
        mark, style = MARKS[check.outcome]
        say(f"  {mark}  {check.sentence}", style)
    say()
    if failure := verdict.failure:
        say(textwrap.indent(failure.message, "  "))
        say(f"\nNot yet. The task is in {as_typed(exercise.page)}")
        if progress.of(exercise).repeats_starter:
            show_where_to_edit(exercise, progress.of(exercise).starter_checks)
        else:
            say(f"Edit {as_typed(exercise.answer)}, or ask for a hint: pilab hint")
        return
    say(f"Solved. Compare yours with ours: pilab solution {exercise.topic}", "bold green")
    following = next_exercise(syllabus, progress, exercise)
    if following is None:
        show_finished(syllabus, progress)
        return
    say(f"Next: {title_and_place(following, syllabus)}, in {as_typed(following.page)}")
    if following.lesson != exercise.lesson:
        number = following.lesson_number
        say(f"It belongs to lesson {number:02}. To open that: pilab read {number}")
        show_extra([each for each in syllabus.extras if each.lesson == exercise.lesson], progress)


def show_finished(syllabus: Syllabus, progress: Progress) -> None:
    say(FINISHED, "bold green")
    show_extra(syllabus.extras, progress)


def show_extra(extras: list[Exercise], progress: Progress) -> None:
    if extra := next((each for each in extras if not progress.of(each).solved), None):
        say(f"If you have time, an extra: {title_of(extra)}, in {as_typed(extra.page)}")


def show_where_to_edit(exercise: Exercise, checks: int) -> None:
    """Help a learner who may be editing another file, or who has not saved theirs."""
    what = "the files in this folder" if exercise.is_package else "this file"
    say(
        f"You have checked this exercise {checks} times, and it is still the unedited starter.\n"
        f"The checks read only {what}: {exercise.answer.absolute()}\n"
        "Make your change there, and save it (Ctrl-S, or Cmd-S on a Mac). Then check again.",
        "bold yellow",
    )
