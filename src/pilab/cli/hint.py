"""pilab hint"""

from rich.markdown import Markdown

from pilab.base.text import printable
from pilab.cli.learning import Name, chosen, progress_of
from pilab.cli.terminal import console, say
from pilab.learn.workspace import find_workspace


def command(name: Name = None) -> None:
    """Show one more hint for an exercise."""
    workspace = find_workspace()
    exercise = chosen(workspace, name)
    hints = exercise.hints()
    with progress_of(workspace) as progress:
        standing = progress.of(exercise)
        standing.hints = min(standing.hints + 1, len(hints))
    for number, hint in enumerate(hints[: standing.hints], 1):
        say(f"{exercise.name}, hint {number} of {len(hints)}", "bold")
        console.print(Markdown(printable(hint)))
        say()
    if standing.hints < len(hints):
        say(f"For another: pilab hint {exercise.number}")
    else:
        say(f"That was the last hint. To see the answer: pilab solution {exercise.number}")
