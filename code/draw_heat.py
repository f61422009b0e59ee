"""Draw a saved plate or a checkpoint, with the strips of P ranks marked."""

import argparse
import sys

import numpy as np
from heat.files import explain_file_errors
from heat.options import MOST_ROWS, output_path
from heat.picture import new_figure, show
from heat.plate import Plate, thinning
from pi_helpers import whole_number


def open_plate(name: str) -> Plate:
    """Open the file without reading it, so that only the rows drawn come into memory."""
    try:
        with explain_file_errors("read", name):
            plate: Plate = np.lib.format.open_memmap(name, mode="r")
        if plate.size and plate.shape == plate.shape[:1] * 2 and plate.dtype.kind in "fiu":
            return plate
    except ValueError:
        pass
    sys.exit(f"{name} does not hold a square plate of numbers. Make one with --save.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plate", metavar="FILE.npy")
    parser.add_argument("picture", metavar="PICTURE.png")
    parser.add_argument("--ranks", metavar="P", default="1")
    typed = parser.parse_args()
    ranks = whole_number(typed.ranks, "P, the number of ranks,", 1, MOST_ROWS)
    plate, figure = open_plate(typed.plate), new_figure()
    output_path(typed.picture, ".png")
    n, every = len(plate), thinning(len(plate))
    show(figure, np.array(plate[::every, ::every]), n, ranks, f"{n} by {n}")
    with explain_file_errors("write", typed.picture):
        figure.savefig(typed.picture)
    print(f"Drew {typed.picture}")


if __name__ == "__main__":
    main()
