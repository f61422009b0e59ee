"""The time of each step, as the lesson shows it, and its memory."""

import re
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
    return peak / 1e6


lesson = (Path(__file__).parents[1] / "03_fixing_the_hotspot.md").read_text()
nanoseconds = [
    float(re.search(rf"^{name} +([\d.]+) ns", lesson, re.MULTILINE)[1]) for name in names
]
steps["in_place"](1)  # loads NumPy's generators, which are no part of a step's memory
figure = new_figure(8.5, 4)
speed, memory = figure.subplots(1, 2, sharey=True)
speed.bar_label(speed.barh(names, nanoseconds, color=BLUE), fmt="%.1f", padding=3)
peaks = [peak_megabytes(name) for name in names]
memory.bar_label(memory.barh(names, peaks, color=ORANGE), fmt="%.1f", padding=3)
speed.set(xlabel="ns per sample", xmargin=0.25)
memory.set(xlabel="peak MB in arrays", xmargin=0.3)
speed.invert_yaxis()
save(figure, "03_steps")
