"""The pytest side of an exercise: its fixture, and failures without tracebacks."""

import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import cloudpickle
import pytest

from pilab.base.errors import PilabError
from pilab.base.storage import write_whole
from pilab.checks.disk import DISK_IS_FULL, MAKE_ROOM, disk_is_full, is_no_room
from pilab.checks.learner import Learner
from pilab.checks.result import report
from pilab.checks.sandbox.pool import SandboxPool
from pilab.checks.values import brief
from pilab.course.exercises import Exercise

__all__ = ["learner", "pytest_runtest_makereport", "skip_after_a_hang"]

SHARED_POOL = pytest.StashKey[SandboxPool]()
FOUND_DISK_FULL = pytest.StashKey[bool]()


@pytest.fixture(scope="module")
def learner(request: pytest.FixtureRequest) -> Iterator[Learner]:
    # Probes are defined beside the checks, which the child cannot import.
    cloudpickle.register_pickle_by_value(request.module)
    other: Path | None = request.config.getoption("answer", None)
    exercise = Exercise(request.path.parent)
    shared = request.config.stash.get(SHARED_POOL, None)
    with _assembled(exercise, other or exercise.answer) as answer:
        fixture = Learner(answer, exercise.reference, shared)
        yield fixture
        if shared:
            shared.forget_the_answer()
        else:
            fixture.close()


@contextmanager
def _assembled(exercise: Exercise, answer: Path) -> Iterator[Path]:
    """A stored version of a package holds only some modules, so it is put together first."""
    if not answer.is_dir() or answer == exercise.answer:
        yield answer
        return
    with tempfile.TemporaryDirectory() as folder:
        for place, source in exercise.files_of(answer).items():
            write_whole(folder / place.relative_to(exercise.folder), source.read_bytes())
        yield Path(folder, exercise.topic)


@pytest.fixture(autouse=True)
def skip_after_a_hang(learner: Learner) -> None:
    if learner.hung:
        pytest.skip("not run, because an earlier check had to be stopped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Replace a failure's traceback by a message, even if the check itself raised the error."""
    outcome = yield
    fixture = getattr(item, "funcargs", {}).get("learner")
    if not (outcome.failed and call.excinfo):
        return outcome
    if is_no_room(call.excinfo.value) or disk_is_full():
        item.config.stash[FOUND_DISK_FULL] = True
        outcome.longrepr = f"{DISK_IS_FULL} {MAKE_ROOM}"
    elif not isinstance(fixture, Learner):
        return outcome
    elif call.excinfo.errisinstance((pytest.fail.Exception, PilabError)):
        outcome.longrepr = fixture.explained(str(call.excinfo.value))
    elif result := fixture.last:
        cause = f"The check could not use this value ({call.excinfo.exconly()[:150]})."
        outcome.longrepr = report(
            result.called,
            brief(result.value),
            "the kind of value that the task describes",
            result.if_none if result.value is None and result.if_none else cause,
            result.printed,
        )
    return outcome
