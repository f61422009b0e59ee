"""Draws a scaling study: speed-up beside efficiency."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator, PercentFormatter, StrMethodFormatter

from pilab.measure.plotting import BLUE, GREY, ORANGE, RED, label
from pilab.measure.scale.laws import Law, Point, Study, fitted, law_of, points_of

MOST_TICKS = 17
LINEAR_UP_TO = 16  # times the baseline's ranks; past that, the first points would run together


def draw(figure: Figure, study: Study) -> None:
    points = points_of(study)
    law = law_of(study, points)
    left, right = figure.subplots(1, 2)
    draw_panel(left, points, law, per_rank=False)
    draw_panel(right, points, law, per_rank=True)
    name = "Throughput" if study.weak else "Speed-up"
    base = points[0].ranks
    left.set_ylabel(name if base == 1 else f"{name}, taking {base} ranks as {base}")
    right.set_ylabel("Efficiency")
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    right.set_ylim(0, 1.08 * max(point.efficiency.most for point in points))

    title = ["Weak scaling" if study.weak else "Strong scaling"]
    if study.own_clock:
        title.append("by the program's own clock")
    if study.pace:
        title.append(f"on paced nodes with {study.pace:.0%} of a core each")
    if failed := sum(run.seconds is None for run in study.runs):
        title.append(f"without the {failed} of {len(study.runs)} runs that failed")
    figure.suptitle(f"{', '.join(title)}\n{label(study.command, 90)}".strip(), fontsize=11)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def draw_panel(axes: Axes, points: Sequence[Point], law: Law | None, per_rank: bool) -> None:
    counts = [point.ranks for point in points]
    ranks = np.geomspace(counts[0], counts[-1], 100)
    divisor = ranks if per_rank else 1
    axes.plot(ranks, ranks / divisor, "--", color=GREY, label="Ideal")
    if law:
        curve = np.array([law.speed_up(each) for each in ranks]) / divisor
        known = ranks <= fitted(points)[-1].ranks
        name = f"Amdahl's law, {law.serial:.1%} serial"
        name += "" if known.all() else " (dotted: forecast)"
        axes.plot(ranks[known], curve[known], color=ORANGE, linewidth=2, label=name)
        axes.plot(ranks[~known], curve[~known], ":", color=ORANGE, linewidth=2)
    for crowded, marker, colour, name in [
        (False, "o", BLUE, "Median run, with its range"),
        (True, "X", RED, "More ranks than real cores"),
    ]:
        if marked := [point for point in points if point.crowded == crowded]:
            values = [point.efficiency if per_rank else point.speed_up for point in marked]
            axes.errorbar(
                [point.ranks for point in marked],
                [value.median for value in values],
                [[v.median - v.least for v in values], [v.most - v.median for v in values]],
                fmt=marker,
                color=colour,
                capsize=4,
                label=name,
            )
    logarithmic = counts[-1] > LINEAR_UP_TO * counts[0]
    if logarithmic:
        axes.set_xscale("log", base=2)
    if logarithmic and not per_rank:
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    else:
        axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(FixedLocator(counts, nbins=MOST_TICKS))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("Ranks")
    axes.grid(alpha=0.25)
