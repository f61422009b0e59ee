"""pilab hint"""

import re
import textwrap

from pilab.cli.learning import Name, exercise_meant, show_mishaps, title_of
from pilab.cli.terminal import paragraph, say
from pilab.cli.updates import current_workspace
from pilab.learn.hints import reveal_hint


def command(name: Name = None) -> None:
    """Show one more hint for an exercise."""
    workspace = current_workspace()
    exercise = exercise_meant(workspace, name)
    title, total = title_of(exercise), len(exercise.hints())
    hints, progress = reveal_hint(workspace, exercise)
    for number, hint in enumerate(hints, 1):
        say(f"{title}: hint {number} of {total}", "bold")
        show_markdown(hint)
    show_mishaps(progress)
    if len(hints) < total:
        say(f"For another: pilab hint {exercise.topic}")
    else:
        say(f"That was the last hint. To see the answer: pilab solution {exercise.topic}")


def show_markdown(text: str) -> None:
    """Wrap its paragraphs and indent its code. A full renderer would double the time of a hint."""
    for place, piece in enumerate(re.split(r"^```.*$", text, flags=re.MULTILINE)):
        if place % 2:
            say(textwrap.indent(piece.strip("\n"), "    ") + "\n", "cyan")
            continue
        for block in filter(str.strip, piece.split("\n\n")):
            for item in re.split(r"\n(?= *(?:[-*|]|\d+\.) )", block.strip("\n")):
                paragraph(item)
            say()
