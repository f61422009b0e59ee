"""Works through a lesson's blocks as a learner would, and holds it to what it shows."""

import importlib.util
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pilab.authoring.matching import align
from pilab.base.reading import read_source
from pilab.base.storage import write_whole
from pilab.course.document import Document
from pilab.course.structure import Block
from pilab.mpi.jobs import run_ranks
from pilab.mpi.launch import launch_environment

BLOCK_SECONDS = 240
NOTES = {
    *("not run", "fails", "excerpt", "timings", "numbers", "any order", "needs", "on cluster"),
    *("in notebooks", "not in notebooks"),
}
# On a terminal these lines wipe themselves out, and only a slow run prints any.
PROGRESS = re.compile(r"^[\d.]+% of .* done, about \d+ s to go\n", re.MULTILINE)


class LessonError(Exception):
    """A block of the lesson does not work."""


class LessonMismatch(LessonError):
    """No command failed, but the lesson shows output that differs or that cannot be checked."""


@dataclass(frozen=True)
class TriedBlock:
    block: Block
    printed: str | None  # The block before it printed this, if that block holds commands.
    fault: str = ""
    has_failed: bool = False  # Any other fault may only show that this machine differs from ours.


def run_commands(block: Block, workspace: Path) -> str:
    script = block.content
    if block.language == "ipython":
        if not importlib.util.find_spec("IPython"):
            raise LessonMismatch("it was not run, since IPython is not installed")
        (workspace / "work" / "cell.ipy").write_text(script, encoding="utf-8")
        script = "python -m IPython --colors=nocolor --HistoryManager.enabled=False work/cell.ipy"
    environment = {
        **launch_environment(),
        "COLUMNS": "80",
        "NO_COLOR": "1",
        "PYTHONUNBUFFERED": "1",
    }
    command = ["bash", "-e", "-o", "pipefail", "-c", f"exec 2>&1\n{script}"]
    if "on cluster" in block.notes:
        command = ["pilab", "cluster", *block.notes["on cluster"].split(), "--", *command]
    finished = run_ranks(command, cwd=workspace, env=environment, timeout=BLOCK_SECONDS)
    if finished.timed_out or finished.ok == ("fails" in block.notes):
        ending = "ran out of time" if finished.timed_out else f"exited {finished.returncode}"
        raise LessonError(f"it {ending}:\n{finished.stdout}")
    output = PROGRESS.sub("", finished.stdout)
    return output.replace(f"{workspace}/", "").replace(str(workspace), ".")


def check_excerpt(block: Block, workspace: Path) -> None:
    def squeezed(text: str) -> str:
        return "\n".join(line.strip() for line in text.splitlines() if line.strip())

    if squeezed(block.content) not in squeezed(read_source(workspace / block.notes["excerpt"])):
        raise LessonError(f"it is not in {block.notes['excerpt']}")


def check_output(block: Block, got: str | None) -> None:
    if got is None:
        raise LessonMismatch("it is output, but no command comes before it")
    if align(block.content, got, block.notes) is None:
        raise LessonMismatch(f"it shows:\n{block.content}\nbut the output was:\n{got}")


def try_blocks(lesson: Document, workspace: Path) -> Iterator[TriedBlock]:
    """Run the lesson's blocks in order, and compare each output with the one that it shows."""
    got: str | None = None
    for block in lesson.blocks():
        previous, got = got, None
        try:
            if unknown := set(block.notes) - NOTES:
                raise LessonError(f"its comment has the unknown note {unknown}")
            if "not run" in block.notes:
                if not block.notes["not run"]:
                    raise LessonError("it is not run, and gives no reason")
            elif block.save_as:
                write_whole(workspace / block.save_as, block.content.encode())
            elif "excerpt" in block.notes:
                check_excerpt(block, workspace)
            elif block.is_command:
                got = run_commands(block, workspace)
            elif block.language == "text":
                check_output(block, previous)
            else:
                raise LessonMismatch(f"nothing checks this `{block.language}` block")
        except (LessonError, OSError) as error:
            fault = f"{lesson.path.name}, block at line {block.lines.start + 1}: {error}"
            yield TriedBlock(block, previous, fault, not isinstance(error, LessonMismatch))
        else:
            yield TriedBlock(block, previous)
