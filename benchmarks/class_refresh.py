"""How long the class view takes to read and draw 200 learners' reports.

python -m benchmarks.class_refresh
"""

import io
import statistics
import tempfile
import timeit
from pathlib import Path

from rich.console import Console
from rich.text import Text

from pilab.classroom.reports import read_class
from pilab.cli.classroom.report import lines_of
from pilab.course.exercises import exercises_in
from pilab.course.material import material_root
from tests.support.classes import leave_report

LEARNERS = 200


def main() -> None:
    exercises = exercises_in(material_root())
    *solved, last = [exercise.name for exercise in exercises]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number in range(LEARNERS):
            leave_report(folder, f"Learner {number}", solved, (last, "test_it"), minutes=number)

        def refresh() -> None:
            lines = lines_of(read_class(folder, exercises, 5), folder)
            Console(file=io.StringIO(), force_terminal=True).print(Text("\n").join(lines))

        times = timeit.repeat(refresh, number=1, repeat=15)
    print(
        f"{LEARNERS} learners, {len(exercises)} exercises: median {statistics.median(times):.2f} s "
        f"({min(times):.2f} to {max(times):.2f})"
    )


if __name__ == "__main__":
    main()
