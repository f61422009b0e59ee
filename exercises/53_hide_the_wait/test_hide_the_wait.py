import numpy as np

from pilab.checks import seeded, strictly, values_of, within_the_rules

RANKS, WIDTH = 3, 4
MARK = 0.125  # a step gives only multiples of 0.25


def one_step(module, comm, heights):
    """`observed` is the share of the inner rows computed, and whether an outer own row is.

    Once all the inner rows are, their cells in one column are marked. Computing them again
    wipes the marks.
    """
    shape = (heights[comm.rank % len(heights)] + 2, WIDTH)
    old, new = np.random.default_rng(comm.rank).integers(1, 999, shape) * 1.0, np.zeros(shape)
    inner, marked, read_early = new[2:-2, 1], False, False
    finished = (old[1:-3, 1] + old[3:-1, 1] + old[2:-2, 0] + old[2:-2, 2]) / 4

    def action(strict):
        module.overlapped_step(strict, old, new)
        kept = marked & (inner == finished + MARK)
        inner[kept] -= MARK
        return new, (2 + np.flatnonzero(~kept)).tolist() if marked else [], read_early

    def computed():
        nonlocal marked, read_early
        read_early |= np.isnan(new[1:-1, 1:-1]).any()
        if not marked and np.array_equal(inner, finished):
            inner[:], marked = finished + MARK, True
        return np.count_nonzero(inner) / max(1, len(inner)), bool(new[[1, -2], 1].any())

    return strictly(module, comm, action, len(heights), computed)


def called(heights):
    return (
        f"overlapped_step(comm, old, new), with {heights} own rows by rank, old = 1.0 * "
        f"np.random.default_rng(comm.rank).integers(1, 999, (rows + 2, {WIDTH})), new all zeros "
        f"and comm.size {len(heights)}, in a job"
    )


def same_rows(result, right, heights):
    after = within_the_rules(result)
    for rank, (wanted, *_) in enumerate(values_of(right)):
        cells, _, read_early = after.value[rank]
        cause = "A halo was read before the wait for its Irecv. MPI may be writing to it."
        got = f"nan in `new` on rank {rank}, at a call to MPI"
        after.expect(not read_early, "rows that need a halo left until after the wait", cause, got)
        for row in np.flatnonzero((cells != wanted).any(axis=1)):
            cause = "" if cells[row].any() else "That row was never computed."
            if np.array_equal(cells[row, 1:-1], wanted[row, 1:-1]) or not wanted[row].any():
                cause = "The border of `new` has changed. step leaves it as it was."
            elif np.isnan(cells[row]).any():
                cause = "A halo was read before the wait for its Irecv."
            got = f"{cells[row].tolist()} in new[{row}] of rank {rank}"
            after.fail(str(wanted[row].tolist()), cause, got)


def compare(learner, cases, judge=same_rows, every_order=False):
    options = {"every_order": every_order, "seconds": 15 if every_order else 1}  # turns take time
    learner.compare(one_step, cases, ranks=RANKS, called=called, judge=judge, **options)


def test_the_step_is_right_and_keeps_the_buffer_rules(learner):
    compare(learner, [([4, 4],)])


def test_messages_may_arrive_in_any_order(learner):
    compare(learner, [([4, 4, 4],)], every_order=True)


def some_heights(random, size):
    return ([random.choice([1, 1, 2, 3, 5]) for _ in range(1 + size % RANKS)],)


def test_strips_of_any_height(learner):
    compare(learner, seeded(some_heights, 12))


def overlapped(result, right, heights):
    same_rows(result, right, heights)
    for rank, conduct in enumerate(result.value):
        for call in conduct.calls:
            name, (inner, outer) = call.name.lower(), call.observed
            when = f"on rank {rank}, with {inner:.0%} of the inner rows computed"
            if name.startswith("i"):
                expected = "every message started before the inner rows are computed"
                cause = "A message that starts after the work cannot travel during the work."
                result.expect(inner == 0, expected, cause, f"{call.name} {when}")
            elif not name.startswith("test"):
                expected = "no waiting until the rows that need no halo are in `new`"
                cause = f"{call.name} waits, and there is work that could be done first."
                result.expect(inner == 1, expected, cause, f"{call.name} {when}")
            if name.startswith("wait") and 0 < rank < len(heights) - 1:  # An edge needs no message.
                expected = "the task's order: wait for all the messages, then compute those rows"
                got = f"{call.name} on rank {rank}, after its first or last own row was computed"
                result.expect(not outer, expected, got=got)
        started = any(call.name.lower().startswith("i") for call in conduct.calls)
        result.expect(started, "messages started with Irecv and Isend", got=f"none on rank {rank}")
        _, done_twice, _ = conduct.value
        expected = "only the first and the last own row computed after the wait"
        cause = "Work that hid the wait is done again. A slice of three rows computes one row."
        got = f"rows {done_twice} of `new` computed again on rank {rank}"
        result.expect(not done_twice, expected, cause, got)


def test_the_inner_rows_are_computed_while_the_halos_travel(learner):
    compare(learner, [([6, 6, 6],)], overlapped)
