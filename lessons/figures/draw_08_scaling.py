"""The studies that lesson 08 shows, from their CSV files in code/lesson08."""

from pathlib import Path

from style import BLUE, GREY, new_figure, save

from pilab.measure.scale import open_study
from pilab.measure.scale.plot import draw_panel

STUDIES = Path(__file__).parents[2] / "code" / "lesson08"

ours = open_study(STUDIES / "ours.csv")
figure = new_figure(height=4.6)
axes = figure.subplots()
draw_panel(axes, ours.points, ours.law, per_rank=False)
axes.set(ylabel="Speed-up", ylim=(0, 5.5))
axes.legend(loc="upper left")
save(figure, "08_strong")

strong, weak = (open_study(STUDIES / f"paced_{kind}.csv") for kind in ("strong", "weak"))
figure = new_figure(8.5)
left, right = figure.subplots(1, 2)
draw_panel(left, strong.points, None, per_rank=False)
left.set(title="Strong: the same darts", ylabel="Speed-up")
ranks, times = zip(*((point.ranks, point.seconds) for point in weak.points), strict=True)
bars = [[t.median - t.least for t in times], [t.most - t.median for t in times]]
right.axhline(times[0].median, linestyle="--", color=GREY, label="Ideal")
right.errorbar(ranks, [t.median for t in times], bars, fmt="o", color=BLUE, capsize=4)
right.set(title="Weak: the same darts per rank", xlabel="Ranks", ylabel="Seconds", xticks=ranks)
right.set_ylim(0, 1.3 * max(t.most for t in times))
right.grid(alpha=0.25)
right.legend(loc="lower right")
save(figure, "08_paced")
