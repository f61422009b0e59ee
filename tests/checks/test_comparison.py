"""Comparing an answer with a reference, alone and on ranks."""

import numpy as np
import pytest

from pilab.base.errors import PilabError
from pilab.checks import Result, as_typed, seeded
from pilab.checks.learner import Learner
from tests.support.commands import python

LISTS = seeded(lambda random, size: ([random.randint(0, 9) for _ in range(size)],))
REFERENCE = """
def total(numbers): return sum(numbers)
def collect(comm): return comm.gather(comm.rank)
"""
COLLECT = """
import time
import numpy as np
from mpi4py import MPI

def collect(comm):
    {prepare}
    if comm.rank:
        {send}
        return None
    others = range(1, comm.size)
    boxes = [np.zeros(1, int) for _ in others]
    {receive}

def polled(comm):
    while not comm.iprobe(): time.sleep(0.001)
    return comm.recv()
"""
PICKLED, BUFFER = "comm.send(comm.rank, 0)", "comm.Isend(np.array([comm.rank]), 0).Wait()"
ANY_SOURCE = "return [0] + [comm.recv() for _ in others]"
BY_ARRIVAL = {
    "any source": ("", PICKLED, ANY_SOURCE),
    "split": ("comm = comm.Split(0, comm.rank)", PICKLED, ANY_SOURCE),
    "world": ("comm = MPI.COMM_WORLD", PICKLED, ANY_SOURCE),
    "polling": ("", PICKLED, "return [0] + [polled(comm) for _ in others]"),
    "buffers": (
        "",
        BUFFER,
        "MPI.Request.Waitall([comm.Irecv(b) for b in boxes]); return [0] + [b[0] for b in boxes]",
    ),
    "waitany": (
        "",
        PICKLED,
        "asked = [comm.irecv(source=r) for r in others]; "
        "return [0] + [MPI.Request.waitany(asked)[1] for _ in others]",
    ),
    "mprobe": ("", PICKLED, "return [0] + [comm.mprobe().recv() for _ in others]"),
}


@pytest.fixture(scope="module")
def answering(tmp_path_factory):
    """Gives the one learner, with a new answer. `compare` loads the file afresh."""
    folder = tmp_path_factory.mktemp("compared")
    (folder / "reference.py").write_text(REFERENCE)
    learner = Learner(folder / "answer.py", folder / "reference.py")
    yield lambda source: learner.path.write_text(source) and learner
    learner.close()


def refusal(action, *arguments, **options):
    with pytest.raises(pytest.fail.Exception) as caught:
        action(*arguments, **options)
    return " ".join(str(caught.value).split())


def test_a_right_answer_may_print_and_change_its_arguments(answering):
    source = "def total(n):\n print('x' * 9999)\n return sum(n.pop() for _ in n[:])"
    answering(source).compare("total", LISTS)


def test_the_smallest_difference_is_shown_with_its_own_output_and_no_cause(answering):
    learner = answering("def total(n):\n print(len(n))\n return sum(set(n))")
    said = refusal(learner.compare, "total", [([1, 2, 2, 5],), ([3, 3],), ([4],)])
    assert said == "Called: total([3, 3]) Got: 3 Expected: 6 It printed: 2"


@pytest.mark.parametrize(("fault", "says"), [("1 / 0", "ZeroDiv"), ("while True: pass", "in time")])
def test_a_fault_names_its_own_case(answering, fault, says):
    learner = answering(f"def total(n):\n if len(n) == 2:\n  {fault}\n return sum(n)")
    said = refusal(learner.compare, "total", [([1],), ([1, 2],), ([1, 2, 3],)], seconds=0.2)
    assert "total([1, 2]) " in said and says in said and "line 3" in said


def test_a_wrong_value_comes_before_a_larger_fault(answering):
    learner = answering("def total(n): return 1 / (len(n) - 2)")
    assert "total([1]) " in refusal(learner.compare, "total", [([1, 2],), ([1],)])


def test_the_time_limit_is_for_one_case(answering):
    learner = answering("import time\ndef total(n): return time.sleep(0.05) or sum(n)")
    learner.compare("total", LISTS[:12], seconds=0.4)


def test_an_answer_that_remembers_is_told_so(answering):
    learner = answering("def total(n, seen=[]):\n seen += n\n return sum(seen)")
    assert "remembers" in refusal(learner.compare, "total", LISTS)


def test_a_judge_may_accept_other_answers(answering):
    def within_one(result, right, numbers):
        result.expect(abs(result.value - right) <= 1, "nearly the sum", "Too far.")

    answering("def total(n): return sum(n) + 1").compare("total", LISTS, judge=within_one)
    far = answering("def total(n): return sum(n) + 2")
    assert "Too far." in refusal(far.compare, "total", LISTS, judge=within_one)


def test_an_answer_that_cannot_be_imported_is_not_blamed_on_the_reference(answering):
    learner = answering("def total(n) return 0")
    learner.close()
    assert "SyntaxError" in refusal(learner.compare, "total", LISTS)


def test_a_broken_reference_is_not_blamed_on_the_answer(answering):
    with pytest.raises(PilabError, match="your answer is not the cause"):
        answering("def total(n): return 0").compare("total", [(None,)])


@pytest.mark.mpi
@pytest.mark.parametrize("style", BY_ARRIVAL)
def test_an_answer_that_depends_on_arrival_fails(answering, style):
    prepare, send, receive = BY_ARRIVAL[style]
    learner = answering(COLLECT.format(prepare=prepare, send=send, receive=receive))
    said = refusal(learner.compare, "collect", [()], ranks=3, every_order=True)
    assert "[0, 2, 1]" in said and "arrive in another order" in said


@pytest.mark.mpi
def test_an_answer_that_receives_by_rank_passes_in_every_order(answering):
    receive = "return [0] + [comm.recv(source=r) for r in others]"
    learner = answering(COLLECT.format(prepare="", send=PICKLED, receive=receive))
    learner.compare("collect", [()], ranks=3, every_order=True)


@pytest.mark.parametrize(
    "value",
    [
        {4: [0.1 + 0.2], 1: (float("inf"),)},
        list(range(40)),
        np.array([[1, 2]], "uint8"),
        [np.zeros((0, 2)), np.array([], int), np.array([1 / 3])],
        "two  words " * 12,
    ],
)
def test_a_printed_argument_is_the_argument(value):
    with pytest.raises(pytest.fail.Exception) as caught:
        Result(f"({as_typed(value)})", 1).fail("2")
    printed = str(caught.value).removeprefix("Called:").partition("Got:")[0].strip()
    assert repr(eval(printed)) == repr(value)


def test_a_difference_too_far_in_to_see_is_spelled_out():
    said = refusal(Result("f()", [*range(20), 7]).expect_equal, list(range(21)))
    assert "Got: 7 at [20] Expected: 20 at [20]" in said


def test_the_child_does_not_import_pytest():
    assert python("-c", "import sys, pilab.checks; assert 'pytest' not in sys.modules").ok
