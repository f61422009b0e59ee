"""Makes the runs of a scaling study, and says which of them count."""

import math
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from pilab.base.errors import PilabError
from pilab.base.processes import scratch_folder, tail, wait_for
from pilab.base.text import counted, last_lines
from pilab.inside.machine import own_placement
from pilab.measure.cores import PROBE, places_in, real_cores
from pilab.measure.output import TOO_MUCH, is_too_much, whole_text
from pilab.measure.python_names import with_python_names
from pilab.measure.scale.feed import Feed
from pilab.measure.scale.guard import LAUNCHERS
from pilab.measure.scale.laws import OK, ScaleRun
from pilab.measure.scale.plan import StudyPlan
from pilab.measure.scale.table import MAX_SECONDS
from pilab.mpi.jobs import run_ranks, running_ranks
from pilab.mpi.launch import launch_environment, without_notices

PROBE_SECONDS = 60
TIMED_OUT = "timed out"
NO_TIME = "printed no time"
WRONG_MPIRUN = "wrong mpirun"


def count_cores(plan: StudyPlan, ranks: int) -> int | None:
    """The real cores under that many ranks, placed as the study will place them."""
    if not plan.mpirun:
        elsewhere = Path(plan.command[0]).stem in LAUNCHERS  # it may reach other machines
        return None if elsewhere else real_cores([own_placement()] * ranks)
    command = plan.on_ranks(PROBE, ranks)
    finished = run_ranks(
        command, plan.hosts, timeout=PROBE_SECONDS, env=launch_environment(plan.python)
    )
    places = places_in(finished.stdout)
    if not finished.ok or len(places) != ranks:
        raise PilabError(
            f"Could not start {counted(ranks, 'rank')} to count their cores, so nothing was "
            "measured.",
            "`pilab doctor`, given the same hosts, looks for the cause.",
            details="It did not finish." if finished.timed_out else last_lines(finished.stderr),
        )
    return real_cores(places)


def measure(
    plan: StudyPlan, cores_under: Mapping[int, int | None], feed: Feed
) -> Iterator[ScaleRun]:
    """Yield each run as it ends. A rank count that meets a limit, or never works, is given up."""
    worked: set[int] = set()
    given_up: set[int] = set()
    for number, ranks in plan.order():
        if ranks in given_up:
            continue
        ended = _launch(plan, ranks, feed)
        while ended is None:
            ended = _launch(plan, ranks, feed)
        seconds, status, output = ended
        if status == OK:
            worked.add(ranks)
        elif status in (TIMED_OUT, TOO_MUCH) or (number >= 2 and ranks not in worked):
            given_up.add(ranks)
        yield ScaleRun(ranks, seconds, status, cores_under[ranks], number, output)


def run_job(
    plan: StudyPlan,
    command: list[str],
    feed: Feed,
    out: IO[bytes],
    err: IO[bytes],
    has_shown_enough: Callable[[], bool] = lambda: False,
) -> tuple[float, int | None]:
    """Run a command within the study's limits. Returns its time, and any exit status."""

    def give_up() -> bool:
        return feed.has_come() or is_too_much(out, err) or has_shown_enough()

    with scratch_folder() as scratch, feed.opened() as stdin:
        env = {**launch_environment(plan.python), **plan.threads.settings}
        env = with_python_names(env, plan.python, scratch)
        with running_ranks(
            command, plan.hosts, env=env, stdin=stdin, stdout=out, stderr=err
        ) as job:
            return wait_for(job, plan.timeout, give_up).seconds, job.returncode


def _launch(plan: StudyPlan, ranks: int, feed: Feed) -> tuple[float | None, str, str] | None:
    """A run's time, status and last words; None if its input came late, and it must start again."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        seconds, code = run_job(plan, plan.launch(ranks), feed, out, err)
        said = tail(err)
        if is_too_much(out, err):
            return None, TOO_MUCH, ""
        if code is None and feed.has_come():
            return None
        if code is None:
            status = TIMED_OUT
        elif code:
            status = f"exit status {code}" if code > 0 else f"killed by signal {-code}"
        elif "suspicious MPI execution environment" in said:
            status = WRONG_MPIRUN  # each rank ran the whole job alone, and exited happily
        elif plan.time_from is None:
            return round(seconds, 6), OK, ""  # as stored, so that a replot shows the same
        elif printed := _printed_time(plan.time_from, f"{whole_text(out)}\n{whole_text(err)}"):
            return printed, OK, ""
        else:
            status = NO_TIME
        return None, status, last_lines(without_notices(said).strip() or tail(out))


def _printed_time(pattern: re.Pattern[str], output: str) -> float | None:
    try:
        times = [float(found[1]) for found in pattern.finditer(output)]
    except (TypeError, ValueError):
        return None
    longest = max(times, default=math.nan)  # if every rank prints one, the job took the longest
    return longest if 1e-6 <= longest < MAX_SECONDS else None
