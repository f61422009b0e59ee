"""The look that every figure in the lessons shares."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, SKY, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#56B4E9",
    "#666666",
)

matplotlib.rcParams.update(
    {
        "font.size": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)


def new_figure(width: float = 7.5, height: float = 3.8) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Figure, name: str) -> None:
    """On white, so that it can be read in a dark theme too."""
    figure.savefig(Path(__file__).with_name(f"{name}.png"), dpi=120, facecolor="white")
