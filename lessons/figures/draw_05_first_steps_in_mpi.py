"""A deadlock and its fix, and the four collectives."""

from matplotlib.axes import Axes
from style import BLUE, GREEN, GREY, RED, new_figure, save

Point = tuple[float, float]


def box(axes: Axes, at: Point, text: str, colour: str, filled: bool = True) -> None:
    frame = {"boxstyle": "round,pad=0.25", "edgecolor": colour}
    frame["facecolor"] = colour if filled else "white"
    axes.text(*at, text, ha="center", va="center", color="white" if filled else colour, bbox=frame)


def arrow(axes: Axes, start: Point, end: Point, colour: str = "black", line: str = "-") -> None:
    style = {"arrowstyle": "->", "color": colour, "linestyle": line, "linewidth": 1.4}
    axes.annotate("", end, start, arrowprops=style)


def deadlock() -> None:
    figure = new_figure(8.5, 3.8)
    stuck, fixed = figure.subplots(1, 2)
    for axes, title in [(stuck, "Deadlock"), (fixed, "Fixed")]:
        axes.set(xlim=(-0.5, 1.5), ylim=(3, 0), title=title)
        axes.axis("off")
        for rank in (0, 1):
            axes.text(rank, 0.3, f"rank {rank}", ha="center", weight="bold")
            axes.plot([rank, rank], [0.4, 2.6], color="#CCCCCC", zorder=0)
    for rank in (0, 1):
        box(stuck, (rank, 1), "recv: waits", RED)
        box(stuck, (rank, 2.5), "send: never\nreached", GREY, filled=False)
        arrow(stuck, (0.15 + 0.7 * rank, 2.1), (0.85 - 0.7 * rank, 1.25), GREY, ":")
        box(fixed, (rank, 1), "sendrecv", BLUE)
        box(fixed, (rank, 2.5), "done", GREEN)
        arrow(fixed, (0.1 + 0.8 * rank, 1.25), (0.9 - 0.8 * rank, 2.25))
    save(figure, "05_deadlock")


def collectives() -> None:
    patterns = {
        "bcast": (["10", "", ""], ["10", "10", "10"]),
        "scatter": (["[1, 2, 3]", "", ""], ["1", "2", "3"]),
        "gather": (["10", "20", "30"], ["[10, 20, 30]", "", ""]),
        "reduce": (["10", "20", "30"], ["60", "", ""]),
    }
    figure = new_figure(8.5, 4.8)
    for axes, (name, rows) in zip(figure.subplots(2, 2).flat, patterns.items(), strict=True):
        axes.set(xlim=(-1.4, 2.5), ylim=(2.7, 0))
        axes.set_title(name, weight="bold")
        axes.axis("off")
        for y, label, values in zip((0.8, 2.3), ("before", "after"), rows, strict=True):
            axes.text(-1.4, y, label, va="center", color=GREY, size=13)
            for rank, value in enumerate(values):
                box(axes, (rank, y), value or "None", BLUE if value else GREY, bool(value))
        for rank in range(3):
            axes.text(rank, 0.35, f"rank {rank}", ha="center", size=13)
            source, target = (rank, 0) if rows[0][1] else (0, rank)
            arrow(axes, (source, 1.1), (target, 2.0))
    save(figure, "05_collectives")


deadlock()
collectives()
