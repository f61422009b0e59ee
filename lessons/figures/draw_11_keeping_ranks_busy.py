"""Runs lesson 11's programs, and draws the timelines that they record."""

import runpy
import sys
import tempfile
from pathlib import Path

from style import new_figure, save

from pilab.base.processes import run
from pilab.mpi.launch import launch_command, launch_environment

CODE = Path(__file__).parents[2] / "code" / "lesson11"
SCHEDULES = launch_command([sys.executable, CODE / "schedules.py"], 4)
SLOTS = [sys.executable, CODE / "slots.py"]
FIGURES = {
    "11_uneven_work": [(SCHEDULES, "static"), (SCHEDULES, "cyclic")],
    "11_slow_node": [(SCHEDULES, "cyclic --slow"), (SCHEDULES, "dynamic --slow")],
    "11_slots": [(SLOTS, "in_turn"), (SLOTS, "urgent_first")],
}
draw = runpy.run_path(str(CODE / "timeline.py"))["draw"]

with tempfile.TemporaryDirectory() as scratch:
    for name, runs in FIGURES.items():
        paths = []
        for program, words in runs:
            command = [*program, *words.split()]
            finished = run(command, cwd=Path(scratch), env=launch_environment(), timeout=60)
            assert finished.ok, finished.stderr
            paths.append(Path(scratch, finished.stdout.split()[-1]))
        figure = new_figure(7.5, 3.4)
        draw(figure, paths)
        save(figure, name)
