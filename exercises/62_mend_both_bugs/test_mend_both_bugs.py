import copy
from itertools import combinations
from numbers import Integral

from pilab.checks import (
    INEXACT_SHARE,
    brief,
    first_shared_stream,
    inexact_shares,
    lookup,
    lost_decimals,
    rehearsed_calls,
    same,
)

SEEDS = [0, 1, 2, 3, 6, 2017, 2018]
SEEDS_ON_TWO_RANKS = [4, 5]
SHARED = [(3, 11), (3, 10), (3, 12), (3, 1), (3, 2), (3, 1001), (2, 7), (2, 8), (1, 5)]


def estimate_with(stand_in, module, comm, samples, seed):
    """What estimate_pi returns, with a stand-in for count_hits."""
    count_hits, module.count_hits = module.count_hits, stand_in
    try:
        return lookup(module, "estimate_pi")(comm, samples, seed)
    finally:
        module.count_hits = count_hits


def watched(module, comm, samples, seed):
    """What estimate_pi returns on this rank; its darts, its hits and its random numbers."""
    count_hits, thrown, hits, numbers = lookup(module, "count_hits"), [], [], set()

    def noting(generator, samples):
        before = copy.deepcopy(generator)
        hits.append(count_hits(generator, samples))
        thrown.append(samples)
        numbers.update(before.random(samples).tolist())  # one of these makes two float32
        return hits[-1]

    return estimate_with(noting, module, comm, samples, seed), sum(thrown), sum(hits), numbers


def whole_number_seed(module, comm, seed):
    """The seed of this rank's generator, if that is one number and nothing more."""
    count_hits, found = lookup(module, "count_hits"), []

    def noting(generator, samples):
        source = getattr(getattr(generator, "bit_generator", None), "seed_seq", None)
        if isinstance(getattr(source, "entropy", None), Integral) and not source.spawn_key:
            found.append(int(source.entropy))
        return count_hits(generator, samples)

    estimate_with(noting, module, comm, 300, seed)
    return found[:1]


def likely_to_clash(learner, seed):
    """Seeds that may give one rank the stream that another has with this seed."""
    called = f"estimate_pi(comm, 300, {seed})"
    result = learner.probe_on_ranks(3, called, whole_number_seed, seed, seconds=1)
    used = [number for found in result.value for number in found]
    seeds = {*used, *(seed + abs(one - other) for one, other in combinations(used, 2))}
    return sorted(each for each in seeds - {*SEEDS, *SEEDS_ON_TWO_RANKS} if each < 2**32)


def run(learner, samples, seed=7, ranks=3):
    called = f"estimate_pi(comm, {samples}, {seed})"
    result = learner.probe_on_ranks(ranks, called, watched, samples, seed, seconds=1)
    return result, *map(list, zip(*result.value, strict=True))


def test_the_function_runs_without_an_error(learner):
    """An error may come from either step, so it is not shown under the first."""
    run(learner, 12)


def test_step_1_the_shares_add_up_and_are_even(learner):
    for ranks, samples in SHARED:
        result, _, thrown, _, _ = run(learner, samples, ranks=ranks)
        got = f"shares of {thrown}, which make {sum(thrown)}"
        cause = "The remainder is lost." if thrown == [samples // ranks] * ranks else ""
        if sum(thrown) == samples + 1:
            cause = "One rank too many takes an extra dart. Ranks count from 0."
        result.expect(sum(thrown) == samples, f"shares that make {samples}", cause, got)
        cause = "Give the remaining darts to different ranks, one each."
        result.expect(max(thrown) - min(thrown) <= 1, "shares within one of each other", cause, got)


def darts_thrown(module, samples, size):
    estimate_pi = lookup(module, "estimate_pi")
    calls = rehearsed_calls(module, "count_hits", size, lambda comm: estimate_pi(comm, samples, 7))
    return sum(darts for mine in calls for _, darts in mine)


def test_step_1_no_dart_is_lost_on_many_ranks(learner):
    learner.expect_none_lost("estimate_pi(comm, {}, 7)".format, darts_thrown, "dart")


def test_step_2_each_rank_throws_darts_of_its_own(learner):
    for seed in SEEDS:
        result, *_, numbers = run(learner, 300, seed)
        for one, other in combinations(range(3), 2):
            cause = "Step 1 is done. But these ranks draw from the same stream."
            got = f"the same random numbers on ranks {one} and {other}"
            result.expect(numbers[one].isdisjoint(numbers[other]), "no dart twice", cause, got)


def test_step_2_the_same_seed_repeats_the_run(learner):
    *_, before = run(learner, 300)
    result, *_, after = run(learner, 300)
    cause = "The stream depends on something besides the seed and the rank, or has no seed."
    got = "other darts when it was called again"
    result.expect(before == after, "the same darts both times", cause, got)


def test_step_2_different_seeds_share_no_darts(learner):
    earlier = {}
    runs = [(3, seed) for seed in [*SEEDS, *likely_to_clash(learner, SEEDS[-1])]]
    for ranks, seed in runs + [(2, seed) for seed in SEEDS_ON_TWO_RANKS]:
        result, *_, numbers = run(learner, 300, seed, ranks)
        for rank, mine in enumerate(numbers):
            for (old_seed, old_rank), theirs in earlier.items():
                cause = "The seed and the rank are merged into one number. Keep them apart."
                if rank == old_rank and ranks == 3:
                    cause = "The stream does not depend on the seed that was given."
                got = f"on rank {rank}, the darts that rank {old_rank} threw with seed {old_seed}"
                got += " on 3 ranks" if ranks != 3 else ""
                result.expect(mine.isdisjoint(theirs), "darts that no other run has", cause, got)
            earlier[seed, rank] = mine


def clash_among_many_ranks(module):
    estimate_pi = lookup(module, "estimate_pi")

    def generator_of(rank, seed, size):
        *_, calls = rehearsed_calls(
            module,
            "count_hits",
            size,
            lambda comm: estimate_pi(comm, size, seed),
            sorted({0, rank}),
        )
        return calls[0][0] if calls else None

    return first_shared_stream(generator_of)


def test_step_2_seeds_stay_apart_on_many_ranks(learner):
    called = "estimate_pi for other seeds, as each rank of a larger job in turn"
    result = learner.rehearse(called, clash_among_many_ranks)
    if clash := result.value:
        users = " and ".join(f"rank {rank} with seed {seed}" for rank, seed, _ in clash)
        cause = "The seed and the rank are merged into one number. Keep them apart."
        result.fail("darts that no other run has", cause, f"the same darts on {users}")


def test_rank_0_still_returns_the_estimate_from_all_the_hits(learner):
    for ranks, samples in [(3, 2), (3, 11), (3, 1000), (2, 7), (1, 5)]:
        result, returned, thrown, hits, _ = run(learner, samples, ranks=ranks)
        right = 4 * sum(hits) / samples
        expected = f"{right:g} on rank 0, since the ranks' hits were {hits}"
        mean = sum(4 * own / max(darts, 1) for own, darts in zip(hits, thrown, strict=True)) / ranks
        cause = (
            "That is the mean of the ranks' estimates, but their shares differ. Add up the hits."
        )
        cause = cause if same(returned[0], mean) else ""
        if not same(returned[0], right) and (rounded := lost_decimals(returned[0], right)):
            result.fail(f"{right} on rank 0", rounded, f"{returned[0]} on rank 0")
        result.expect(same(returned[0], right), expected, cause, f"{brief(returned[0])} on rank 0")
