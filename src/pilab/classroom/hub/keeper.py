"""The parent of all that a seat starts, which ends it all at log-out or when the hub ends.

python -m pilab.classroom.hub.keeper COMMAND...

A job that Slurm started is no descendant of this process, so it goes on.
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from pilab.base.processes import GRACE_SECONDS, family
from pilab.mpi.leftovers import remove_leftovers

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def keep(command: list[str]) -> None:
    """Run the command until it ends or this process is told to stop, and leave nothing running."""
    started = time.monotonic()
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_PDEATHSIG, signal.SIGTERM)  # Linux sends this when the hub ends, however it ends.
    prctl(PR_SET_CHILD_SUBREAPER, 1)  # A process whose parent ends becomes our child.
    with suppress(KeyboardInterrupt):
        server = subprocess.Popen(command)
        while os.wait()[0] != server.pid:
            pass
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    _end_descendants()
    remove_leftovers(time.monotonic() - started)


def _end_descendants() -> None:
    """SIGTERM comes first, since it lets mpirun and srun end their ranks on other machines."""
    number = signal.SIGTERM
    while descendants := family(os.getpid())[1:]:
        for process in descendants:
            with suppress(psutil.Error):
                process.send_signal(number)
        psutil.wait_procs(descendants, GRACE_SECONDS)
        number = signal.SIGKILL


if __name__ == "__main__":
    keep(sys.argv[1:])
