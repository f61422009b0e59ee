"""The trail from main to the hotspot, in the very profile that the lesson shows."""

import re
from pathlib import Path

from style import BLUE, GREY, RED, SKY, new_figure, save

LESSON = (Path(__file__).parents[1] / "02_profiling.md").read_text()
ROW = re.compile(r"^ +\d+ +\d+ +[\d.]+ +[\d.]+ +([\d.]+) +(.*)$", re.MULTILINE)
LABELS = {
    "estimate_pi(": ("pi = estimate_pi(samples)", GREY),
    "inside_circle(": ("hits = inside_circle(samples)", GREY),
    "x = np.random": ("random x", RED),
    "y = np.random": ("random y", RED),
    "np.sqrt": ("sqrt", BLUE),
    "np.where": ("where", BLUE),
}

figure = new_figure(8.5, 3.6)
axes = figure.subplots()
for function in ["inside_circle", "estimate_pi", "main"]:
    table = re.search(rf"Function: {function} .*?(?=Function: |```)", LESSON, re.DOTALL)[0]
    left = 0.0
    for percent, source in ROW.findall(table):
        share = float(percent)
        known = (style for text, style in LABELS.items() if text in source)
        label, colour = next(known, ("", SKY))
        bar = axes.barh(function, share, left=left, color=colour, edgecolor="white")
        if label:
            narrow = share < 11
            text = label if narrow else f"{label}\n{share:.0f}%"
            axes.bar_label(bar, [text], label_type="center", color="white", rotation=90 * narrow)
        left += share
axes.set(xlim=(0, 100), xlabel="% Time, line by line")
save(figure, "02_profile")
