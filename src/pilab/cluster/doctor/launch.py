"""Launching real ranks for `pilab doctor`, and explaining a launch that goes wrong."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from pilab.base.processes import tool_environment
from pilab.base.text import last_lines
from pilab.cluster.doctor import ranks as doctor_ranks
from pilab.cluster.doctor.checks import Problem, failure, warning
from pilab.cluster.doctor.ranks import RankExchanged, RankStarted
from pilab.mpi.hosts import Host
from pilab.mpi.jobs import run_ranks
from pilab.mpi.launch import (
    AS_ROOT,
    LESSON_RANKS,
    LIBRARY_CHOICES,
    MACOS_SETTINGS,
    OVERSUBSCRIBE,
    Launcher,
    family_of,
    find_launcher,
    launch_command,
)
from pilab.mpi.marked import records_in
from pilab.mpi.remote import is_here

TOOLS = Path(sys.executable).parent
ACTIVATE = f"Run `source '{TOOLS / 'activate'}'` in each new terminal."
NAMES = {"mpich": "MPICH", "openmpi": "Open MPI"}
KEEP = "To have that in every new terminal, run `python -m pilab.mpi.activate` once."
LOOK_UP = "Look that message up in docs/troubleshooting.md."
PROGRAM = [sys.executable, "-P", "-m", "mpi4py", "-m", doctor_ranks.__name__]


def tools_are_on_path() -> bool:
    return TOOLS.resolve() in (Path(folder).resolve() for folder in os.get_exec_path())


def learners_launcher() -> Launcher:
    """Find the `mpirun` that the lessons' commands will get, once the venv is active."""
    return find_launcher((os.environ if tools_are_on_path() else tool_environment())["PATH"])


def shell_problems(launcher: Launcher | None) -> Iterator[Problem]:
    """Check the `python` and `mpirun` that learners type, which may not be those of pilab."""
    python = shutil.which("python")
    if sys.prefix != sys.base_prefix and not (python and TOOLS.samefile(Path(python).parent)):
        yield warning(
            "The venv is not active, so `python`, `kernprof` and `mpirun` may be the wrong ones.",
            ACTIVATE,
        )
    as_root = os.geteuid() == 0 and not os.environ.keys() >= AS_ROOT.keys()
    if launcher and launcher.family == "openmpi" and as_root:
        yield failure(
            "You are root, and Open MPI's mpirun refuses root.",
            f"Work as an ordinary user, or run `{_export(AS_ROOT)}`.",
        )


def plain_mpirun_problem(launcher: Launcher, timeout: float) -> Problem | None:
    """Try `mpirun` as a learner types it, without the settings that pilab adds to its own."""
    if launcher.family == "mpich" and sys.platform != "darwin":
        return None  # none of them applies
    typed = {name: text for name, text in os.environ.items() if not name.startswith("SLURM_")}
    command = [launcher.path, "-n", str(LESSON_RANKS), *PROGRAM]
    finished = run_ranks(command, timeout=timeout, env={**AS_ROOT, **typed})
    if finished.ok:
        return None
    if "not enough slots" in finished.stderr:
        return failure(
            f"Open MPI starts one rank a core, and the lessons start up to {LESSON_RANKS}: "
            "here `mpirun` would say that there are not enough slots.",
            f"Run `{_export(OVERSUBSCRIBE)}`. {KEEP}",
        )
    return _finalize_problem(finished.stderr) or failure(
        f"`mpirun -n {LESSON_RANKS}` fails as you would type it.{_gist(finished.stderr)}", LOOK_UP
    )


def _export(settings: dict[str, str]) -> str:
    return "export " + " ".join(f"{name}={value}" for name, value in settings.items())


def _finalize_problem(stderr: str) -> Problem | None:
    if not re.search(r"(?s)Finalize.*OFI", stderr):
        return None
    return failure(
        "MPICH aborts in MPI_Finalize, as each program ends: it chose a network that fails.",
        f"Run `{_export(MACOS_SETTINGS)}`. {KEEP}",
    )


def launch_problem(
    launcher: Launcher, library: str, ranks: int, hosts: Sequence[Host], timeout: float
) -> Problem | None:
    """Launch the ranks and have them exchange messages. Returns what went wrong."""
    command = launch_command(PROGRAM, ranks, hosts, launcher=launcher)
    finished = run_ranks(command, hosts, timeout=timeout)
    started = records_in(finished.stdout, RankStarted)
    exchanged = records_in(finished.stdout, RankExchanged)
    if finished.ok and exchanged.count(RankExchanged(ranks)) == ranks:
        return _placement_problem(hosts, started)
    if family_of(library) != launcher.family:
        return failure(
            f"{launcher.path} is {NAMES[launcher.family]}'s launcher, but mpi4py loads {library}. "
            "Ranks need a launcher from their own MPI.",
            _matching_fix(launcher),
        )
    if finished.ok:
        return failure(
            f"{launcher.path} started {ranks} processes, but each is alone, as rank 0 of 1.",
            f"Use the mpirun that came with {library}, or run `pip install 'mpich>=4.3'`.",
        )
    if problem := _finalize_problem(finished.stderr):
        return problem
    said = _gist(finished.stderr)
    all_started = len(started) == ranks
    if len(hosts) > 1 and (finished.timed_out or all_started):
        stage = "cannot exchange messages" if all_started else "never all start"
        return failure(
            f"Logins work, but the ranks {stage}.{said}",
            "Let the hosts reach each other on every TCP port (`sudo ufw status`), by name. If "
            "they are on Wi-Fi too, name the wired network (see docs/troubleshooting.md).",
        )
    if finished.timed_out:
        return failure(
            f"The ranks did not finish in {timeout:.0f} s.{said}",
            "If the machine is busy, add --timeout 60. Otherwise turn off any VPN, and check "
            "that `ping $(hostname)` answers.",
        )
    return failure(f"mpirun failed with status {finished.returncode}.{said}", LOOK_UP)


def _placement_problem(hosts: Sequence[Host], started: list[RankStarted]) -> Problem | None:
    """Check that each host got a rank. MPI knows a host by the name that it gives itself."""
    used = sorted({rank.host for rank in started})
    if len(used) >= len({is_here(host.name) or host.name for host in hosts}):
        return None
    return failure(
        f"The ranks ran on fewer hosts than you named: {', '.join(used)}.",
        "Name each machine once, and give each its own name: `sudo hostnamectl hostname NAME`.",
    )


def _matching_fix(launcher: Launcher) -> str:
    own = TOOLS / "mpirun"
    if own.exists() and not own.samefile(launcher.path):
        return f"Put {TOOLS} first on your PATH. {ACTIVATE}"
    if chosen := [name for name in LIBRARY_CHOICES if name in os.environ]:
        return f"Run `unset {' '.join(chosen)}`."
    return (
        "Put the other MPI's mpirun first on your PATH, "
        "or get a matching pair with `pip install --force-reinstall 'mpich>=4.3'`."
    )


def _gist(stderr: str) -> str:
    """Quote a launcher's first lines, which give the cause. The rest are its consequences."""
    before_ending = re.split(r"(?m)^.*HYDU_sock_write", stderr)[0]  # MPICH's reply to being ended
    lines = [line for line in before_ending.splitlines() if line.strip("- ")]
    return "\nmpirun said:\n" + last_lines("\n".join(lines[:4])) if lines else ""
