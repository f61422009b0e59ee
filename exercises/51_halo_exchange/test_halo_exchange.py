import numpy as np

from pilab.checks import as_typed, plain, seeded, strictly, values_of, within_the_rules

RANKS = 4


def strips_of(heights, width):
    """Every cell differs: its hundreds are its rank, its tens its row and its units its column.

    The extra 0.1 does not survive a journey as a whole number or a float32.
    """
    return [
        100.0 * rank + 10 * np.arange(height + 2)[:, None] + np.arange(width) + 0.1
        for rank, height in enumerate(heights)
    ]


def exchange(module, comm, heights, width):
    def action(strict):
        strip = strips_of(heights, width)[comm.rank]
        module.exchange(strict, strip)
        return strip

    return strictly(module, comm, action, len(heights))


def called(heights, width):
    strips = ", ".join(map(as_typed, strips_of(heights, width)))
    return (
        f"exchange(comm, strip) with the strips {strips}, comm.size {len(heights)} "
        "and every Send waiting for its Recv, in a job"
    )


def cause_of(row, rank, index, before):
    """Every cell differs, so a wrong row shows where it came from."""
    halo, last = index in (0, len(before[rank]) - 1), len(before) - 1
    if not halo:
        return "That is one of the rank's own rows. Receive into strip[0] and strip[-1] only."
    if (rank, index) in [(0, 0), (last, len(before[last]) - 1)]:
        return "That is an edge of the plate, which has no neighbour and must not change."
    unchanged = row == before[rank][index]
    if unchanged.any() and not unchanged.all():
        return "Only a part of that halo was filled. Send the whole row, with both of its ends."
    for source, strip in enumerate(before):
        for number in np.flatnonzero((strip == row).all(axis=1)):
            if (source, number) == (rank, index):
                return "That halo was not filled."
            kind = "a halo" if number in (0, len(strip) - 1) else "an own row"
            return f"That is what rank {source} had in strip[{number}], {kind}."
    return ""


def judge(result, right, heights, width):
    after, before = within_the_rules(result), strips_of(heights, width)
    for rank, (strip, wanted) in enumerate(zip(after.value, values_of(right), strict=True)):
        for index in np.flatnonzero((strip != wanted).any(axis=1)):
            got = f"{as_typed(plain(strip[index]))} in strip[{index}] of rank {rank}"
            after.fail(
                as_typed(plain(wanted[index])), cause_of(strip[index], rank, index, before), got
            )


def compare(learner, cases, every_order=False):
    options = {"every_order": every_order, "seconds": 15 if every_order else 1}  # turns take time
    learner.compare(exchange, cases, ranks=RANKS, called=called, judge=judge, **options)


def test_two_ranks_fill_each_others_halos(learner):
    compare(learner, [([2, 2], 3)])


def test_messages_may_arrive_in_any_order(learner):
    compare(learner, [([2, 2, 2, 2], 3)], every_order=True)


def some_strips(random, size):
    return [random.randint(1, 4) for _ in range(1 + size % RANKS)], random.randint(1, 5)


def test_any_number_of_ranks_and_rows(learner):
    compare(learner, [*seeded(some_strips, 12, largest=11), ([1, 1], 5000)])


def halo_below_zeros(module, comm):
    def action(strict):
        strip = np.full((3, 3), float(comm.rank))
        module.exchange(strict, strip)
        return strip[0, 1]

    return strictly(module, comm, action, 2)


def test_a_row_of_zeros_arrives_too(learner):
    called = (
        "exchange(comm, strip) with comm.size 2, where each strip is full of its rank, in a job"
    )
    after = within_the_rules(learner.probe_on_ranks(RANKS, called, halo_below_zeros))
    cause = (
        "A neighbour's row may be all zeros. Ask whether there is a neighbour, not what it sent."
    )
    after.expect(after.value[1] == 0, "0.0", cause, f"{after.value[1]} in strip[0, 1] of rank 1")
