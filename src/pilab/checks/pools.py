"""Lets a probe watch an answer that starts worker processes."""

import multiprocessing
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from pilab.checks.probes import fresh_copy

NAP_SECONDS = 0.005
MOST_NAPS = 300  # counted, not timed, so that the wait stretches on a busy machine


@contextmanager
def started_by(method: str, module: ModuleType) -> Iterator[ModuleType]:
    """Load a fresh copy of the file, whose workers start by this method whatever it asks for."""
    from unittest.mock import patch  # slow to import, and few checks need it

    context = multiprocessing.get_context(method)
    multiprocessing.set_start_method(method, force=True)
    with (
        patch.object(multiprocessing, "get_context", lambda method=None: context),
        patch.object(sys, "path", [*sys.path, str(Path(str(module.__file__)).parent)]),
        patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="1"),  # a .pyc can miss a quick edit
    ):
        yield fresh_copy(module)


@contextmanager
def messages_sent() -> Iterator[list[int]]:
    """List the size in bytes of each message that this process sends to a worker meanwhile."""
    from unittest.mock import patch

    sizes: list[int] = []
    dumps = ForkingPickler.dumps

    def measured(value: object, protocol: int | None = None) -> memoryview:
        message = dumps(value, protocol)
        if value is not None:  # None only tells a worker to stop
            sizes.append(len(message))
        return message

    with patch.object(ForkingPickler, "dumps", measured):
        yield sizes


@dataclass(frozen=True)
class Sendable:
    """Wraps a function of the checks, which workers cannot import, so that a pool can send it."""

    function: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (cloudpickle.dumps(self.function),)


def wait_until(happened: Callable[[], object]) -> None:
    """Wait for something that another process does, and give up after a second or two."""
    for _ in range(MOST_NAPS):
        if happened():
            return
        time.sleep(NAP_SECONDS)


@dataclass(frozen=True)
class Meeting:
    """Counts how many worker processes run at the same time.

    A task calls `attend`. At its first call, each process leaves a file in `folder` and waits a
    moment for `expected` processes to have done so. Those that run one after another never meet.
    """

    folder: Path
    expected: int

    def attend(self) -> None:
        mine, over = self.folder / f"{os.getpid()}.came", self.folder / "over"
        if mine.exists():
            return
        mine.write_text("late" if over.exists() else "")
        wait_until(lambda: over.exists() or len(self.processes()) >= self.expected)
        over.touch()

    def processes(self) -> list[int]:
        """List the id of every process that attended."""
        return [int(file.stem) for file in self.folder.glob("*.came")]

    def together(self) -> int:
        """Count the processes that attended while the first was still waiting."""
        return sum(not file.read_text() for file in self.folder.glob("*.came"))
