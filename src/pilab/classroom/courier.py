"""Takes a report to the class, in a process of its own: a dead server must not hang a check."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.storage import digest, write_whole
from pilab.classroom.client import Unreachable, ask

TIME_LIMIT_SECONDS = 60
RETRY_SECONDS = 2


def deliver(report: Path, target: Path) -> None:
    """Copy the report into a shared folder."""
    os.umask(0o022)  # The instructor may be another user.

    def copy(content: bytes) -> None:
        if not target.parent.is_dir():  # It may not be mounted, and making it would hide that.
            sys.exit(1)
        write_whole(target, content)

    _keep_sending(report, copy, trouble_mark(report, target))


def post(report: Path, address: str, secret: str) -> None:
    """Send the report to a class server, and go on trying while that is down."""

    def send(content: bytes) -> None:
        ask(address, secret, "report", json.loads(content))

    _keep_sending(report, send, trouble_mark(report, address))


def trouble_mark(report: Path, target: Path | str) -> Path:
    """The file that exists while the class at this address is not taking the learner's reports."""
    return report.with_suffix(f".{digest(str(target).encode())[:8]}.undelivered")


def _keep_sending(report: Path, send: Callable[[bytes], None], mark: Path) -> None:
    signal.alarm(TIME_LIMIT_SECONDS)
    sent = None
    while (newest := report.read_bytes()) != sent:  # A slow copy must not undo a later one.
        try:
            send(newest)
        except PilabError as error:
            mark.touch()
            if not isinstance(error, Unreachable):
                sys.exit(1)
            time.sleep(RETRY_SECONDS)
        else:
            sent = newest
    mark.unlink(missing_ok=True)


if __name__ == "__main__":
    if secret := os.environ.get("PILAB_LEARNER"):  # Other users can read a command line.
        post(Path(sys.argv[1]), sys.argv[2], secret)
    else:
        deliver(*map(Path, sys.argv[1:]))
