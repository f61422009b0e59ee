"""pilab site"""

from pathlib import Path
from typing import Annotated

import typer

from pilab.base.text import counted
from pilab.cli.course_option import Course
from pilab.cli.terminal import complain, say
from pilab.course.material import INSTRUCTOR_ONLY


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New or existing.")],
    instructor: Annotated[
        bool,
        typer.Option(
            "--instructor",
            help="Add the instructor's guide, its notes for the slides, and the quiz.",
        ),
    ] = False,
    course: Course = None,
) -> None:
    """Build the lessons as web pages and slides that need no network.

    Inside a workspace it uses that workspace's lessons, with your changes.
    Files in DIR that pilab did not write are never touched.
    """
    from pilab.publish.site.build import build_site
    from pilab.publish.sources import chosen_material

    with chosen_material(course, instructor) as root:
        missing = [page for page in INSTRUCTOR_ONLY if instructor and not (root / page).is_file()]
        site = build_site(root, folder, instructor)
    for page in missing:
        complain(f"{page} is not on this machine, so the site lacks it.")
    for problem in site.problems:
        complain(problem)
    decks = counted(site.deck_count, "slide deck")
    say(f"Built {counted(site.page_count, 'page')} and {decks}. Open this in a browser:")
    say((folder.resolve() / "index.html").as_uri())
