"""Draw a plate, with each rank's strip marked."""

import math

from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from heat.plate import Plate, rows_of

MOST_LABELS = 12


def show(figure: Figure, cells: Plate, n: int, ranks: int, title: str) -> AxesImage:
    """Draw the n by n plate. `cells` may hold only some of its rows and columns."""
    axes = figure.add_subplot(title=title, xticks=[])
    image = axes.imshow(cells, cmap="inferno", vmin=20, vmax=100, extent=(0, n, n, 0))
    strips = [rows_of(rank, ranks, n) for rank in range(min(ranks, n))]
    for rows in strips[1:]:
        axes.axhline(rows.start, color="cyan", linestyle=(0, (2, 6)), linewidth=1.2)
    labelled = range(0, len(strips), math.ceil(len(strips) / MOST_LABELS))
    middles = [(strips[rank].start + strips[rank].stop) / 2 for rank in labelled]
    axes.set_yticks(middles, [f"rank {rank}" for rank in labelled])
    figure.colorbar(image, label="degrees")
    return image


def new_figure() -> Figure:
    return Figure(figsize=(5.6, 4.4), layout="constrained")
