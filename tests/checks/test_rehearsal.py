"""Finding each rank's share of the work, whatever comes after it."""

from types import SimpleNamespace

from pilab.checks import rehearsed_calls


def shares(action):
    module = SimpleNamespace(work=lambda count: len(range(count)))
    return rehearsed_calls(module, "work", 2, lambda comm: action(module, comm))


def test_a_mistake_in_collecting_hides_no_share():
    def action(module, comm):
        comm.reduce(module.work(count=comm.rank + 1))
        module.work(5)
        comm.recv()

    assert shares(action) == [[(1,), (5,)], [(2,), (5,)]]


def test_what_rank_0_scatters_reaches_the_others():
    def action(module, comm):
        module.work(comm.scatter([3, 4] if comm.rank == 0 else None))

    assert shares(action) == [[(3,)], [(4,)]]


def test_a_share_that_cannot_be_done_does_not_count():
    assert shares(lambda module, comm: [module.work(1), module.work(4 / 2)]) == [[], []]


def test_chosen_ranks_of_a_large_job_take_a_turn():
    module = SimpleNamespace(work=lambda *_: None)
    calls = rehearsed_calls(module, "work", 900, lambda comm: module.work(comm.rank), [0, 500])
    assert calls == [[(0,)], [(500,)]]
