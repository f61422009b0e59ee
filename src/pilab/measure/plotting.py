"""The look that pilab's own plots share, and how they are saved.

Importing this imports matplotlib, which takes a second or more on a Pi: do it late.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from pilab.base.errors import UsageError
from pilab.base.storage import write_whole
from pilab.base.text import printable

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
SKY = "#56B4E9"
GREY = "#666666"

FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def new_plot(path: Path, width: float = 8, height: float = 4) -> Iterator[Figure]:
    """A figure to draw on, saved whole to `path` at the end of the block. It needs no display.

    It replaces any file there: `base.storage.keep_copy` first, if that could be a user's work.
    """
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot draw {path}: end its name with one of {', '.join(FORMATS)}.")
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # the user's matplotlibrc may ask for a dark theme, or for LaTeX
        matplotlib.rc("font", size=11)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("legend", frameon=False)
        matplotlib.rc("text", parse_math=False)  # a $ in a command or a name is only a $
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        image = io.BytesIO()
        figure.savefig(image, format=path.suffix[1:].lower(), dpi=120, facecolor="white")
    write_whole(path, image.getvalue())


def label(text: str, width: int = 80) -> str:
    """Someone's text as one line, short enough for a title or a tick."""
    line = " ".join(printable(text).split())
    return line if len(line) <= width else line[: width - 1] + "…"
