"""Advice must suit the call that it is about."""

import pytest

from pilab.inside.verify.events import BrokenRule, CodeSite, Operation, Payload
from pilab.verify.agreement import check_same_data
from pilab.verify.mailboxes import Started
from pilab.verify.rules import finding_for
from pilab.verify.waiting import Waiter, way_out


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("Gatherv", "comm.allgather(part.size)"),
        ("Iallgatherv", "comm.allgather(part.size)"),
        ("Scatterv_init", "counts[comm.rank]"),
        ("Alltoallv", "comm.alltoall(send_counts)"),
        ("Gather", "use Gatherv,"),
        ("Iallgather", "use Iallgatherv,"),
        ("Scatter_init", "use Scatterv_init,"),
        ("Bcast", "bcast that first"),
    ],
)
def test_amounts_that_differ_get_advice_for_their_own_call(call, words):
    gives, takes = Payload(("float64",), 16, 8), Payload(("float64",), 8, 8)
    operation = Operation(0, "collective", CodeSite("a.py", 1, call), gives=gives, takes=takes)
    part = Started(0, operation, 1, 0, 0)
    fix = check_same_data(part, part).fix
    assert words in fix
    assert ("use " in fix) == words.startswith("use ")


@pytest.mark.parametrize(("call", "cancels"), [("irecv", True), ("Irecv", True), ("Isend", False)])
def test_a_receive_that_is_left_over_may_need_cancelling(call, cancels):
    finding = finding_for(BrokenRule("never_finished", [CodeSite("a.py", 1, call)]), 0)
    assert ("Cancel" in finding.fix) == cancels


@pytest.mark.parametrize(
    ("calls", "words"),
    [
        (("Send", "Send"), "Use Sendrecv,"),
        (("Recv", "Recv"), "Use Sendrecv,"),
        (("recv", "recv"), "Use sendrecv,"),
        (("Send", "Recv"), "with Isend,"),
    ],
)
def test_the_way_out_of_a_cycle_suits_arrays_or_objects(calls, words):
    roles = ["send" if call == "Send" else "receive" for call in calls]
    assert words in way_out([Waiter(rank, calls[rank], roles[rank]) for rank in (0, 1)])


def test_a_derived_datatype_is_not_to_be_left_out():
    broken = BrokenRule("wrong_type", [CodeSite("a.py", 1, "Send")], ["float64", "float32"])
    assert "build it from the one for float64" in finding_for(broken, 0).fix
