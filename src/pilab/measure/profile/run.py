"""Makes a profile in a folder of its own, and opens one that was made before."""

import itertools
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.storage import require_folder
from pilab.inside.profile.records import Job
from pilab.measure.profile.loading import load_profile
from pilab.measure.profile.report.flame import write_folded
from pilab.measure.profile.report.page import write_page
from pilab.measure.profile.report.summary import Summary
from pilab.measure.profile.report.trace import write_trace
from pilab.measure.profile.supervise import supervise
from pilab.mpi.hosts import Host


def run_profile(
    job: Job,
    hosts: Sequence[Host] = (),
    output: Path = Path("profiles"),
    timeout: float | None = None,
) -> Summary:
    """Run the job, and keep its records, page and trace in a new folder of `output`.

    A job that fails, runs out of time or is interrupted has a summary too: see its `end`.
    The script's input and output are the caller's own.
    """
    if timeout is not None and not timeout > 0:
        raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout:g}.")
    require_folder(output)
    job = replace(job, started=datetime.now().astimezone().isoformat(" ", "seconds"))
    folder = _new_folder(output, job)
    supervise(job, hosts, folder, timeout)
    summary = open_profile(folder)
    _write_views(summary, folder)
    return summary


def open_profile(folder: Path) -> Summary:
    """What an earlier run stored in this folder, in any version of the format."""
    return Summary(**vars(load_profile(folder)))


def _write_views(summary: Summary, folder: Path) -> None:
    try:
        write_page(summary, folder)
        write_trace(summary, folder)
        write_folded(summary, folder)
    except OSError as error:
        raise PilabError(
            f"Cannot write {error.filename}: {error.strerror}.",
            "The figures are stored. To see them, run: "
            f"pilab profile --open {shlex.quote(str(folder))}",
        ) from error


def _new_folder(parent: Path, job: Job) -> Path:
    """Make PARENT/NAME-1, or the next number after those of earlier runs."""
    parent.mkdir(parents=True, exist_ok=True)
    name = job.script if job.kind == "module" else Path(job.script).stem
    endings = (each.name.removeprefix(f"{name}-") for each in parent.iterdir())
    last = max((int(ending) for ending in endings if ending.isdecimal()), default=0)
    for number in itertools.count(last + 1):
        with suppress(FileExistsError):  # another run took it just now
            (folder := parent / f"{name}-{number}").mkdir()
            break
    return folder.resolve()
