"""Profiles made in the test's own process, and records made up for it."""

import contextlib
import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from pilab.inside.machine import Placement
from pilab.inside.profile.records import CodeLine, Job, ProcessRecord
from pilab.measure.profile.model import JobEnd
from pilab.measure.profile.planning import plan
from pilab.measure.profile.report.summary import Summary
from pilab.measure.profile.run import run_profile

PROGRAMS = Path(__file__).parents[1] / "measure/profile/programs"
BOTH_WAYS = [pytest.param(True, id="traced"), pytest.param(False, id="sampled")]


def profiled(folder, program, *arguments, timeout=100, **options):
    """`program` is a file in PROGRAMS, or the source itself."""
    if program.endswith(".py"):
        shutil.copy(PROGRAMS / program, folder / "job.py")
    else:
        (folder / "job.py").write_text(textwrap.dedent(program))
    with contextlib.chdir(folder):
        return run_profile(plan("job.py", list(arguments), **options), timeout=timeout)


def by_line(rows):
    return {row.code_line.line: row for row in rows}


def line(number):
    return CodeLine("/project/job.py", "<module>", number)


def made_up_rank(number, seconds=1.0, machine="one", started=100.0, **fields):
    seat = Placement(machine, f"node{number}", [str(number)])
    in_mpi = sum(span.seconds for span in fields.get("waits", []))
    return ProcessRecord(number, seat, seconds, {}, started=started, mpi_seconds=in_mpi, **fields)


def made_up_summary(ranks, stopped_by=""):
    job = Job("job.py", [], "/project", len(ranks))
    return Summary(job, ranks, end=JobEnd(stopped_by=stopped_by))


def on_a_quiet_machine(summary):
    """The same profile, without the waits for a core that other tests may have caused."""
    ranks = [replace(rank, core_wait=None) for rank in summary.ranks]
    return replace(summary, ranks=ranks)
