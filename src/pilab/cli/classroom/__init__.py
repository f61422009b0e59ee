"""pilab class"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import UsageError
from pilab.cli.address_option import Address
from pilab.cli.course_option import Course
from pilab.course.exercises import exercises_in

LOOPBACK = "127.0.0.1"
PORT = 8000


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The shared folder; made if new.")],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page for the projector, and exit.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a gradebook, and exit.")
    ] = None,
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Number the learners instead.")
    ] = False,
    stuck_after: Annotated[
        float, typer.Option(metavar="MINUTES", min=0, help="On one check, to count as stuck.")
    ] = 5,
    once: Annotated[bool, typer.Option("--once", help="Print the whole view, and exit.")] = False,
    serve: Annotated[
        bool, typer.Option("--serve", help="Serve the lessons, this view and votes to a room.")
    ] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="To serve on.")] = PORT,
    bind: Annotated[
        str, typer.Option(metavar="ADDRESS", help="To serve on; 0.0.0.0 lets other machines in.")
    ] = LOOPBACK,
    address: Address = None,
    new_class: Annotated[
        bool, typer.Option("--new-class", help="Put the folder's earlier class away, and keep it.")
    ] = False,
    quiz_csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the quiz's scores, and exit.")
    ] = None,
    votes_csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each question's votes, and exit.")
    ] = None,
    course: Course = None,
) -> None:
    """See, live, how far each learner is and who is stuck. Serve a room of laptops."""
    # These are imported here so that `pilab --help` starts quickly.
    from pilab.classroom.folder import open_class
    from pilab.classroom.reports import read_class
    from pilab.classroom.rounds import read_room
    from pilab.cli.classroom.earlier import (
        is_new_class_meant,
        offer_new_class,
        put_earlier_class_away,
        what_it_holds,
    )
    from pilab.cli.classroom.export import export_progress, export_votes
    from pilab.cli.classroom.report import show_class
    from pilab.publish.sources import chosen_material

    exporting = html or csv or quiz_csv or votes_csv
    if serve and (exporting or once):
        raise UsageError("--serve runs until it is stopped.", "Export from another terminal.")
    if not serve and (bind, port, address) != (LOOPBACK, PORT, None):
        raise UsageError("--bind, --port and --address are for a server.", "Add --serve.")
    if new_class and exporting:
        raise UsageError("A new class has nothing to export.", "Leave out --new-class.")
    if exporting and not folder.is_dir():
        raise UsageError(f"There is no class folder {folder}.", "Check the spelling.")
    with chosen_material(course) as root:
        read = partial(read_class, folder, exercises_in(root), stuck_after, anonymous)
        open_class(folder)
        if new_class and (not serve or is_new_class_meant(folder)):
            put_earlier_class_away(folder)
        if serve:
            from pilab.classroom.room import open_room
            from pilab.cli.classroom.serve import announce

            offer_new_class(folder)
            holding = what_it_holds(folder)
            with open_room(
                folder,
                root,
                bind=bind,
                port=port,
                address=address,
                stuck_minutes=stuck_after,
                course=course,
            ) as server:
                announce(server.served, holding)
                server.run()
        elif not exporting:
            show_class(read, folder, once)
        if html or csv:
            export_progress(read(), html, csv)
        if quiz_csv or votes_csv:
            record = read_room(folder)
            export_votes(record, read(record.people), root, quiz_csv, votes_csv)
