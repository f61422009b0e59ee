"""Where two files differ: in their bytes, or in the numbers of their arrays or their text."""

import gzip
import itertools
import math
import reprlib
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pilab.measure.compare.tolerance import Gap, Tolerance, text_gap

CHUNK = 2**18  # bytes or elements at a time, so that a large file needs little memory


def unpack(file: Path, target: Path) -> bool:
    """Write a gzip file's content to `target`. Returns False if it is no whole gzip file."""
    try:
        with gzip.open(file) as packed, target.open("wb") as content:
            shutil.copyfileobj(packed, content, CHUNK)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False
    return file.stat().st_size > 0


def first_other_byte(a: Path, b: Path) -> int | None:
    with a.open("rb") as left, b.open("rb") as right:
        for start in itertools.count(0, CHUNK):
            x, y = left.read(CHUNK), right.read(CHUNK)
            if x != y:
                return start + next(at for at in range(CHUNK) if x[at : at + 1] != y[at : at + 1])
            if not x:
                break
    return None


class NoNumbers(Exception):
    """The files hold neither NumPy's arrays nor text."""


def widest_gap(a: Path, b: Path, allowed: Tolerance) -> Gap | None:
    """Find the largest difference that the tolerance does not allow."""
    try:
        with a.open("rb") as file:
            arrays = file.read(6).startswith((b"\x93NUMPY", b"PK\x03\x04"))
        gaps = _stored_gaps(a, b, allowed) if arrays else _line_gaps(a, b, allowed)
        return max(gaps, default=None)
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise NoNumbers from error


def _line_gaps(a: Path, b: Path, allowed: Tolerance) -> Iterator[Gap]:
    with a.open(encoding="utf-8-sig") as left, b.open(encoding="utf-8-sig") as right:
        for number, (x, y) in enumerate(itertools.zip_longest(left, right, fillvalue=""), 1):
            if gap := text_gap(x, y, allowed):
                was, now = (reprlib.repr(line.strip()) if line else "nothing" for line in (x, y))
                yield replace(gap, where=f"line {number} has {was} against {now}")
                if math.isinf(gap.relative):
                    return


def _stored_gaps(a: Path, b: Path, allowed: Tolerance) -> Iterator[Gap]:
    import numpy as np

    left, right = (np.load(path, mmap_mode="r") for path in (a, b))  # never unpickles
    if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
        yield from _array_gaps("the array", left, right, allowed)
        return
    with left, right:
        if sorted(left) != sorted(right):
            yield Gap(math.inf, where=f"the arrays are {sorted(left)} against {sorted(right)}")
            return
        for name in left:
            yield from _array_gaps(
                f"array {name!r}", np.asarray(left[name]), np.asarray(right[name]), allowed
            )


def _array_gaps(name: str, a: Any, b: Any, allowed: Tolerance) -> Iterator[Gap]:
    import numpy as np

    if a.shape != b.shape:
        yield Gap(math.inf, where=f"{name} has shape {a.shape} against {b.shape}")
    elif a.dtype.names != b.dtype.names:
        yield Gap(math.inf, where=f"{name} has fields {a.dtype.names} against {b.dtype.names}")
    elif a.dtype.names:
        for field in a.dtype.names:
            yield from _array_gaps(f"field {field!r} of {name}", a[field], b[field], allowed)
    else:
        for start in range(0, a.size, CHUNK):
            x, y = a.flat[start : start + CHUNK], b.flat[start : start + CHUNK]
            relative, absolute = _element_gaps(x, y)
            beyond = np.flatnonzero((relative > allowed.relative) & (absolute > allowed.absolute))
            if beyond.size:
                widest = beyond[relative[beyond] == relative[beyond].max()]
                at = widest[absolute[widest].argmax()]
                index = [int(each) for each in np.unravel_index(start + at, a.shape)]
                where = f"{name} has {x[at]} against {y[at]} at {index}"
                yield Gap(float(relative[at]), float(absolute[at]), where)


def _element_gaps(x: Any, y: Any) -> list[Any]:
    """Return the relative and the absolute difference of each pair of elements."""
    import numpy as np

    equal = (x == y) | ((x != x) & (y != y))  # NaN agrees with NaN
    if not {x.dtype.kind, y.dtype.kind} <= set("biufc"):
        return [np.where(equal, 0, np.inf)] * 2
    whole = {x.dtype.kind, y.dtype.kind} <= set("iu")
    # Whole numbers beyond 2**53 can differ, and yet be equal as floats.
    least = 1 if whole else math.ulp(0)
    x, y = (each.astype(np.result_type(each, np.float64)) for each in (x, y))
    with np.errstate(all="ignore"):
        absolute = np.maximum(abs(x - y), least)
        relative = np.maximum(absolute / np.maximum(abs(x), abs(y)), math.ulp(0))
    return [
        np.where(equal, 0, np.where(np.isnan(gap), np.inf, gap)) for gap in (relative, absolute)
    ]
