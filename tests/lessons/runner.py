"""Works through a lesson as a learner would, and holds it to what it shows.

python -m tests.lessons.runner lessons/02_profiling.md [--record] [--twice]

--twice then runs the lesson's notebook in the same workspace, as the tests do.
--record writes this run's output into the lesson: whole into an empty `text` block, and
line for line into one that matches.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from pilab.learn.workspace import init_workspace
from tests.lessons.blocks import work_through
from tests.lessons.notebook import run_notebook


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", type=Path)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--twice", action="store_true")
    parser.add_argument("--workspace", type=Path, help="default: a new one, removed afterwards")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = (options.workspace or Path(scratch)).resolve()
        init_workspace(workspace)
        problems = work_through(options.lesson, workspace, options.record)
        if options.twice:
            problems += run_notebook(options.lesson, workspace)
    sys.exit("\n\n".join(problems) or None)


if __name__ == "__main__":
    main()
