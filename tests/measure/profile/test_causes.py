"""Who was waited for, and why a job was stuck, from records whose truth is given."""

import pytest

from pilab.base.text import ranks_named
from pilab.inside.profile.records import LastSeen, RecordedCall, Traffic
from pilab.inside.profile.timeline import Timeline
from tests.support.profiles import line, made_up_rank, made_up_summary


def playing(number, *steps):
    """Each step is a line and its seconds, and for a wait, the ranks that its call names."""
    now, waits, work, traffic = 100.0, Timeline(), Timeline(), {}
    for at, seconds, *peers in steps:
        (waits if peers else work).add(now, seconds, line(at), "recv" if peers else "")
        if peers:
            envelope = RecordedCall(line(at), "recv", "receive", peers[0])
            traffic[envelope] = traffic.get(envelope, 0) + seconds
        now += seconds
    calls = [Traffic(envelope, 1, 0, seconds) for envelope, seconds in traffic.items()]
    return made_up_rank(number, now - 100, waits=waits.spans(), work=work.spans(), traffic=calls)


def verdict(*scripts):
    return made_up_summary([playing(n, *steps) for n, steps in enumerate(scripts)]).verdict()


def test_a_rank_that_is_busy_with_something_else_is_not_blamed():
    cause = verdict([(5, 1, (1,)), (6, 1)], [(2, 1), (6, 1)], [(3, 2)])[2]
    assert cause.startswith("Rank 0 waited for rank 1 on node1, which was working on line 2 ")


def test_a_wait_is_followed_through_a_rank_that_was_waiting_too():
    cause = verdict([(5, 2, (1,))], [(6, 1.9, (2,)), (2, 0.1)], [(3, 1.9)])[2]
    assert cause.startswith("Rank 0 waited for rank 2 on node2, which was working on line 3 ")


def test_ranks_that_take_turns_are_not_called_even():
    first, _, cause = verdict([(2, 1), (5, 1.05, ())], [(5, 1, ()), (2, 1.05)])
    assert first.startswith("Uneven by turns") and "rank 1 on node1" in cause


def test_very_many_brief_waits_are_laid_to_the_uneven_line_not_the_longest():
    rounds = 5000
    cause = verdict([(2, 5e-4), (5, 2e-4, ())] * rounds, [(2, 5e-4), (3, 2e-4)] * rounds)[2]
    assert "working on line 3 " in cause


def test_slow_messages_blame_nobody():
    even, _, cause = verdict([(2, 1), (5, 3, (1,))], [(2, 1), (5, 3, (0,))])
    assert "about as long" in even and "the messages themselves" in cause


def test_ranks_that_were_all_waited_for_are_all_named():
    assert verdict([(5, 1, ())], *[[(2, 1)]] * 4)[3] == "It waited about as long for ranks 2 to 4."


def test_a_rank_that_outlasts_the_others_is_named_with_its_line():
    cause = verdict([(2, 1)], [(2, 1), (3, 0.5)])[1]
    assert cause.startswith("The job waited for rank 1 on node1, which worked longer on line 3 ")


def call(name, role, *peers, tag=None, on="COMM_WORLD"):
    return RecordedCall(line(4), name, role, peers, tag, on)


def explanation(*states, sent=None):
    """A state is the call that the rank is in, "working" or "ended". Rank 1 has `sent` before."""
    ranks = []
    for number, state in enumerate(states):
        inside = state if isinstance(state, RecordedCall) else None
        made = filter(None, [inside, number == 1 and sent])
        fields = {
            "ending": "finished" if state == "ended" else "stopped",
            "last_seen": LastSeen(line(4), inside, (), 5.0 if inside else 0),
            "traffic": [Traffic(envelope, 1, 0, 0) for envelope in made],
        }
        ranks.append(made_up_rank(number, **fields))
    return made_up_summary(ranks, "timeout").verdict()[-1]


BARRIER = call("Barrier", "collective")


@pytest.mark.parametrize(
    ("states", "said"),
    [
        ([call("Send", "send", 1), call("Send", "send", 0)], "Each sends before it receives"),
        ([call("recv", "receive", (n + 1) % 6) for n in range(6)], "so on round the ring"),
        ([BARRIER, call("bcast", "collective", tag=0)], "Barrier, but rank 1 is in bcast"),
        ([call("bcast", "collective", tag=n) for n in (1, 0)], "rank 1 is in bcast with root 0"),
        ([BARRIER, BARRIER, "ended"], "rank 2 reached the end without calling it"),
        ([call("recv", "receive"), "ended", "ended"], "ranks 1 and 2 reached the end without send"),
        ([BARRIER, call("recv", "receive", 0)], "rank 0 waits in Barrier for rank 1, and rank 1"),
        ([call("recv", "receive", 1), call("recv", "receive", 0), "working"], "Deadlock"),
        ([call("recv", "receive"), "ended", "working"], "No mismatch was found: rank 2"),
        ([BARRIER, "working"], "No mismatch was found: rank 1"),
        (["working", "ended"], "No rank was stuck in MPI"),
        ([BARRIER, BARRIER], "cannot tell"),
    ],
)
def test_a_stopped_job_is_explained_only_as_far_as_the_records_show(states, said):
    assert said in explanation(*states)


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (call("send", "send", 0, tag=1), "waits for tag 2, but rank 1 sent it a message"),
        (call("send", "send", 0, tag=2, on="copy"), "waits on one communicator"),
        (call("send", "send", 2, tag=1), "rank 1 reached the end without sending"),
    ],
)
def test_a_message_under_the_wrong_address_is_pointed_out(sent, said):
    assert said in explanation(call("recv", "receive", 1, tag=2), "ended", "ended", sent=sent)


def test_ranks_are_named_in_runs():
    assert ranks_named([9, 0, 2, 3, 4]) == "ranks 0, 2 to 4 and 9" and ranks_named([3]) == "rank 3"
