"""The class view in a terminal."""

import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rich.live import Live
from rich.text import Text

from pilab.base.text import counted, printable
from pilab.classroom.exports import LEGEND
from pilab.classroom.reports import ClassView
from pilab.cli.classroom.earlier import NEW_CLASS_ADVICE, is_earlier_class, what_it_holds
from pilab.cli.consoles import console

REFRESH_SECONDS = 0.5
LISTED_LIVE = 5
NAME_COLUMNS = 20
STYLES = {"solved": "green", "shown": "cyan", "tried": "yellow", "stuck": "bold white on red"}


def show_class(read: Callable[[], ClassView], folder: Path, once: bool) -> None:
    if once or not console.is_terminal or console.is_dumb_terminal:
        console.print(Text("\n").join(lines_of(read(), folder)), soft_wrap=True)
    else:
        watch(read, folder)


def watch(read: Callable[[], ClassView], folder: Path) -> None:
    with (
        suppress(KeyboardInterrupt),
        Live(console=console, screen=True, auto_refresh=False) as live,
    ):
        while True:
            lines = lines_of(read(), folder, LISTED_LIVE, console.width)
            if (hidden := len(lines) - console.height + 1) > 1:
                lines[-hidden:] = [Text(f"{hidden} more rows: --once prints them all", "dim")]
            live.update(Text("\n", no_wrap=True, overflow="ellipsis").join(lines), refresh=True)
            time.sleep(REFRESH_SECONDS)


def lines_of(
    view: ClassView, folder: Path, listed: int | None = None, width: int | None = None
) -> list[Text]:
    """The view's lines. What needs attention comes first, as a large class runs off the screen."""
    place = printable(shlex.quote(str(folder.resolve())))
    lines = [Text(f"{counted(len(view.members), 'learner')} in {place}", "bold")]
    if is_earlier_class(folder):
        lines += [
            Text(printable(what_it_holds(folder)), "yellow"),
            Text(NEW_CLASS_ADVICE, "yellow"),
        ]
    if view.commonest_failure:
        exercise, check, count = view.commonest_failure
        lines.append(Text(f"Commonest failing check ({count}): {exercise}, {check}"))
    for member, on in view.stuck[:listed]:
        where = f"{on.exercise}, {on.check} ({on.attempts} tries, {counted(on.hints, 'hint')})"
        who = f"{member.name} ({member.seat})" if member.seat else member.name
        how_long = "Stuck: " if on.is_unedited else f"Stuck {on.minutes} min: "
        lines.append(Text.assemble((how_long, "bold red"), f"{who}: {where}"))
    lines += [Text(f"Skipped: {note}", "dim") for note in view.skipped[:listed]]
    for kind, total in [("stuck", len(view.stuck)), ("skipped", len(view.skipped))]:
        if listed and total > listed:
            lines.append(Text(f"... and {total - listed} more {kind}", "dim"))
    if not view.members:
        joining = f"    pilab init ~/pilab --class {place} --name 'Your name'"
        return [*lines, Text("Each learner joins once:"), Text(joining)]
    return [*lines, Text(), *grid(view, width)]


def grid(view: ClassView, width: int | None = None) -> list[Text]:
    """A row for each learner. Names come last, so that no script pushes a column out of line.

    To leave them room within `width`, the earliest lessons go.
    """
    groups = list(view.lessons_begun.values())
    while width and groups[1:] and sum(len(each) + 1 for each in groups) + NAME_COLUMNS > width:
        del groups[0]
    rows = [Text("  ".join(f"{sign} {meaning}" for sign, meaning in LEGEND.values()), "dim")]
    for digit, label in enumerate(["exercise number", "solved, name"]):
        digits = " ".join("".join(name[digit] for name in names) for names in groups)
        rows.append(Text(f"{digits}  {label}", "bold"))
    for member in view.members:
        row = Text()
        for names in groups:
            for state in map(member.state, names):
                row.append(LEGEND[state][0], STYLES.get(state))
            row.append(" ")
        rows.append(row.append(f"{member.solved:3} {member.name}"))
    return rows
