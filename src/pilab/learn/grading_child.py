"""The grader's child. It reads one request a line, and answers each with a line, both in JSON."""

import gc
import json
import os
import signal
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.records import typed
from pilab.checks.sandbox.children import START_SECONDS, Fault
from pilab.checks.sandbox.pool import SandboxPool
from pilab.learn.grader import GET_READY, GradingRequest


def start_afresh(pool: SandboxPool) -> None:
    """Leave in the pool one new process, which has loaded no answer but an empty one."""
    pool.close()
    # If this fails, the checks meet the same fault and explain it.
    with suppress(PilabError, OSError, Fault), tempfile.TemporaryDirectory() as folder:
        (empty := Path(folder, "no_answer.py")).touch()
        pool.ask(empty, None, id, (), START_SECONDS)
        pool.forget_the_answer()


def serve(pool: SandboxPool) -> None:
    starting: Future[None] | None = None
    with open(os.dup(1), "w") as replies, ThreadPoolExecutor(1) as helper:
        os.dup2(2, 1)
        for line in sys.stdin:
            if line == GET_READY:
                starting = helper.submit(start_afresh, pool)
            # These take long to load, so the process for the answer starts meanwhile.
            import numpy  # noqa: F401

            from pilab.learn.recorder import run_checks

            if line == GET_READY:
                continue
            request = typed(json.loads(line), GradingRequest, "The grader's request")
            if starting:
                starting.result()
            elif not request.warm:
                pool.close()
            starting, pool.time_scale = None, request.time_scale
            print(json.dumps(asdict(run_checks(request, pool))), file=replies, flush=True)


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects, and none of them is garbage.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that MPI is cleared away
    tempfile.tempdir = os.environ["TMPDIR"]  # If it is full, Python would choose the workspace.
    pool = SandboxPool()
    try:
        serve(pool)
    finally:
        pool.close()
    os._exit(0)  # The learner would only wait while Python took pytest and NumPy apart.


if __name__ == "__main__":
    main()
