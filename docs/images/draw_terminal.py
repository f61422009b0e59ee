"""Runs the workshop's story, and draws it as a terminal for the README.

Run it on a quiet machine, with pilab activated: the picture shows the times that it measures.
"""

import re
from pathlib import Path

from matplotlib.figure import Figure

from pilab.base.processes import run, scratch_folder
from pilab.course.exercises import find_exercise
from pilab.course.named_courses import course_folder
from pilab.learn.workspace import init_workspace

BACKGROUND, PLAIN, DIM, COMMAND, MARKED = "#16181d", "#d8dee9", "#8b95a7", "#8fd694", "#ffcc66"
LINE_INCHES, WIDTH_INCHES, COLUMNS = 0.18, 9.2, 107
FORGETS_THE_SQUARES = """\
import numpy as np
def count_hits(x, y):
    return np.count_nonzero(x + y <= 1)
"""

Line = tuple[str, str]  # It is a text and its colour.


def typed(command: str, workspace: Path, first: str = "", last: str = r"\Z\A.") -> list[Line]:
    """The command, and its output between the lines that match `first` and `last`."""
    output = run(["sh", "-c", command], timeout=300, cwd=workspace).stdout.strip().splitlines()
    start = next(place for place, line in enumerate(output) if re.search(first, line))
    ends = (place + 1 for place in range(start, len(output)) if re.search(last, output[place]))
    end = next(ends, len(output))
    lines = [(line, PLAIN) for line in output[start:end] if line.strip()]
    before = [("...", DIM)] if start else []
    after = [("...", DIM)] if end < len(output) else []
    return [(f"$ {command}", COMMAND), *before, *lines, *after, ("", PLAIN)]


def story(workspace: Path) -> list[Line]:
    init_workspace(workspace, course_folder("half-day"))
    find_exercise(workspace, "count_hits").answer.write_text(FORGETS_THE_SQUARES)
    profile = typed("kernprof -l -v code/serial_numpi.py 1e7", workspace, "^Line #", "return ")
    shares = {
        line: float(line.split()[4]) for line, _ in profile if re.match(r"( +[\d.]+){5}", line)
    }
    hottest = max(shares, key=shares.__getitem__)
    return [
        *typed("python code/serial_numpi.py 1e7", workspace),
        *((line, MARKED if line == hottest else colour) for line, colour in profile),
        *typed("mpirun -n 2 python code/mpi_numpi.py 1e8", workspace),
        *typed("pilab check", workspace, last="needs their|squares"),
    ]


with scratch_folder() as folder:
    lines = story(folder)[:-1]
figure = Figure(figsize=(WIDTH_INCHES, LINE_INCHES * (len(lines) + 1)), facecolor=BACKGROUND)
for row, (text, colour) in enumerate(lines, 1):
    place = 1 - (row + 0.4) / (len(lines) + 1)
    shown = text if len(text) <= COLUMNS else f"{text[: COLUMNS - 3]}..."
    figure.text(0.02, place, shown, color=colour, family="monospace", size=10, parse_math=False)
figure.savefig(Path(__file__).with_name("terminal.png"), dpi=110)
