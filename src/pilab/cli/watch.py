"""pilab watch"""

from pilab.base.errors import PilabError
from pilab.cli.learning import Name, exercise_in_hand
from pilab.cli.terminal import clear_screen, complain, say
from pilab.cli.updates import current_workspace
from pilab.cli.verdicts import check_and_show
from pilab.course.exercises import exercises_in
from pilab.learn.grader import Grader
from pilab.learn.watch import saved_answers

WATCHING = "\nWatching: save any exercise to check it. Ctrl-C ends this."


def command(name: Name = None) -> None:
    """Check each exercise whenever you save it."""
    workspace = current_workspace()
    exercises = exercises_in(workspace)
    first = exercise_in_hand(workspace, name)
    if first is None:
        say(WATCHING, "dim")
    try:
        with Grader() as grader:
            grader.get_ready()
            for exercise in saved_answers(exercises, first):
                clear_screen()
                try:
                    check_and_show(workspace, exercise, grader)
                except PilabError as error:
                    complain(str(error))
                say(WATCHING, "dim")
                grader.get_ready()
    except KeyboardInterrupt:
        say("\nStopped watching.")
