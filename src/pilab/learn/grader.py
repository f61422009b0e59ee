"""Runs an exercise's checks and gives a verdict."""

import errno
import json
import os
import select
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from pilab.base.errors import PilabError
from pilab.base.processes import running, tail, tool_environment, wait_for
from pilab.base.records import typed
from pilab.base.text import last_lines
from pilab.course.exercises import RESTORE, Exercise
from pilab.learn.old_checks import checks_to_run
from pilab.learn.verdict import Check, Verdict

TIME_LIMIT_SECONDS = 300
GET_READY = "\n"  # This request has no reply.


@dataclass(frozen=True)
class GradingRequest:
    """What the grader asks of its child. `Grader.grade` explains the fields."""

    checks: str
    answer: str
    warm: bool
    time_scale: float


@dataclass(frozen=True)
class GradingReply:
    """What the child found. With no checks in it, they could not be run."""

    checks: list[Check]
    disk_full: bool = False


class Grader:
    """Grades any number of answers with one pytest process. Use it in a `with`."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._child: subprocess.Popen[bytes] | None = None
        self._last: Exercise | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._child and self._child.stdin and kind is None:
            self._child.stdin.close()  # it then lets MPI finish
            wait_for(self._child, 10)
        self._stop()

    def get_ready(self) -> None:
        """Have the children for the next answer start now, so that its verdict comes sooner."""
        with suppress(PilabError, OSError):  # `grade` meets the same fault, and explains it.
            child = self._child or self._start()
            assert child.stdin
            os.write(child.stdin.fileno(), GET_READY.encode())

    def grade(
        self,
        exercise: Exercise,
        answer: Path | None = None,
        *,
        warm: bool = False,
        time_scale: float = 1,
    ) -> Verdict:
        """Check the learner's file, or another answer, up to the first failure.

        With `warm`, answers to one exercise share their children. That is several times as quick,
        but one that changes NumPy or leaves a thread running can upset the next.
        """
        exercise.require(exercise.checks)
        answer_path = str((answer or exercise.answer).absolute())
        warm, self._last = warm and exercise == self._last, exercise
        try:
            with checks_to_run(exercise) as checks:
                request = GradingRequest(str(checks.absolute()), answer_path, warm, time_scale)
                return Verdict(exercise, self._run(request))
        except BaseException as error:
            self._stop()
            from pilab.checks.disk import DISK_IS_FULL, MAKE_ROOM, is_no_room  # It is slow to load.

            if is_no_room(error):
                raise PilabError(DISK_IS_FULL, MAKE_ROOM) from error
            raise

    def _run(self, request: GradingRequest) -> list[Check]:
        child = self._child or self._start()
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            os.write(child.stdin.fileno(), json.dumps(asdict(request)).encode() + b"\n")
        if not select.select([child.stdout], [], [], TIME_LIMIT_SECONDS)[0]:
            raise PilabError(
                f"The checks in {request.checks} were still running after {TIME_LIMIT_SECONDS} s.",
                "Close other programs, and try again.",
            )
        if line := child.stdout.readline():
            reply = typed(json.loads(line), GradingReply, "The checks' reply")
            if reply.disk_full:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            if reply.checks:
                return reply.checks
        raise PilabError(
            f"The checks in {request.checks} did not run.",
            f"If that file was changed, move it away. {RESTORE}",
            details=last_lines(tail(self._log), 6),
        )

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {k: v for k, v in tool_environment().items() if not k.startswith("PYTEST_")}
        environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
        # Whatever the child has there goes with it, even if it has to be killed.
        folder = environment["TMPDIR"] = self._stack.enter_context(_scratch_folder())
        self._log = self._stack.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
        self._child = self._stack.enter_context(
            running(
                [sys.executable, "-Pum", "pilab.learn.grading_child"],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
            )
        )
        return self._child

    def _stop(self) -> None:
        self._child = None
        self._stack.close()


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """Make a temporary folder, in memory if the disk is full: a Pi has one card for everything."""
    with suppress(OSError):
        return tempfile.TemporaryDirectory(prefix="pl", ignore_cleanup_errors=True)
    try:
        return tempfile.TemporaryDirectory(prefix="pl", dir="/dev/shm", ignore_cleanup_errors=True)
    except OSError as error:
        raise PilabError(
            "The checks have nowhere to put their temporary files.",
            "Free some space on the disk, or set TMPDIR to a folder that you can write to.",
        ) from error


def grade(exercise: Exercise, answer: Path | None = None) -> Verdict:
    """Check the learner's file, or another answer, up to the first failure."""
    with Grader() as grader:
        return grader.grade(exercise, answer)
