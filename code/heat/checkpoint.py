"""Save a run as it goes, and resume it on any number of ranks. docs/heat.md has the format."""

import os
import struct
import sys
import time
from pathlib import Path
from typing import BinaryIO

from mpi4py import MPI

from heat.files import explain_file_errors, npy_header
from heat.options import Options
from heat.plate import Plate, checksum
from heat.ranks import together
from heat.saving import save_strips

MARK, VERSION = b"heatstep", 1
TAIL = struct.Struct("<8sIIQQ")  # the mark, the version, N, the step, the checksum plus the step
LOOK_SECONDS = 0.2  # between two looks at the clock, each of which costs a message
SAVE_SECONDS = 1.0  # the least time between two saves
WORK_PER_SAVE = 20  # computing lasts at least this many times as long as saving
STOPPED = 3  # the exit status of a run that was asked to stop
KEPT = "It is unchanged. To start afresh, move it away or give --checkpoint another name."
DAMAGED = f"is damaged, or is not a checkpoint. {KEPT}"


def read_tail(file: BinaryIO, options: Options) -> tuple[int, int]:
    """Read the step and the checksum that the file claims, if it suits this run."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - TAIL.size))
    mark, version, n, step, claimed = TAIL.unpack(file.read().rjust(TAIL.size))
    if mark == MARK and version > VERSION:
        sys.exit(f"{file.name} is damaged, or is from a newer program. {KEPT}")
    file.seek(0)
    header = npy_header(n)
    whole = size == len(header) + 8 * n * n + TAIL.size and file.read(len(header)) == header
    if (mark, version) != (MARK, VERSION) or not whole:
        sys.exit(f"{file.name} {DAMAGED}")
    if n != options.n:
        sys.exit(f"{file.name} holds a {n} by {n} plate, but N is {options.n}. {KEPT}")
    return step, claimed


class Checkpoint:
    """Saves and resumes a run that has --checkpoint. Every rank must make the same calls."""

    def __init__(self, comm: MPI.Intracomm, options: Options, rows: range) -> None:
        self.comm, self.options, self.rows = comm, options, rows
        self.step, self.stride, self.next_look = 0, 1, 0
        self.looked_at = self.save_at = time.monotonic()

    def resume(self, strip: Plate) -> int:
        """Fill the strip from the checkpoint, if there is one. Returns the steps already done."""
        if path := self.options.checkpoint:
            if self.comm.bcast(path.exists(), root=0):
                self._load(path, strip)
                self._say(f"resuming from step {self.step}")
                self.save_at = time.monotonic() + SAVE_SECONDS
            else:
                self._save(path, strip)
        return self.step

    def after_step(self, strip: Plate) -> None:
        """Save if it is time to. If the file PATH.stop has appeared, save and end the run."""
        self.step += 1
        if not (path := self.options.checkpoint) or self.step < self.next_look:
            return
        stop_file, last = Path(f"{path}.stop"), self.step == self.options.steps
        # Clocks differ, and a save needs every rank, so rank 0 decides for all.
        decision = self._decide(stop_file) if self.comm.rank == 0 else None
        self.stride, due, stop = self.comm.bcast(decision, root=0)
        self.next_look = min(self.step + self.stride, self.options.steps)
        if due or stop or last:
            self._save(path, strip)
        if stop and self.comm.rank == 0:
            stop_file.unlink(missing_ok=True)
        if stop and not last:
            self._say(f"stopped at step {self.step}; run it again to go on")
            sys.exit(STOPPED)
        self.looked_at = time.monotonic()

    def _decide(self, stop_file: Path) -> tuple[int, bool, bool]:
        """Decide the steps until the next look, whether a save is due, and whether to stop."""
        now = time.monotonic()
        stride = self.stride * 2 if now - self.looked_at < LOOK_SECONDS else self.stride // 2
        return max(1, stride), now >= self.save_at, os.path.exists(stop_file)

    def _checksum(self, strip: Plate) -> int:
        return int(self.comm.allreduce(checksum(strip, self.rows))) + self.step

    def _save(self, path: Path, strip: Plate) -> None:
        started = time.monotonic()
        tail = TAIL.pack(MARK, VERSION, self.options.n, self.step, self._checksum(strip))
        save_strips(self.comm, path, strip, self.rows, tail)
        now = time.monotonic()
        self.save_at = now + max(SAVE_SECONDS, WORK_PER_SAVE * (now - started))

    def _load(self, path: Path, strip: Plate) -> None:
        with together(self.comm), explain_file_errors("read", path), open(path, "rb") as file:
            self.step, claimed = read_tail(file, self.options)
            file.seek(self.rows.start * self.options.n * strip.itemsize, os.SEEK_CUR)
            for cells in strip[1:-1, 1:-1]:
                file.readinto(cells)
        found = self._checksum(strip)
        with together(self.comm):
            if found != claimed:
                sys.exit(f"{path} {DAMAGED}")
            if self.step > self.options.steps:
                sys.exit(
                    f"{path} is at step {self.step}, which is past STEPS. STEPS is the total, so "
                    f"ask for {self.step} or more to go on from it. {KEPT}"
                )

    def _say(self, text: str) -> None:
        if self.comm.rank == 0:
            print(f"[mpi version] {text}", flush=True)
