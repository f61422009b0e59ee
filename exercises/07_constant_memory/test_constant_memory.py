from contextlib import suppress

import numpy as np

from pilab.checks import (
    INEXACT_SHARE,
    either_side,
    inexact_shares,
    lookup,
    peak_bytes,
    plain,
    same,
    seeded,
)

LIMIT_MB = 20
MOST_SAMPLES = 10**9
KEPT = "Something is kept from every finished block, perhaps in a list."


class SeenEnough(BaseException):
    pass


def watched_survey(module, samples, before=None, after=None):
    """survey, with the darts that the file's own `throw` gives. Either watcher may end it."""
    generator = np.random.default_rng(7)

    def throw(count):
        if before:
            before(count)
        x, y = generator.random((count, 2)).T
        if after and count:
            after(np.hypot(x, y))
        return x, y

    with suppress(SeenEnough):
        return lookup(module, "survey")(throw, samples)


def block_sizes(module, samples, most_calls=None):
    counts = []

    def note(count):
        counts.append(count)
        if most_calls and (len(counts) >= most_calls or count > 2_000_000):
            raise SeenEnough

    try:
        watched_survey(module, samples, before=note)
    except ValueError:
        if counts[-1:] != [0]:
            raise
        return None
    return counts


def sizes_asked(learner, samples, most_calls=None):
    asked = learner.probe(f"survey(throw, {samples:_})", block_sizes, samples, most_calls)
    cause = "A block with no darts has no nearest one. Stop when no darts are left."
    asked.expect(asked.value is not None, "a result", cause, "a ValueError, after throw(0)")
    return asked


def awkward_totals(learner):
    """Totals on both sides of the answer's own size of block."""
    block = min(max(sizes_asked(learner, 1_000_000, 3).value), 300_000)
    return sorted({1, 7, block - 1, block, block + 1, 2 * block, 3 * block + 7, 1_000_003})


def test_numpy_is_given_many_darts_at_a_time(learner):
    asked = sizes_asked(learner, 1_000_000, 3)
    expected = "blocks of at least 1,000 darts"
    asked.expect(asked.value, expected, "The darts must come from throw.", "no call of throw")
    cause = "With so few darts per block, Python's loop takes far longer than NumPy's arithmetic."
    asked.expect(max(asked.value) >= 1000, expected, cause, f"blocks of {max(asked.value)}")


def test_every_dart_is_thrown_and_no_more(learner):
    block = max(sizes_asked(learner, 1_000_000, 3).value)
    for samples in awkward_totals(learner):
        asked = sizes_asked(learner, samples)
        thrown, short, cause = sum(asked.value), samples % block, ""
        if short and thrown == samples - short:
            cause = "The last block, which is short, is left out."
        elif short and thrown == samples - short + block:
            cause = "The last block should be short, but it is thrown in full."
        asked.expect(thrown == samples, f"{samples:,} darts thrown", cause, f"{thrown:,} thrown")


def survey_of(module, darts):
    left = list(darts)

    def throw(count):
        return tuple(np.array([left.pop(0) for _ in range(count)]).reshape(-1, 2).T)

    return lookup(module, "survey")(throw, len(darts))


def some_darts(random, size):
    spots = [(0.0, 0.0), (1.0, 0.0), (0.3, 0.4), (0.6, 0.7), (0.7, 0.72), (0.9, 0.8), (1.0, 1.0)]
    spots += [(x, 0.6) for x in either_side(lambda x: x * x + 0.36 <= 1, 0, 1, gap=1e-9)]
    return (random.choices(spots, k=size + 1),)


def judge_darts(found, right, darts):
    hits, nearest = right
    expected = f"({hits}, {nearest:.7g})"
    is_pair = isinstance(plain(found.value), list) and len(found.value) == 2
    found.expect(is_pair, expected, "Return two things: the hits, then the distance.")
    if same(found.value, [hits, nearest], 1e-6):
        return
    if nearest not in (0, 1):
        found.rule_out([nearest, hits], expected, "The two results are in the wrong order.")
        found.rule_out([hits, nearest**2], expected, "That is the distance squared.")
    if nearest > 1:
        found.rule_out([hits, 0], expected, "The best so far starts at 0, and no dart is nearer.")
        found.rule_out([hits, 1], expected, "Even the best dart can be more than 1 away.")
    if same(found.value[1], nearest, 1e-6) and any(abs(np.hypot(*d) - 1) < 1e-6 for d in darts):
        cause = "A dart is on the edge, or very near it. It hits if it is at most 1 away."
        found.fail(expected, cause)
    found.fail(expected)


def test_a_few_darts_give_the_same_results_as_before(learner):
    learner.compare(
        survey_of,
        seeded(some_darts, count=60, largest=4),
        judge=judge_darts,
        called=lambda darts: f"survey(throw, {len(darts)}), where throw gives the darts {darts}",
    )
    for hits, samples in inexact_shares(25):
        darts = [(0.5, 0.5)] * hits + [(0.9, 0.9)] * (samples - hits)
        found = learner.probe(f"survey(throw, {samples}), where {hits} darts hit", survey_of, darts)
        found.expect(
            found.value[0] == hits, f"{hits} hits", INEXACT_SHARE, f"{found.value[0]} hits"
        )


def results_and_blocks(module, samples):
    hits, nearest = [], []

    def note(distances):
        hits.append(int(np.count_nonzero(distances <= 1)))
        nearest.append(float(distances.min()))

    return watched_survey(module, samples, after=note), hits, nearest


def judge_blocks(result, right, samples):
    found, block_hits, block_nearest = result.value
    hits, nearest = right[0]
    cause = ""
    if same(found[0], block_hits[-1]) and block_hits[-1] != hits:
        cause = "These are the hits of the last block alone. Add each block's to the count."
    elif same(found[0], hits) and same(found[1], block_nearest[-1], 1e-6):
        cause = "That is the nearest dart of the last block alone. Keep the best so far."
    expected, got = f"({hits}, {nearest:.7g})", f"({found[0]}, {found[1]:.7g})"
    result.expect(same(found, [hits, nearest], 1e-6), expected, cause, got)


def test_the_results_are_those_of_one_big_array(learner):
    learner.compare(
        results_and_blocks,
        [(samples,) for samples in awkward_totals(learner)[-4:]],
        judge=judge_blocks,
        called=lambda samples: f"survey(throw, {samples:_})",
    )


def test_the_blocks_do_not_grow_with_the_samples(learner):
    asked = sizes_asked(learner, MOST_SAMPLES, 3)
    largest, cause = max(asked.value), ""
    if largest == MOST_SAMPLES:
        cause = "All of the darts are still asked for at once."
    elif largest > max(sizes_asked(learner, MOST_SAMPLES // 10, 3).value):
        cause = "Choose a constant size of block, not a constant number of blocks."
    expected = f"blocks that fit in {LIMIT_MB} MB, at 16 bytes per dart and more for temporaries"
    asked.expect(16 * largest < LIMIT_MB * 1e6, expected, cause, f"a call of throw({largest:_})")


def peak_at_the_start(module, darts):
    """The peak memory of the longest run, until it has thrown that many darts."""
    thrown = 0

    def note(count):
        nonlocal thrown
        if thrown >= darts:
            raise SeenEnough
        thrown += count

    watched_survey(module, 1)  # whatever it imports is not counted
    return peak_bytes(lambda: watched_survey(module, MOST_SAMPLES, before=note))


def test_the_peak_memory_is_small(learner):
    block = max(sizes_asked(learner, MOST_SAMPLES, 3).value)
    called = f"the first {{}} darts of survey(throw, {MOST_SAMPLES:_})"
    sizes = 3 * block, max(6 * block, 3_000_000)
    memory = learner.at_two_sizes(called, peak_at_the_start, sizes, seconds=30)
    too_large = memory.costs[0] < 100 * block
    cause = f"A block of {block:,} darts and its temporaries do not fit." if too_large else ""
    memory.expect_under(LIMIT_MB * 1e6, cause if memory.per_item < 0.1 else KEPT)
    memory.expect_under(LIMIT_MB * 1e6, KEPT, at=MOST_SAMPLES)


def hits_when_all_hit(module, samples):
    return lookup(module, "survey")(lambda count: tuple(np.zeros((2, count))), samples)[0]


def test_the_hits_of_a_long_run_are_exact(learner):
    samples = 2**24 + 1
    called = f"survey(throw, {samples:_})[0], where every dart hits"
    learner.probe(called, hits_when_all_hit, samples, seconds=10).expect_equal(samples)
