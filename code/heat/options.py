"""Read a heat program's command line, and refuse now what would fail later."""

import argparse
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pi_helpers import whole_number

from heat.files import explain_file_errors, new_part

MOST_ROWS, MOST_STEPS = 1_000_000, 10**15


@dataclass(frozen=True)
class Options:
    n: int
    steps: int
    save: Path | None = None
    checkpoint: Path | None = None


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("n", metavar="N", help="the cells along each side of the plate")
    parser.add_argument("steps", metavar="STEPS", help="the steps to take, in all")
    return parser


def sizes(typed: argparse.Namespace, least_steps: int = 0) -> tuple[int, int]:
    n = whole_number(typed.n, "N, the side of the plate,", 1, MOST_ROWS)
    return n, whole_number(typed.steps, "STEPS", least_steps, MOST_STEPS)


def output_path(text: str | None, *endings: str) -> Path | None:
    """Check where to write. Requiring an ending stops a slip from overwriting a program."""
    if text is None:
        return None
    if endings and not text.endswith(endings):
        sys.exit(f"The name {text!r} must end in {' or '.join(endings)}.")
    with explain_file_errors("write", text):
        path = Path(os.path.realpath(text) if os.path.islink(text) else text)
        if text.endswith("/") or (path.exists() and not path.is_file()):
            sys.exit(f"{text!r} is a folder or a device. Give the name of a file.")
        new_part(path).unlink()
    return path


def parse(with_checkpoint: bool) -> Options:
    parser = new_parser()
    parser.add_argument("--save", metavar="FILE.npy", help="write the plate there at the end")
    parser.set_defaults(checkpoint=None)
    if with_checkpoint:
        parser.add_argument("--checkpoint", metavar="PATH", help="keep a checkpoint, and resume")
    typed = parser.parse_args()
    n, steps = sizes(typed)
    save, checkpoint = output_path(typed.save, ".npy"), output_path(typed.checkpoint)
    if save and checkpoint and save.resolve() == checkpoint.resolve():
        sys.exit("--save would overwrite the checkpoint. Give the two files different names.")
    return Options(n, steps, save, checkpoint)


def require_memory(n: int, my_rows: int, rows_on_node: int) -> None:
    """Refuse a plate that cannot fit. A system may promise memory that it lacks, then freeze."""
    row_bytes = 2 * 8 * (n + 2)  # the old plate and the new one
    try:
        if rows_on_node * row_bytes > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
            raise MemoryError
        np.empty(min(my_rows * row_bytes, sys.maxsize), dtype=np.uint8)  # asked for, never used
    except MemoryError:
        sys.exit(
            f"Not enough memory: a {n} by {n} plate needs {rows_on_node * row_bytes / 1e6:.0f} "
            "MB on this node. Choose a smaller N, or run mpi_heat.py on more nodes."
        )


def read_options() -> Options:
    """Read the serial program's command line."""
    options = parse(with_checkpoint=False)
    require_memory(options.n, options.n + 2, options.n + 2)
    return options
