"""Write a plate so that a kill leaves the old file or the new one, never half of either."""

import io
import os
import secrets
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from heat.plate import Plate


@contextmanager
def explain_file_errors(verb: str, path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        sys.exit(
            f"Cannot {verb} {path}: {error.strerror or error}. "
            "Check that its folder exists, is yours and has room."
        )


def npy_header(n: int) -> bytes:
    """Build the bytes that np.save writes in front of the cells of an n by n plate."""
    header, layout = io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (n, n)}
    np.lib.format.write_array_header_1_0(header, layout)
    return header.getvalue()


def new_part(path: Path) -> Path:
    """Make an empty file in which to prepare `path`. Those left by killed runs are removed.

    Its name is new, so that no other run can be writing to it, and plain, because MPI-IO gives
    a colon a meaning of its own.
    """
    stem = f"heat-{zlib.crc32(os.fsencode(path.name)):08x}"
    for stale in path.parent.glob(f"{stem}-*.part"):
        stale.unlink(missing_ok=True)
    part = path.with_name(f"{stem}-{secrets.token_hex(4)}.part")
    part.touch(exist_ok=False)
    return part


def put_in_place(part: Path, path: Path) -> None:
    """Give the file its name once it is on the disk, so that a power cut cannot leave half."""
    with open(part, "rb+") as file:
        os.fsync(file.fileno())
    os.replace(part, path)


def save_plate(path: Path, plate: Plate) -> None:
    """Save the cells, without the border, as a .npy file."""
    with explain_file_errors("write", path):
        part = new_part(path)
        try:
            with open(part, "wb") as file:
                file.write(npy_header(len(plate) - 2))
                file.writelines(plate[1:-1, 1:-1])
            put_in_place(part, path)
        finally:
            part.unlink(missing_ok=True)
