"""Reads a job script, for an exercise's checks and for the doctor."""

import re
from pathlib import Path

from pilab.base.reading import read_text, refuse_odd_spaces

_COMMENT = re.compile(r"[ \t]*#(?!!|.*SBATCH)")


def read_job_script(path: Path) -> str:
    """Read the script. Neither Slurm nor a shell takes an odd space for a space, so refuse one."""
    text = read_text(path)
    for number, line in enumerate(text.split("\n"), 1):
        if not _COMMENT.match(line):
            refuse_odd_spaces(re.split(r"[ \t]#(?!SBATCH)", line)[0], path.name, number)
    return text
