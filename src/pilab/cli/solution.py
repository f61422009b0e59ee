"""pilab solution"""

from typing import Annotated

import typer
from rich.syntax import Syntax

from pilab.base.reading import read_text
from pilab.cli.consoles import console
from pilab.cli.learning import Name, exercise_meant, progress_of, show_kept
from pilab.cli.terminal import as_typed, say
from pilab.cli.updates import current_workspace
from pilab.course.changes import changes_made
from pilab.learn.workspace import replace_answer


def command(
    name: Name = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Put it in place of your file, keeping a copy of that.")
    ] = False,
) -> None:
    """Show our answer to an exercise."""
    workspace = current_workspace()
    exercise = exercise_meant(workspace, name)
    with progress_of(workspace) as progress:
        standing = progress.of(exercise)
        standing.saw_solution |= not standing.solved
    source = changes_made(exercise) if exercise.is_package else read_text(exercise.solution)
    if apply:
        show_kept(replace_answer(workspace, exercise, exercise.solution))
        say(f"{as_typed(exercise.answer)} now holds our answer.")
    elif console.is_terminal:
        language = "diff" if exercise.is_package else Syntax.guess_lexer(exercise.solution.name)
        console.print(Syntax(source, language, theme="ansi_dark", word_wrap=True))
    else:
        print(source, end="")
