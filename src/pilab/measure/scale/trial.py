"""Stops a study of a program that uses no MPI, whose copies would overwrite each other's files."""

import mmap
import os
import tempfile
from contextlib import suppress
from typing import IO

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import tail
from pilab.base.text import last_lines
from pilab.inside.trial import LOADED, WATCHING, run_listing_mpi4py, watch
from pilab.measure.output import whole_text
from pilab.measure.scale.feed import Feed
from pilab.measure.scale.guard import guarded
from pilab.measure.scale.plan import RANKS, StudyPlan
from pilab.measure.scale.runs import run_job
from pilab.mpi.launch import without_notices

_WITHOUT_MPI = (
    "If it starts its own processes or threads, add --no-mpirun and write "
    f"{RANKS} where it takes their number. If copies of it do share the work, "
    f"start them yourself: --no-mpirun -- mpirun -n {RANKS} COMMAND"
)


def require_mpi(plan: StudyPlan, feed: Feed) -> None:
    """Run one copy until it loads MPI, and refuse if it is seen never to do so."""
    words = plan.words(plan.ranks[-1])
    if not plan.mpirun or max(plan.ranks) == 1 or _has_mpi_built_in(words[0]):
        return
    command = plan.on_ranks(plan.python.command(watch, *guarded(words, run_listing_mpi4py)), 1)
    while True:
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            _, code = run_job(plan, command, feed, out, err, _Seen(out, LOADED))
            printed, errors = whole_text(out), tail(err)
        if LOADED in printed:
            return
        if code is not None or not feed.has_come():  # Input that came late needs a new start.
            break
    if WATCHING not in printed:
        return
    if code:
        if "mpi4py" in errors:
            plan.python.require("mpi4py", "This program")
        raise PilabError(
            "The program failed before it started MPI, so nothing was measured.",
            f"Make it work on its own first. It ran in the environment of {plan.python}.",
            details=last_lines(
                without_notices(errors).strip() or printed.replace(WATCHING, "").strip()
            ),
        )
    when = "never started MPI" if code == 0 else "had not started MPI when a limit stopped it"
    raise UsageError(
        f"This program {when}, in a trial run of one copy. Each rank would do all of the work "
        "and write the same files, so nothing was measured.",
        _WITHOUT_MPI,
    )


class _Seen:
    """Says, when called, whether a line has appeared in a file that a job is writing."""

    def __init__(self, file: IO[bytes], line: str) -> None:
        self.file, self.line, self.searched = file, line.encode(), 0

    def __call__(self) -> bool:
        start = max(0, self.searched - len(self.line))
        self.searched = os.fstat(self.file.fileno()).st_size
        return self.line in os.pread(self.file.fileno(), self.searched - start, start)


def _has_mpi_built_in(program: str) -> bool:
    """A compiled program may hold its MPI, and then it loads no library of that name."""
    with (
        suppress(OSError, ValueError),
        open(program, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        return content[:2] != b"#!" and content.find(b"MPI_Init") >= 0
    return False
