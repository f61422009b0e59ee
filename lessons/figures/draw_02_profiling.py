"""The trail from main to the hotspot, from a real line profile."""

import subprocess
import tempfile
from pathlib import Path

from line_profiler import load_stats
from style import BLUE, GREY, RED, SKY, new_figure, save

PROGRAM = Path(__file__).parents[2] / "code" / "serial_numpi.py"
SOURCE = PROGRAM.read_text().splitlines()
LABELS = {
    "estimate_pi(": ("pi = estimate_pi(samples)", GREY),
    "inside_circle(": ("hits = inside_circle(samples)", GREY),
    "x = np.random": ("random x", RED),
    "y = np.random": ("random y", RED),
    "np.sqrt": ("sqrt", BLUE),
    "np.where": ("where", BLUE),
}

with tempfile.NamedTemporaryFile() as saved:
    subprocess.run(["kernprof", "-l", "-o", saved.name, PROGRAM, "1e7"], check=True, timeout=120)
    tables = {name: rows for (_, _, name), rows in load_stats(saved.name).timings.items()}

figure = new_figure(7.5, 2.8)
axes = figure.subplots()
for function in ["inside_circle", "estimate_pi", "main"]:
    total, left = sum(time for _, _, time in tables[function]), 0.0
    for line, _, time in tables[function]:
        known = (style for text, style in LABELS.items() if text in SOURCE[line - 1])
        label, colour = next(known, ("", SKY))
        share = 100 * time / total
        bar = axes.barh(function, share, left=left, color=colour, edgecolor="white")
        if label:
            axes.bar_label(bar, [f"{label}\n{share:.0f}%"], label_type="center", color="white")
        left += share
axes.set(xlim=(0, 100), xlabel="% Time, line by line")
save(figure, "02_profile")
