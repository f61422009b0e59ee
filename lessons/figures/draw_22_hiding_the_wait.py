"""The forecasts beside the times that the lesson shows, and strips beside tiles."""

import numpy as np
from matplotlib.patches import Rectangle
from shown import shown_in
from style import BLUE, GREEN, GREY, ORANGE, RED, SKY, new_figure, save

COMPUTING_SECONDS, EXCHANGE_SECONDS = 1.6, 0.4
ROW = r"(\d+) ranks: blocking (\S+) s, wait_first (\S+) s, overlapped (\S+) s"


def forecast() -> None:
    rows = shown_in("22_hiding_the_wait", ROW)
    ranks, blocking, wait_first, overlapped = np.array(rows, dtype=float).T
    figure, counts = new_figure(8.4, 4.6), np.linspace(2, 8, 61)
    axes = figure.add_subplot(
        xlabel="nodes", ylabel="seconds per step", xticks=ranks, ylim=(0, 1.4)
    )
    computing = COMPUTING_SECONDS / counts
    both, longer = computing + EXCHANGE_SECONDS, np.maximum(computing, EXCHANGE_SECONDS)
    axes.plot(ranks, blocking, "o", color=BLUE, markersize=11, label="blocking")
    axes.plot(ranks, wait_first, "x", color=ORANGE, markersize=12, mew=3, label="wait_first")
    axes.plot(ranks, overlapped, "D", color=GREEN, markersize=10, label="overlapped")
    axes.plot(counts, both, color=BLUE, label="forecast: computing + exchange", zorder=0)
    axes.plot(counts, longer, "--", color=GREEN, label="forecast: the longer part", zorder=0)
    figure.legend(loc="outside upper center", ncols=2)
    save(figure, "22_forecast")


def tiles() -> None:
    figure = new_figure(7.5, 4)
    cuts = [("16 strips", 16, 1), ("16 tiles", 4, 4)]
    for axes, (title, down, across) in zip(figure.subplots(1, 2), cuts, strict=True):
        axes.set(title=title, xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), aspect=1)
        axes.axis("off")
        axes.hlines(np.linspace(0, 1, down + 1), 0, 1, color=GREY, linewidth=1)
        axes.vlines(np.linspace(0, 1, across + 1), 0, 1, color=GREY, linewidth=1)
        left, width, height = across // 4 / across, 1 / across, 1 / down
        axes.add_patch(Rectangle((left, 0.5), width, height, facecolor=SKY))
        axes.hlines([0.5, 0.5 + height], left, left + width, color=RED, linewidth=4)
        if across > 1:
            axes.vlines([left, left + width], 0.5, 0.5 + height, color=RED, linewidth=4)
    save(figure, "22_tiles")


forecast()
tiles()
