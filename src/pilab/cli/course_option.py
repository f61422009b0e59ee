"""The option by which a command is given a course."""

from pathlib import Path
from typing import Annotated

import typer

from pilab.course.named_courses import NAMES, course_folder

Course = Annotated[
    Path | None,
    typer.Option(
        "--course",
        metavar="NAME|DIR",
        parser=course_folder,
        help=f"One of {', '.join(NAMES)}; or a folder made by `pilab course new`.",
    ),
]
