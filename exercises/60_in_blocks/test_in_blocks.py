import numpy as np

from pilab.checks import (
    INEXACT_RUN,
    INEXACT_SHARE,
    LONG_RUN,
    counted,
    lookup,
    peak_bytes,
    same,
    seeded,
    usual_hits,
)

ON_THE_EDGE = 965, 20_000  # With this seed, x * x + y * y is exactly 1 for one of these darts.


def hits_of(module, seed, samples):
    return lookup(module, "count_hits")(np.random.default_rng(seed), samples)


def bytes_a_dart(module, samples):
    hits_of(module, 1, 1)  # NumPy loads its generators at the first use
    return peak_bytes(lambda: hits_of(module, 1, samples)) / samples


def watched(module, samples, block):
    """What hits_in_blocks returns, and each block's size, hits, and whether its darts were new."""
    generator, count_hits, blocks = np.random.default_rng(1), lookup(module, "count_hits"), []

    def noting(generator, samples, given=generator):
        hits = count_hits(generator, samples)
        blocks.append((samples, hits, generator is given))
        return hits

    module.count_hits = noting
    try:
        return lookup(module, "hits_in_blocks")(generator, samples, block), blocks
    finally:
        module.count_hits = count_hits


def on_many_sizes(learner, judge):
    def sizes(random, size):
        return random.randint(1, 1 + 3 * size), random.randint(1, 1 + size)

    def called(samples, block):
        return f"hits_in_blocks(np.random.default_rng(1), {samples}, {block})"

    judge(learner.probe(called(250, 100), watched, 250, 100), None, 250, 100)
    learner.compare(
        watched, [*seeded(sizes, 60), (100_001, 40_000), (0, 100)], called=called, judge=judge
    )


def test_count_hits_still_counts_the_same_darts(learner):
    def judge(result, right, seed, samples):
        # One draw of (x, y) pairs is right too, though it pairs the numbers differently.
        x, y = np.random.default_rng(seed).random((samples, 2), dtype=np.float32).T
        if not np.array_equal(result.value, np.count_nonzero(x * x + y * y <= 1)):
            is_edge_lost = (seed, samples) == ON_THE_EDGE and same(result.value, right - 1)
            cause = "One dart is exactly on the edge, and it is a hit. "
            cause += "Add the two squares first, and then compare their sum with <=."
            result.expect_equal(right, cause if is_edge_lost else "")

    learner.compare(
        hits_of,
        [*seeded(lambda random, size: (random.randrange(100), 1 + size**3), 40), ON_THE_EDGE],
        called=lambda seed, samples: f"count_hits(np.random.default_rng({seed}), {samples})",
        judge=judge,
    )
    called = "count_hits(np.random.default_rng({}), {})".format(*INEXACT_RUN)
    learner.probe(called, hits_of, *INEXACT_RUN).expect_equal(15, INEXACT_SHARE)


def test_step_1_count_hits_makes_no_third_array_of_floats(learner):
    peak = learner.probe("count_hits(np.random.default_rng(1), 200_000)", bytes_a_dart, 200_000)
    expected = "about 9 bytes per dart: 4 for x, 4 for y and 1 for the mask"
    cause = "`x * x` and `x + y` each make a new array. `x *= x` and `x += y` do not."
    peak.expect(peak.value < 11, expected, cause, f"a peak of {peak.value:.0f} bytes per dart")


def test_step_2_every_dart_is_thrown_in_a_block(learner):
    def judge(result, _, samples, block):
        asked = [size for size, _, _ in result.value[1]]
        sizes = [size for size in asked if size]  # An empty block does no harm.
        full, rest = divmod(samples, block)
        right = [block] * full + ([rest] if rest else [])
        cause = ""
        if not samples:
            cause = "With no samples, no dart may be thrown."
        elif sizes == [samples]:
            cause = "Step 1 is done. For step 2, call count_hits in a loop, once for each block."
        elif rest and sizes == [block] * full:
            cause = "The short block at the end is left out."
        elif rest and sizes == [block] * (full + 1):
            cause = "The last block is thrown in full, though fewer darts are left."
        elif asked[-1:] == [0] and sizes == right[:-1]:
            cause = "When the samples divide evenly, samples % block is 0. The last block is full."
        elif sorted(sizes) == sorted(right):
            cause = "The short block must come last."
        got = f"calls of count_hits with {asked} samples" if asked else "no call of count_hits"
        result.expect(sizes == right, f"blocks of {right}", cause, got)

    on_many_sizes(learner, judge)


def test_step_2_each_block_has_new_darts(learner):
    result = learner.probe("hits_in_blocks(np.random.default_rng(1), 250, 100)", watched, 250, 100)
    cause = "Pass on the generator that you were given. It remembers its place in its stream."
    given = all(is_given for _, _, is_given in result.value[1])
    result.expect(given, "the same generator for every block", cause, "another generator")


def test_step_2_the_hits_of_all_blocks_are_added_up(learner):
    def judge(result, *_):
        total, blocks = result.value
        hits = [int(count) for _, count, _ in blocks]
        cause = ""
        if total is None:
            cause = "Nothing came back: is a `return` missing?"
        elif hits and np.array_equal(total, hits[-1]):
            cause = "Those are the hits of the last block alone."
        expected = f"{sum(hits)}, the total of {counted(len(hits), 'block')}: {hits}"
        result.expect(np.array_equal(total, sum(hits)), expected, cause, str(total))

    on_many_sizes(learner, judge)


def hits_of_a_long_run(module, block):
    count_hits, module.count_hits = (
        module.count_hits,
        lambda generator, samples: usual_hits(samples),
    )
    try:
        return lookup(module, "hits_in_blocks")(np.random.default_rng(1), LONG_RUN, block)
    finally:
        module.count_hits = count_hits


def test_step_2_the_total_of_a_long_run_is_exact(learner):
    def called(block):
        return (
            f"hits_in_blocks(generator, {LONG_RUN:_}, {block:_}), with the check's own count_hits"
        )

    learner.compare(hits_of_a_long_run, [(10**7,)], called=called)
