"""Asks Slurm whether it would accept the workshop's job scripts. Nothing is submitted."""

import codecs
import os
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from pilab.base.processes import Finished, run
from pilab.base.reading import BadText
from pilab.cluster.doctor.checks import Problem, failure, warning
from pilab.mpi.hosts import in_allocation
from pilab.mpi.job_scripts import read_job_script

# Without any of these, Slurm's programs are only installed, as for the practice cluster.
CONFIGURATIONS = ("/etc/slurm", "/etc/slurm-llnl", "/usr/local/etc", "/run/slurm/conf")
ONE_TASK = ("--nodes=1", "--ntasks-per-node=1")
UNDECLARED_MEMORY = "1"  # the megabytes that Slurm assumes of a node with no RealMemory


@dataclass
class SlurmOpinion:
    """The job scripts that Slurm would accept, and what is wrong with the others."""

    accepted: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def ask_slurm(workspace: Path, timeout: float) -> SlurmOpinion | None:
    """Try each job script in code/. The result is None where there is no Slurm to ask."""
    if not (shutil.which("sbatch") and _is_configured()):
        return None
    # A job's own settings, which sbatch would inherit, are not those of a learner's shell.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SLURM_") or name.startswith("SLURM_CONF")
    }

    def slurm(*words: str) -> Finished:
        return run(words, timeout=timeout, cwd=workspace, env=environment)

    nodes = slurm("sinfo", "--noheader", "--Node", "--format=%N %m")
    if not nodes.ok:
        return SlurmOpinion(problems=[_silence(nodes)])
    opinion, too_wide, refused = SlurmOpinion(), [], defaultdict(list)
    for script in job_scripts(workspace):
        whole = slurm("sbatch", "--test-only", script)
        if fault := _saving_fault(workspace / script):
            opinion.problems.append((warning if whole.ok else failure)(fault.cause, fault.fix))
        elif whole.ok:
            opinion.accepted.append(script)
        elif (narrow := slurm("sbatch", "--test-only", *ONE_TASK, script)).ok:
            too_wide.append(script)
        else:
            refused[_reason(narrow) or _reason(whole) or "no answer"].append(script)
    for reason, scripts in refused.items():
        cause = f"Slurm would refuse {', '.join(scripts)}: {reason}."
        opinion.problems.append(failure(cause, _cure(reason, nodes.stdout)))
    if too_wide:
        opinion.problems.append(
            warning(
                f"Slurm has too few working nodes or cores for {', '.join(too_wide)}.",
                "`sinfo --long --Node` shows how many there are. Ask for no more, as in "
                "`sbatch --nodes=2 --ntasks-per-node=1 ...`.",
            )
        )
    return opinion


def job_scripts(workspace: Path) -> list[str]:
    """List the job scripts in code/, even those in UTF-16, which has zero bytes between letters."""
    return [
        str(path.relative_to(workspace))
        for path in sorted(workspace.glob("code/**/*.sh"))
        if path.is_file() and b"#SBATCH" in path.read_bytes().replace(b"\0", b"")
    ]


def _saving_fault(script: Path) -> BadText | None:
    """Find a fault in how the script was saved. sbatch would not name it, or would not see it."""
    try:
        read_job_script(script)
    except BadText as fault:
        return fault
    if script.read_bytes().startswith(codecs.BOM_UTF8):
        cause = f"{script.name} starts with a byte order mark, which sbatch refuses."
        return BadText(cause, "Save it as plain UTF-8, without BOM.")
    return None


def _is_configured() -> bool:
    named = "SLURM_CONF" in os.environ or "SLURM_CONF_SERVER" in os.environ
    return named or in_allocation() or any(Path(at, "slurm.conf").exists() for at in CONFIGURATIONS)


def _reason(finished: Finished) -> str:
    """Quote the first line of Slurm's refusal, which is the most exact."""
    first = finished.stderr.strip().partition("\n")[0]
    return re.sub(r"^(?:(?:sbatch|sinfo|error|fatal|allocation failure): )+", "", first).rstrip(".")


def _silence(finished: Finished) -> Problem:
    return warning(
        "Slurm is set up here but does not answer, so no job script can run: "
        f"{_reason(finished) or f'nothing in {finished.seconds:.0f} s'}.",
        "On the head, run `sudo systemctl restart munge slurmctld`. If this machine is not part "
        "of a cluster, use the practice cluster for the lessons on Slurm.",
    )


def _cure(reason: str, nodes: str) -> str:
    if "DOS line breaks" in reason:
        return "In your editor, change the line endings from CRLF to LF, and save the file."
    # --test-only blames the "node configuration" where a real sbatch names the memory.
    if re.search("Memory|configuration", reason) and UNDECLARED_MEMORY in nodes.split()[1::2]:
        return (
            "Slurm believes that a node has 1 MB. Add RealMemory to each NodeName line of "
            "slurm.conf, on every host, and restart Slurm (see docs/pi-setup.md)."
        )
    if re.search("account|partition specified|qos", reason, re.IGNORECASE):
        return (
            "Name what your site asks for, as in `export SBATCH_ACCOUNT=NAME "
            "SBATCH_PARTITION=NAME`. Its guide for users has the names."
        )
    return (
        "Compare the #SBATCH lines with the limits that `sinfo --long --Node` and "
        "`scontrol show partition` show, and change one or the other (see docs/troubleshooting.md)."
    )
