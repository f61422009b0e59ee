"""pilab init"""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError, UsageError
from pilab.base.text import counted
from pilab.classroom.client import SECONDS, is_address
from pilab.classroom.handout import fetched_course, server_followed
from pilab.classroom.membership import checked_class, join, leave, membership_of
from pilab.classroom.people import checked_name, checked_seat
from pilab.cli.changes import listed, show_edited_files, summary_of
from pilab.cli.course_option import Course
from pilab.cli.learning import progress_of
from pilab.cli.terminal import as_typed, complain, say
from pilab.cli.verdicts import report_to_class
from pilab.course.lessons import lesson_paths
from pilab.learn.finding import workspace_around
from pilab.learn.update import Changes
from pilab.learn.workspace import init_workspace

WHAT_IS_SHARED = """\
You have joined the class at {place} as {name}.
Each check now puts this there, where {readers} can read it: that name and your seat;
which exercises you have tried and solved, how often and when; the name of the check that is
failing; and your use of hints and solutions. Your code and its output are never shared.
To stop: pilab init --leave-class, in your workspace."""


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="New or existing. Default: where you are."),
    ] = None,
    class_folder: Annotated[
        str | None,
        typer.Option(
            "--class",
            metavar="DIR|URL",
            help="Report your progress to this shared folder, or to this class server.",
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Your name, as the class will see it.")] = None,
    seat: Annotated[
        str | None, typer.Option(help="Where you sit, so that your instructor can find you.")
    ] = None,
    leave_class: Annotated[bool, typer.Option("--leave-class", help="Stop reporting.")] = False,
    course: Course = None,
    leave_course: Annotated[
        bool,
        typer.Option(
            "--all-lessons", "--leave-course", help="Leave your course, and get every lesson."
        ),
    ] = False,
) -> None:
    """Make a workspace, or bring one up to date. Your changes are never lost."""
    folder = folder or workspace_around(Path.cwd()) or Path.cwd()
    if course and leave_course:
        raise UsageError("Give --course or --all-lessons, not both.")
    is_joining_server = class_folder is not None and is_address(class_folder)
    place = place_to_join(folder.resolve(), class_folder, name, seat)
    if place and leave_class:
        raise UsageError("Give --class or --leave-class, not both.")
    workspace = folder.resolve()
    if course or leave_course:
        show_changes(init_workspace(folder, course, leave_course=leave_course))
    else:
        show_changes(init_with_class_course(folder, str(place) if is_joining_server else None))
    if place:
        joined = join(workspace, place, name, seat)
        readers = "your instructor" if joined.uses_server else "your instructor and classmates"
        say(WHAT_IS_SHARED.format(place=place, name=joined.name, readers=readers))
        if not joined.seat:
            say("So that your instructor can find you: pilab init --seat 'Row 2, left'")
        report_to_class(workspace)
    elif leave_class:
        with progress_of(workspace) as progress:
            leave(workspace, progress)
        say("Your checks are no longer reported. Your last report stays with the class.")
    path = as_typed(workspace)
    first = "" if path == "." else f"cd {shlex.quote(path)}, then "
    say(f"Next: {first}open the lessons with: pilab read")


def place_to_join(
    workspace: Path, place: str | None, name: str | None, seat: str | None
) -> Path | str | None:
    """Check the options before anything is made. Once a class is joined, each works alone."""
    if (place, name, seat) == (None, None, None):
        return None
    if place is None or name is None:
        if not (joined := membership_of(workspace)):
            raise UsageError("To join a class, give both: --class DIR --name 'Your name'")
        place = place or joined.place
    if name is not None and checked_name(name).casefold() == "your name":
        raise UsageError(
            "'Your name' is only an example, so your instructor would not know who you are.",
            "Type the line again, with your own name between the quotes.",
        )
    checked_seat(seat or "")
    return checked_class(place)


def init_with_class_course(folder: Path, joining: str | None) -> Changes:
    """Take the course of the server being joined, or of the one that was joined earlier."""
    workspace, course = folder.resolve(), None
    with ExitStack() as stack:
        if joining:
            course = stack.enter_context(fetched_course(joining, workspace, SECONDS))
        elif address := server_followed(workspace):
            try:
                course = stack.enter_context(fetched_course(address, workspace, SECONDS))
            except PilabError as error:
                complain(f"Note: your course may lack its latest changes. {error.cause}")
        return init_workspace(folder, course)


def show_changes(changes: Changes) -> None:
    if changes.is_new:
        lessons = counted(len(lesson_paths(changes.workspace)), "lesson")
        say(f"Your workspace is ready, with {lessons}: {changes.workspace}")
    else:
        say(f"Workspace {changes.workspace}: {summary_of(changes)}.")
    if changes.kept:
        say(f"Left {counted(len(changes.kept), 'file')} as you changed them:")
        say("\n".join(listed(changes.kept)))
    show_edited_files(changes)
