"""What each rank of `pilab profile` runs: the script, as Python would run it, but measured."""

import os
import sys
from pathlib import Path

from pilab.inside.machine import own_placement
from pilab.inside.mpi.launched import launched_rank
from pilab.inside.profile.hooks import attach, dump_stack_when_terminated
from pilab.inside.profile.notebook import Notebook, Rewrite
from pilab.inside.profile.records import Job, ProcessRecord
from pilab.inside.profile.unsaved import SaveGuard
from pilab.inside.program import Program, compile_script, exit_status, failure_in, print_failure


def main(folder_name: str) -> None:
    """Run the folder's job. The record is saved as Python exits, after the script's threads."""
    folder = Path(folder_name)
    job = Job.load(folder)
    number = launched_rank() if job.ranks > 1 else 0
    try:
        os.chdir(job.cwd)
        recorder = attach(job, folder, number)
        dump_stack_when_terminated(folder, number)
        program = _program(job, folder, recorder.rewritten)
        recorder.save_empty()
        recorder.start_clock()
    except (OSError, ImportError) as refusal:
        record = ProcessRecord(number, own_placement(), 0, {}, problem=str(refusal))
        with SaveGuard(folder, record).saving():
            record.save(folder)
        return
    if (failure := failure_in(program.run)) is not None:
        recorder.note(failure=_in_words(failure))
        recorder.save("running")
        if not (recorder.was_stopped and isinstance(failure, KeyboardInterrupt)):
            print_failure(failure)
        sys.exit(exit_status(failure))


def _program(job: Job, folder: Path, rewritten: Rewrite) -> Program | Notebook:
    if job.kind == "notebook":
        return Notebook(job, folder, rewritten)
    words = ["-m", job.script] if job.kind == "module" else [job.file or job.script]
    program = Program(
        [*words, *job.arguments], load=lambda _: rewritten(compile_script(str(job.path)), None)
    )
    if job.kind == "script" and program.code:
        # Python follows no link here, and a script may find its data beside `__file__`.
        program.names["__file__"] = os.path.join(job.cwd, job.script)
    return program


def _in_words(failure: BaseException) -> str:
    if isinstance(failure, SystemExit):
        return f"exited with status {exit_status(failure)}"
    return f"raised {type(failure).__name__}"
