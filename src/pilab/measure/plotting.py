"""The look that pilab's own plots share, and how they are saved.

Importing this imports matplotlib, which takes a second or more on a Pi: do it late.
"""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from pilab.base.errors import UsageError
from pilab.base.storage import replace_file, write_whole
from pilab.base.text import printable

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
SKY = "#56B4E9"
GREY = "#666666"

FORMATS = (".png", ".svg", ".pdf")


def save_plot(
    path: Path, draw: Callable[[Figure], object], width: float = 8, height: float = 4
) -> Path | None:
    """Draw a figure and save it. Returns the copy kept of a different picture that was there."""
    image = io.BytesIO()
    with _figure(path, image, width, height) as figure:
        draw(figure)
    return replace_file(path, image.getvalue())


@contextmanager
def new_plot(path: Path, width: float = 8, height: float = 4) -> Iterator[Figure]:
    """A figure to draw on, which replaces any file at `path` at the end of the block."""
    image = io.BytesIO()
    with _figure(path, image, width, height) as figure:
        yield figure
    write_whole(path, image.getvalue())


@contextmanager
def _figure(path: Path, image: io.BytesIO, width: float, height: float) -> Iterator[Figure]:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot draw {path}: end its name with one of {', '.join(FORMATS)}.")
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # the user's matplotlibrc may ask for a dark theme, or for LaTeX
        matplotlib.rc("font", size=11)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("legend", frameon=False)
        matplotlib.rc("text", parse_math=False)  # a $ in a command or a name is only a $
        matplotlib.rc("svg", hashsalt="pilab")  # With no date either, one plot has one content.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        kind = path.suffix[1:].lower()
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
        figure.savefig(image, format=kind, dpi=120, facecolor="white", metadata=undated)


def label(text: str, width: int = 80) -> str:
    """Someone's text as one line, short enough for a title or a tick."""
    line = " ".join(printable(text).split())
    return line if len(line) <= width else line[: width - 1] + "…"
