"""Reads an answer's files, and says what is wrong with the way that they were saved."""

from pathlib import Path

from pilab.base.reading import BadText, read_source, read_text, refuse_odd_spaces
from pilab.base.units import MEGABYTE
from pilab.checks.result import refuse, report
from pilab.course.material import source_files
from pilab.mpi.job_scripts import read_job_script

READERS = {".py": read_source, ".sh": read_job_script}


def read_answer(path: Path) -> str:
    """Read one file of an answer, or fail the check if it is not plain text."""
    try:
        return READERS.get(path.suffix, read_text)(path)
    except BadText as error:
        called = f"a look at how {path.name} is saved"
        got = f"{error.cause.replace(str(path), path.name)}\n{error.details}"
        refuse(report(called, got, f"plain text. {error.fix}", ""))


def require_well_saved(path: Path) -> None:
    """Fail the check unless the answer, a file or a package, is all there and can be read."""
    reset = f"`pilab reset {path.stem}` gives you a fresh starter."
    for needed in [path, path / "__main__.py"] if path.is_dir() else [path]:
        if not needed.exists():
            refuse(f"{needed.name} is missing: deleted, or renamed? {reset}")
    for file in source_files(path):
        if file.stat().st_size > MEGABYTE:
            refuse(f"{file.name} is over 1 MB, too long for an answer. {reset}")
        read_answer(file)


def odd_space_in(text: str, name: str, line: int = 1) -> str:
    """Describe a space in the text that only looks ordinary. With none, the answer is empty."""
    try:
        refuse_odd_spaces(text, name, line)
    except BadText as error:
        return str(error)
    return ""
