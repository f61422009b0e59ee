"""A peak must not depend on which allocator memray names for a stack that used several."""

from types import SimpleNamespace

import pytest
from memray import AllocatorType

from pilab.inside.mpi import interceptor
from pilab.inside.profile.memory import peak_of
from tests.support.profiles import line

pytestmark = pytest.mark.parametrize("allocator", [AllocatorType.MMAP, AllocatorType.MALLOC])
IMPORTLIB = "<frozen importlib._bootstrap>"


def peak(allocator, file, *functions):
    """Line 1 holds 50 bytes through these functions, the innermost first."""
    stack = [*((name, file, 9) for name in functions), ("<module>", line(1).file, 1)]
    held = SimpleNamespace(size=50, allocator=allocator, stack_trace=lambda: stack)
    found = peak_of([held], lambda file: file == line(1).file, 0)
    return found.allocated, found.borrowed


@pytest.mark.parametrize(("rank", "expected"), [("0", (50, 0)), ("1", (0, 50))])
def test_a_shared_window_counts_once(allocator, rank, expected, monkeypatch):
    monkeypatch.setenv("MPI_LOCALRANKID", rank)
    assert peak(allocator, interceptor.__file__, "Allocate_shared") == expected


@pytest.mark.parametrize(
    ("step", "counted"), [("create_module", 0), ("exec_module", 0), ("source_to_code", 50)]
)
def test_an_import_counts_but_for_the_loading_of_compiled_code(allocator, step, counted):
    assert peak(allocator, IMPORTLIB, "_call_with_frames_removed", step) == (counted, 0)
