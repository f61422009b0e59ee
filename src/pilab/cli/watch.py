"""pilab watch"""

from pilab.base.errors import PilabError
from pilab.cli.learning import Name, check_and_show, progress_of
from pilab.cli.terminal import complain, console, say
from pilab.course.exercises import exercises_in, find_exercise
from pilab.learn.watch import saved_answers
from pilab.learn.workspace import find_workspace

WATCHING = "\nWatching: save any exercise to check it. Ctrl-C ends this."


def command(name: Name = None) -> None:
    """Check each exercise whenever you save it."""
    workspace = find_workspace()
    exercises = exercises_in(workspace)
    with progress_of(workspace) as progress:
        first = progress.current(exercises) if name is None else find_exercise(workspace, name)
    if first is None:
        say(WATCHING, "dim")
    try:
        for exercise in saved_answers(exercises, first):
            console.clear()
            try:
                check_and_show(workspace, exercise)
            except PilabError as error:
                complain(str(error))
            say(WATCHING, "dim")
    except KeyboardInterrupt:
        say("\nStopped watching.")
