"""Will the workshop run here? Asks each host about itself, then launches ranks on them."""

import json
import os
import socket
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import Finished
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.text import last_lines
from pilab.cluster.doctor import probe as doctor_probe
from pilab.cluster.doctor.checks import (
    SAME_VENV,
    Problem,
    clock_problems,
    differences,
    failure,
    own_problems,
    warning,
)
from pilab.cluster.doctor.launch import (
    launch_problem,
    learners_launcher,
    plain_mpirun_problem,
    shell_problems,
)
from pilab.cluster.doctor.probe import Facts, Request
from pilab.cluster.doctor.slurm import ask_slurm
from pilab.course.material import material_root
from pilab.mpi.cpus import Pace, read_pace
from pilab.mpi.hosts import Host, allocated_hosts
from pilab.mpi.launch import family_of, find_launcher
from pilab.mpi.marked import records_in
from pilab.mpi.remote import LOGINS_AT_ONCE, is_here, login_fault, run_on

STEPS = 3
LOCAL_SECONDS = 60
# Later steps get this long, or longer in proportion where the machines have proved slow.
LEAST_SECONDS = 7
PATIENCE = 12


@dataclass
class Diagnosis:
    """All that the doctor found. `here` names the host that it ran on."""

    here: str
    pace: Pace | None
    facts: dict[str, Facts] = field(default_factory=dict)  # of each host that answered
    problems: dict[Problem, list[str]] = field(default_factory=dict)  # each with its hosts
    ranks: int = 0  # how many exchanged messages
    ranks_on: list[str] = field(default_factory=list)
    job_scripts: list[str] = field(default_factory=list)  # those that Slurm would accept

    def add(self, host: str, *problems: Problem) -> None:
        for problem in problems:
            if host not in (hosts := self.problems.setdefault(problem, [])):
                hosts.append(host)

    def failed_hosts(self) -> set[str]:
        return {
            host
            for problem, hosts in self.problems.items()
            if problem.level == "failure"
            for host in hosts
        }


@dataclass(frozen=True)
class Answer:
    """A probe's run, and when this machine's clock says that it began and ended."""

    finished: Finished
    asked: float
    answered: float


def diagnose(
    hosts: Sequence[Host],
    workspace: Path | None,
    timeout: float | None = None,
    progress: OnStep = unwatched,
) -> Diagnosis:
    """Examine this machine, and these hosts or else those of the Slurm job."""
    hosts = hosts or allocated_hosts()
    own_name = next((host.name for host in hosts if is_here(host.name)), socket.gethostname())
    diagnosis = Diagnosis(own_name, read_pace())
    nodes = [host for host in hosts if not is_here(host.name)]
    with _marker(workspace, diagnosis) as marker:
        names = [socket.gethostname(), *(host.name for host in hosts)] if nodes else []
        request = Request(str(Path.cwd()), str(workspace) if workspace else None, marker, names)
        progress(Step("Examining each host", 0, STEPS))
        answer = _ask(Host("localhost"), request, timeout or LOCAL_SECONDS)
        if not (here := _examine(Host(diagnosis.here), answer, diagnosis)):
            return diagnosis
        slowest = answer.finished.seconds
        # A paced node does the same work on a part of a core. It gets twice what that takes.
        paced = 2 / min(diagnosis.pace.shares.values()) if diagnosis.pace else 0
        limit = timeout or max(LEAST_SECONDS, max(PATIENCE, paced) * slowest)
        with ThreadPoolExecutor(LOGINS_AT_ONCE) as pool:
            answers = list(pool.map(lambda node: _ask(node, request, limit), nodes))
    for node, answer in zip(nodes, answers, strict=True):
        if facts := _examine(node, answer, diagnosis):
            slowest = max(slowest, answer.finished.seconds)
            diagnosis.add(node.name, *differences(facts, here, request))
            skew = clock_problems(facts, answer.asked, answer.answered, here.hostname)
            diagnosis.add(node.name, *skew)
    limit = max(LEAST_SECONDS, PATIENCE * slowest) if nodes else LOCAL_SECONDS
    progress(Step("Launching ranks", 1, STEPS))
    _launch(hosts, here, timeout or limit, diagnosis)
    progress(Step("Asking Slurm", 2, STEPS))
    limit = max(LEAST_SECONDS, PATIENCE * slowest)
    if opinion := ask_slurm(workspace or material_root(), timeout or limit):
        diagnosis.job_scripts = opinion.accepted
        diagnosis.add(diagnosis.here, *opinion.problems)
    return diagnosis


@contextmanager
def _marker(workspace: Path | None, diagnosis: Diagnosis) -> Iterator[str | None]:
    """Keep a new file in the workspace during the block. Only a host that shares it can see it."""
    with ExitStack() as stack:
        name = None
        try:
            if workspace:
                file = tempfile.NamedTemporaryFile(dir=workspace, prefix=".doctor-")  # noqa: SIM115
                name = stack.enter_context(file).name
        except OSError as error:
            cause = f"You cannot write in {workspace}: {error.strerror}."
            fix = "Free some space if the disk is full, or make your own with `pilab init ~/pilab`."
            diagnosis.add(diagnosis.here, warning(cause, fix))
        yield name


def _ask(host: Host, request: Request, timeout: float) -> Answer:
    probe = [sys.executable, "-P", "-m", doctor_probe.__name__, json.dumps(asdict(request))]
    asked = time.time()
    return Answer(run_on(host, probe, timeout), asked, time.time())


def _examine(host: Host, answer: Answer, diagnosis: Diagnosis) -> Facts | None:
    facts = next(iter(records_in(answer.finished.stdout, Facts)), None)
    if facts:
        diagnosis.facts[host.name] = facts
    diagnosis.add(host.name, *own_problems(facts) if facts else [_silence(host, answer.finished)])
    return facts


def _silence(host: Host, finished: Finished) -> Problem:
    """Explain why a host gave no facts."""
    if fault := login_fault(host, finished):
        return failure(fault.cause, fault.fix)
    if finished.timed_out:
        return failure(
            f"No answer in {finished.seconds:.0f} s: it is down, very busy, or waiting for a "
            "shared folder.",
            "Check that you can log in to it and list your home. If it is only slow, "
            "add --timeout 60.",
        )
    if finished.returncode == 127 and sys.executable in finished.stderr:
        return failure(f"Python is missing: it cannot find {sys.executable}.", SAME_VENV)
    if "No module named 'pilab" in finished.stderr:
        return failure(f"pilab is not installed for its {sys.executable}.", SAME_VENV)
    said = last_lines(finished.stderr, 2) or f"status {finished.returncode}"
    return failure(
        f"Python cannot load the workshop's packages: {said}",
        "Check that it has the system and processor that the venv was made for, and free memory.",
    )


def _launch(hosts: Sequence[Host], here: Facts, timeout: float, diagnosis: Diagnosis) -> None:
    """Launch one rank on each sound host, and at least two in all."""
    launcher = None
    try:
        launcher = learners_launcher()
    except PilabError as error:
        diagnosis.add(diagnosis.here, failure(error.cause, error.fix))
    failed = diagnosis.failed_hosts()
    diagnosis.add(diagnosis.here, *shell_problems(launcher))  # which pilab's own launches avoid
    sound = [Host(host.name) for host in hosts if host.name not in failed]
    if not (launcher and here.mpi_library) or (hosts and (not sound or diagnosis.here in failed)):
        return
    ranks = max(2, len(sound))
    names = [host.name for host in sound] or [diagnosis.here]
    # Checks and measurements may use another mpirun than the one that the shell finds.
    for each in {os.path.realpath(one.path): one for one in (launcher, find_launcher())}.values():
        if problem := launch_problem(each, here.mpi_library, ranks, sound, timeout):
            mismatch = family_of(here.mpi_library) != each.family  # the launching host's fault
            for name in [diagnosis.here] if mismatch else names:
                diagnosis.add(name, problem)
            return
    diagnosis.ranks, diagnosis.ranks_on = ranks, names
    if problem := plain_mpirun_problem(launcher, timeout):
        diagnosis.add(diagnosis.here, problem)
