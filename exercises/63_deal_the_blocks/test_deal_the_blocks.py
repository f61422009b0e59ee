from types import SimpleNamespace

from pilab.checks import (
    INEXACT_SHARE,
    LONG_RUN,
    as_typed,
    brief,
    inexact_shares,
    lookup,
    lost_digits,
    rehearsed_calls,
    same,
    seeded,
    usual_hits,
)

BLOCK = 100_000
CASES = [(3, 700_000), (3, 750_001), (3, 600_000), (3, 1), (2, 300_000)]  # ranks, samples


def watched(module, comm, samples, seed):
    """What total_hits returns on this rank, the blocks that it throws, and their hits."""
    block_hits, blocks, hits = lookup(module, "block_hits"), [], []

    def noting(seed, block, samples):
        blocks.append(int(block))
        beyond_the_end = block * BLOCK > samples  # the checks can say more than NumPy's error does
        hits.append(0 if beyond_the_end else block_hits(seed, block, samples))
        return hits[-1]

    module.block_hits = noting
    try:
        return lookup(module, "total_hits")(comm, samples, seed), blocks, sum(hits)
    finally:
        module.block_hits = block_hits


def called(samples, seed):
    return f"total_hits(comm, {samples:_}, {seed})"


def blocks_alone(module, world, samples):
    total_hits = lookup(module, "total_hits")
    calls = rehearsed_calls(
        module, "block_hits", world.size, lambda comm: total_hits(comm, samples, 7)
    )
    return [[int(block) for _, block, _ in mine] for mine in calls]


def blocks_of(samples):
    return list(range(-(-samples // BLOCK)))


def shared(learner):
    """Each case's result, and its blocks by rank. A real run is needed only to explain a fault."""
    for ranks, samples in CASES:
        call = called(samples, 7)
        result = learner.probe_on_ranks(ranks, call, blocks_alone, samples, seconds=1)
        shares = result.value[0]
        if sorted(block for share in shares for block in share) != blocks_of(samples):
            result = learner.probe_on_ranks(ranks, call, watched, samples, 7, seconds=1)
            shares = [blocks for _, blocks, _ in result.value]
        yield result, shares, blocks_of(samples)


def expect_each_once(result, shares, blocks):
    thrown = sorted(block for share in shares for block in share)
    cause = "Every rank throws every block." if all(share == blocks for share in shares) else ""
    if shares == [blocks[rank : len(shares)] for rank in range(len(shares))]:
        cause = "Each share stops at block comm.size. A slice with a step has two colons."
    got = f"these blocks, rank by rank: {shares}"
    result.expect(thrown == blocks, f"each of {blocks} on one rank", cause, got)


def test_python_can_load_the_file(learner):
    learner.probe_on_ranks(3, "import deal_the_blocks", lambda module, comm: None)


def test_step_1_each_block_is_thrown_once(learner):
    for result, shares, blocks in shared(learner):
        expect_each_once(result, shares, blocks)


def test_step_1_the_shares_are_even(learner):
    for result, shares, _ in shared(learner):
        sizes = [len(share) for share in shares]
        expected = "shares within one block of each other"
        cause = "Every rank waits for the one with most to do. Spread the blocks evenly."
        result.expect(max(sizes) - min(sizes) <= 1, expected, cause, f"shares of {sizes} blocks")


def blocks_thrown(module, blocks, size):
    return sum(map(len, blocks_alone(module, SimpleNamespace(size=size), blocks * BLOCK)))


def test_step_1_no_block_is_lost_on_many_ranks(learner):
    learner.expect_none_lost(lambda blocks: called(blocks * BLOCK, 7), blocks_thrown, "block")


def test_step_2_rank_0_returns_exactly_the_serial_hits(learner):
    def judge(result, right, samples, seed):
        expect_each_once(result, [blocks for _, blocks, _ in result.value], blocks_of(samples))
        total, _, own = result.value[0]
        cause = ""
        if sum(hits for _, _, hits in result.value) != right[0][0]:
            cause = "The darts have changed. Give block_hits the run's own seed and samples."
        elif same(total, own):
            cause = "Step 1 is done. But these are rank 0's hits alone."
        got = f"{brief(total)} on rank 0"
        result.expect(same(total, right[0][0]), f"{right[0][0]} on rank 0", cause, got)

    def runs(random, size):
        return max(1, size * BLOCK + random.choice([-1, 0, 1, 500])), random.randrange(100)

    for ranks, cases in [(3, seeded(runs, 10, 4)), (2, [(250_000, 1)]), (1, [(150_000, 1)])]:
        learner.compare(watched, cases, ranks=ranks, called=called, judge=judge, seconds=1)


def hits_of_a_long_run(module, comm):
    def quick_hits(seed, block, samples):
        return usual_hits(min(BLOCK, samples - int(block) * BLOCK))

    block_hits, module.block_hits = module.block_hits, quick_hits
    try:
        return lookup(module, "total_hits")(comm, LONG_RUN, 7)
    finally:
        module.block_hits = block_hits


def test_step_2_the_total_of_a_long_run_is_exact(learner):
    """On one rank, an answer that sends a message for each block has no other to wait for."""
    call = f"{called(LONG_RUN, 7)}, with the check's own block_hits,"
    result = learner.probe_on_ranks(1, call, hits_of_a_long_run, seconds=10)
    total, right = result.value[0], usual_hits(LONG_RUN)
    result.expect(same(total, right), str(right), lost_digits(total, right), as_typed(total))
