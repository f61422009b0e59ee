"""The measured time and memory of each step."""

import runpy
import tracemalloc
from pathlib import Path

from style import BLUE, ORANGE, new_figure, save

steps = runpy.run_path(str(Path(__file__).parents[2] / "code" / "lesson03" / "steps.py"))
names = list(steps["STEPS"])


def peak_megabytes(name: str) -> float:
    tracemalloc.start()
    steps["STEPS"][name](10_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


nanoseconds = [time for time, _ in steps["take_turns"](names, rounds=11).values()]
figure = new_figure(7.5, 3)
speed, memory = figure.subplots(1, 2, sharey=True)
speed.bar_label(speed.barh(names, nanoseconds, color=BLUE), fmt="%.1f", padding=3)
peaks = [peak_megabytes(name) for name in names]
memory.bar_label(memory.barh(names, peaks, color=ORANGE), fmt="%.1f", padding=3)
speed.set(xlabel="ns a sample (median of 11)", xmargin=0.15)
memory.set(xlabel="peak MB in arrays, 10 million samples", xmargin=0.2)
speed.invert_yaxis()
save(figure, "03_steps")
