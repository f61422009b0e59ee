"""pilab reset"""

from pilab.cli.learning import Name, exercise_meant, progress_of, show_kept
from pilab.cli.terminal import as_typed, say
from pilab.cli.updates import current_workspace
from pilab.learn.workspace import replace_answer


def command(name: Name = None) -> None:
    """Start an exercise again, keeping a copy of your file."""
    workspace = current_workspace()
    exercise = exercise_meant(workspace, name)
    show_kept(replace_answer(workspace, exercise, exercise.starter))
    with progress_of(workspace) as progress:
        progress.of(exercise).start_again()
    say(f"{as_typed(exercise.answer)} is the starter again.")
