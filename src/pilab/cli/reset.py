"""pilab reset"""

from pilab.cli.learning import Name, chosen, progress_of, show_kept
from pilab.cli.terminal import say, shown
from pilab.learn.workspace import find_workspace, replace_answer


def command(name: Name = None) -> None:
    """Start an exercise again, keeping a copy of your file."""
    workspace = find_workspace()
    exercise = chosen(workspace, name)
    show_kept(replace_answer(workspace, exercise, exercise.starter))
    with progress_of(workspace) as progress:
        progress.of(exercise).start_again()
    say(f"{shown(exercise.answer)} is the starter again.")
