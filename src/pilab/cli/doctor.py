"""pilab doctor"""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pilab.base.errors import UsageError
from pilab.base.text import counted
from pilab.cli.host_options import Hostfile, Hosts
from pilab.cli.progress import showing_progress
from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import say
from pilab.learn.finding import find_workspace
from pilab.mpi.hosts import chosen_hosts

if TYPE_CHECKING:
    from pilab.cluster.doctor.diagnosis import Diagnosis
    from pilab.cluster.doctor.probe import Facts

INDENT = " " * 6


def command(
    hosts: Hosts = None,
    hostfile: Hostfile = None,
    timeout: Annotated[
        int | None,
        typer.Option(min=1, max=3600, metavar="SECONDS", help="How long to wait at each step."),
    ] = None,
) -> None:
    """Find out whether the workshop will run here, by launching real ranks.

    Each finding names its host, its cause and its fix. Exits 1 on any failure.
    """
    from pilab.cluster.doctor.diagnosis import diagnose

    chosen = chosen_hosts(hosts, hostfile)
    try:
        workspace = find_workspace()
    except UsageError:
        workspace = None
    with showing_progress() as progress:
        diagnosis = diagnose(chosen, workspace, timeout, progress)
    show_what_works(diagnosis, workspace)
    show_problems(diagnosis)
    raise typer.Exit(1 if diagnosis.failed_hosts() else 0)


def show_what_works(diagnosis: "Diagnosis", workspace: Path | None) -> None:
    from pilab.cluster.doctor.checks import OPTIONAL
    from pilab.cluster.doctor.probe import IMPORTED

    here = diagnosis.facts.get(diagnosis.here)
    if here is None:
        return
    versions = [f"{name} {here.packages[name]}" for name in IMPORTED if name in here.packages]
    rows = [("Python", f"{here.python}, {here.bits}-bit"), ("Packages", ", ".join(versions))]
    if absent := [
        f"{name} (for {use})" for name, use in OPTIONAL.items() if name not in here.packages
    ]:
        rows.append(("Optional", f"not installed: {', '.join(absent)}"))
    rows.append(("Workspace", str(workspace or "none here; `pilab init DIR` makes one")))
    several = len(diagnosis.facts) > 1
    shares = diagnosis.pace.shares if diagnosis.pace else {}
    rows += [
        (name if several else "Machine", machine(facts, shares.get(facts.hostname)))
        for name, facts in diagnosis.facts.items()
    ]
    if diagnosis.ranks:
        where = f" on {', '.join(diagnosis.ranks_on)}" if several else ""
        rows.append(
            ("MPI", f"{here.mpi_library}: {diagnosis.ranks} ranks exchanged messages{where}")
        )
    if diagnosis.job_scripts:
        rows.append(("Slurm", f"would accept {counted(len(diagnosis.job_scripts), 'job script')}"))
    first, *others = rows
    show_table(first, [TableRow(row) for row in others], left=(0, 1))
    say()


def machine(facts: "Facts", share: float | None) -> str:
    """Describe a host in one line. `share` is its part of a core, if it is a paced node."""
    from pilab.cluster.doctor.checks import size

    cores = f"paced at {100 * share:.3g}% of a core" if share else counted(facts.cores, "core")
    parts = [cores, f"{size(facts.memory)} of memory"]
    readings = facts.readings
    if readings.pi_model:
        parts.insert(0, readings.pi_model)
        if readings.celsius is not None:
            parts.append(f"{readings.celsius:.0f} °C")
        if readings.throttled is None:
            parts.append("throttling unknown (vcgencmd needs the video group)")
        else:
            parts.append(
                f"throttled={readings.throttled:#x}" if readings.throttled else "never throttled"
            )
    return ", ".join(parts)


def show_problems(diagnosis: "Diagnosis") -> None:
    problems = sorted(diagnosis.problems, key=lambda problem: problem.level)
    for problem in problems:
        tag, style = ("FAIL", "red") if problem.level == "failure" else ("warn", "yellow")
        finding = f"{', '.join(diagnosis.problems[problem])}: {problem.cause}"
        say(f"{tag}  {textwrap.indent(finding, INDENT).lstrip()}", style)
        say(f"{INDENT}Fix: {problem.fix}\n")
    failures = sum(problem.level == "failure" for problem in problems)
    if failures:
        say(f"Not ready: {counted(failures, 'failure')} to fix. Then run this again.", "bold red")
    elif problems:
        say(f"Ready for the workshop, with {counted(len(problems), 'warning')}.", "bold green")
    else:
        say("Ready for the workshop.", "bold green")
