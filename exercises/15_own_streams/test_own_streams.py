import itertools
from contextlib import suppress

import numpy as np

from pilab.checks import first_shared_stream, lookup, same, seeded

SEEDS = [2017, 2018, 2019, 2020, 4034, 0, 1, 2, 3, *(2017 + 2**power for power in (8, 16, 31))]
SEEDS += [2017 + 10**power for power in range(1, 10)]
ONE_RESULT = "Arithmetic on the seed and the rank gives two pairs one result. Keep them apart."


def repeats(module, comm, lists):
    return lookup(module, "count_repeats")(comm, lists[comm.rank])


def on_these(lists):
    return f"count_repeats(comm, numbers), where the ranks hold {lists},"


def expect_on_rank_0(result, right, cause=""):
    found = result.value[0]
    if found is None:
        cause = "Rank 0 returns nothing: the TODO is not done yet, or a `return` is missing."
    result.expect(same(found, right), f"{right} on rank 0", cause, f"{found!r} on rank 0")


def test_the_detector_counts_repeats_across_ranks(learner):
    lists = [[1, 1, 2], [1, 2, 3, 3, 3, 3], [1, 2, 3, 4, 5, 6, 7]]
    result = learner.probe_on_ranks(3, on_these(lists), repeats, lists, seconds=2)
    causes = {
        "1": "Those are the repeats in rank 0's own list. Join all of the ranks' numbers.",
        "4": "Each list is looked at alone. Join all of the ranks' numbers into one list.",
        "5": "Repeats within one rank's list count too.",
        "3": "That is how many values come more than once. Count every extra copy.",
        "7": "That is how many different numbers there are. Subtract it from the total.",
    }
    expect_on_rank_0(result, 9, causes.get(str(result.value[0]), ""))


def some_lists(random, size):
    values = [0.0, 0.25, 0.5, 0.500000000001, 0.75]
    return ([random.choices(values, k=random.randint(0, size)) for _ in range(3)],)


def test_the_detector_is_right_for_many_other_lists(learner):
    for ranks, count in [(3, 20), (2, 5), (1, 5)]:
        learner.compare(
            repeats,
            [(lists[:ranks],) for (lists,) in seeded(some_lists, count, largest=4)],
            ranks=ranks,
            judge=lambda result, right, _: expect_on_rank_0(result, right[0]),
            called=on_these,
            seconds=2,
        )


def draw(module, comm, seeds, size=3):
    """This rank's first numbers in each run, or what it has in place of a generator."""
    part, runs = comm.Split(comm.rank < size), []
    for seed in seeds:
        generator = lookup(module, "my_generator")(part, seed)
        is_generator = hasattr(generator, "bit_generator") or hasattr(generator, "random_sample")
        runs.append(generator.random(200).tolist() if is_generator else type(generator).__name__)
    return runs


def drawn(learner, seeds, size=3):
    called = f"my_generator(comm, {seeds[0] if len(set(seeds)) == 1 else 'seed'}).random(200)"
    result = learner.probe_on_ranks(3, called, draw, seeds, size)
    for run in itertools.chain(*result.value):
        expected = "on every rank, a generator such as np.random.default_rng(...) gives"
        result.expect(isinstance(run, list), expected, got=f"a {run}")
    return result


def places_of_others(module, comm):
    """Where each other rank's first number comes in this rank's stream, if it does."""
    numbers = lookup(module, "my_generator")(comm, 2017).random(1_100_000)
    firsts = enumerate(comm.allgather(numbers[0]))
    return [
        (rank, int(place))
        for rank, first in firsts
        for place in np.flatnonzero(numbers == first)
        if rank != comm.rank
    ]


def test_no_two_ranks_share_a_number(learner):
    drawn(learner, [2017])
    result = learner.probe_on_ranks(3, "my_generator(comm, 2017).random(...)", places_of_others)
    for rank, places in enumerate(result.value):
        for other, place in places:
            cause = "They have the same stream, so the extra ranks add nothing. Use the rank too."
            got = f"the same numbers on ranks {rank} and {other}"
            if place:
                cause = "They start at different places in one stream, so their numbers overlap."
                got += f", once rank {rank} has drawn {place:,}"
            result.fail("no number in common", cause, got)


def test_the_same_seed_repeats_the_run(learner):
    for seed in (2017, 0):
        result = drawn(learner, [seed, seed])
        cause = "Something besides the seed and the rank decides the stream."
        for rank, (first, again) in enumerate(result.value):
            got = f"other numbers on rank {rank} the second time"
            result.expect(first == again, "the same numbers", cause, got)


def fail_on_a_shared_stream(result, rank_a, seed_a, size_a, rank_b, seed_b, size_b):
    got = (
        f"the same numbers on rank {rank_a} of {size_a} with seed {seed_a} "
        f"as on rank {rank_b} of {size_b} with seed {seed_b}"
    )
    cause = ONE_RESULT
    if (rank_a, size_a) == (rank_b, size_b):
        cause = "These two seeds give this rank one stream. The seed, or part of it, is not used."
    result.fail("a stream for each pair of seed and rank", cause, got)


def test_runs_with_different_seeds_share_no_number(learner):
    owners = {}
    for size in (3, 2):
        result = drawn(learner, SEEDS, size)
        for rank, runs in enumerate(result.value[:size]):
            for seed, numbers in zip(SEEDS, runs, strict=True):
                for number in numbers:
                    owner = owners.setdefault(number, (rank, seed, size))
                    if owner[1] != seed or (owner[2] == size and owner[0] != rank):
                        fail_on_a_shared_stream(result, *owner, rank, seed, size)


class NeedsRealRanks(BaseException):
    pass


class RankOfALargeJob:
    def __init__(self, rank, size):
        self.rank, self.size = rank, size
        self.Get_rank, self.Get_size = lambda: rank, lambda: size

    def __getattr__(self, name):
        raise NeedsRealRanks


def first_to_share(module, comm):
    with suppress(NeedsRealRanks):
        return first_shared_stream(
            lambda rank, seed, size: module.my_generator(RankOfALargeJob(rank, size), seed)
        )
    return None


def test_more_ranks_and_other_seeds_share_nothing_either(learner):
    called = "my_generator(comm, seed), for other seeds and as ranks of a larger job,"
    result = learner.probe_on_ranks(3, called, first_to_share)
    if clash := result.value[0]:
        fail_on_a_shared_stream(result, *clash[0], *clash[1])
