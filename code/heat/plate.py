"""Who holds which rows of a plate, and a report that does not depend on it."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Plate = NDArray[np.float64]  # a whole plate or a strip of one, with its border


class Summary(NamedTuple):
    """What the report needs to know of one strip."""

    row_totals: list[float]
    checksum: int


def rows_of(rank: int, size: int, n: int) -> range:
    """Find a rank's rows. The first few ranks share the remainder; spare ranks get none."""
    share, extra = divmod(n, size)
    return range(rank * share + min(rank, extra), (rank + 1) * share + min(rank + 1, extra))


def checksum(strip: Plate, rows: range) -> int:
    """Add a checksum for each row, so that the strips add up to the same however they are cut."""
    return sum(zlib.crc32(cells, row) for row, cells in zip(rows, strip[1:-1, 1:-1], strict=True))


def summarise(strip: Plate, rows: range) -> Summary:
    return Summary([float(cells.sum()) for cells in strip[1:-1, 1:-1]], checksum(strip, rows))


def report(name: str, strips: Sequence[Summary], steps: int, computed: int, seconds: float) -> str:
    """Describe the result after `steps`, then the time for those steps that this run computed."""
    totals = [total for strip in strips for total in strip.row_totals]
    n, bits = len(totals), sum(strip.checksum for strip in strips) % 2**32
    return (
        f"[{name} version] {n} by {n} plate at step {steps}: "
        f"mean {math.fsum(totals) / n**2:f}, checksum {bits:08x}\n"
        f"[{name} version] computed {computed} steps, {seconds:.3f} s"
    )


def thinning(n: int) -> int:
    """Choose k so that a picture of every k-th row and column is small enough to hold."""
    return math.ceil(n / 400)
