"""The plot of `pilab nodes`: speed by node, and speed, temperature and clock over time."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pilab.measure.nodes.statistics import JudgedNode, NodeFindings, Values
from pilab.measure.nodes.survey import Survey
from pilab.measure.plotting import BLUE, GREEN, GREY, ORANGE, RED, SKY, label, save_plot

MILLION = 1e6
SPEED = "Million darts per second, per core"


def draw_survey(survey: Survey, verdict: NodeFindings, path: Path) -> Path | None:
    """Save the plot, and return the copy kept of a different picture that was there."""
    series = {
        SPEED: np.array([node.speeds for node in survey.nodes]) / MILLION,
        "Temperature (°C)": np.array([node.celsius for node in survey.nodes], dtype=float),
        "Clock (MHz)": np.array([node.megahertz for node in survey.nodes], dtype=float),
    }
    series = {title: values for title, values in series.items() if not np.isnan(values).all()}
    colours = _colours(verdict.nodes)
    height = min(40, max(2.2 + 1.8 * len(series), 1 + 0.25 * len(survey.nodes)))

    def draw(figure: Figure) -> None:
        grid = figure.add_gridspec(
            len(series), 2, width_ratios=[2, 3], height_ratios=[2, 1, 1][: len(series)]
        )
        _by_node(figure.add_subplot(grid[:, 0]), series[SPEED], verdict.nodes, colours)
        panels = [figure.add_subplot(grid[row, 1]) for row in range(len(series))]
        for axes, (title, values) in zip(panels, series.items(), strict=True):
            for line, colour in zip(values, colours, strict=True):
                axes.plot(survey.seconds, line, color=colour, zorder=1 if colour == GREY else 2)
            axes.set_ylabel(title.replace(", ", ",\n"))
        panels[0].set_title("Over time", loc="left")
        panels[0].set_ylim(0, 1.08 * series[SPEED].max())
        panels[-1].set_xlabel("Seconds")

    return save_plot(path, draw, 11, height)


def _colours(nodes: list[JudgedNode]) -> list[str]:
    """Warm colours for the nodes that were named. Past three, the rest are all grey."""
    calm = [BLUE, GREEN, SKY] if len(nodes) <= 3 else [GREY]
    return [
        ORANGE if each.fading else RED if each.slow else calm[index % len(calm)]
        for index, each in enumerate(nodes)
    ]


def _by_node(axes: Axes, speeds: Values, nodes: list[JudgedNode], colours: list[str]) -> None:
    rows = range(len(nodes))
    axes.barh(rows, np.median(speeds, axis=1), height=0.6, color=colours, alpha=0.4)
    for row, values, colour in zip(rows, speeds, colours, strict=True):
        axes.scatter(values, row + np.linspace(-0.2, 0.2, len(values)), s=8, color=colour)
    axes.set_yticks(rows, [_marked_name(each) for each in nodes])
    axes.invert_yaxis()
    axes.set_xlabel(SPEED)
    axes.set_title("By node: each round, and the median", loc="left")


def _marked_name(node: JudgedNode) -> str:
    marks = [mark for mark, applies in [("(slow)", node.slow), ("(fades)", node.fading)] if applies]
    return " ".join([label(node.name, 30), *marks])
