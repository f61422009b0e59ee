import math

import numpy as np

from pilab.checks import (
    INEXACT_SHARE,
    either_side,
    inexact_shares,
    lookup,
    same,
    seeded,
    whole_numbers,
)

# What each mistake gives for the five darts, and for six others that tell the mistakes apart.
OTHERS = np.array([2.0, 0.2, 0.3, 0.6, 0.7, 1.1]), np.array([2.0, 0.3, 0.1, 0.6, 0.5, 0.0])
MISTAKES = [
    ([5, 6], "Every dart counts, however far away. (len() of a mask counts False as well.)"),
    ([5, 4], "Every dart in the square counts. Test x and y together, as one distance."),
    ([2, 2], "These are the misses: the comparison is reversed."),
    ([1, 2], "This counts the darts whose x + y is at most 1. The distance needs their squares."),
    ([1, 1], "Other darts give 1 too. (So does len() of the tuple that np.where returns.)"),
    ([1, 0], "Only the first dart is looked at. Is the `return` inside the loop?"),
]


def test_only_darts_inside_the_circle_count(learner):
    x, y = np.array([0.1, 0.6, 0.7, 0.9, 0.8]), np.array([0.2, 0.6, 0.7, 0.9, 0.7])
    hits = learner.call("count_hits", x, y)
    hits.rule_out([True, True, True, False, False], "3", "That is the mask. Count its Trues.")
    if any(same(hits.value, first) for (first, _), _ in MISTAKES):
        both = [hits.value, learner.call("count_hits", *OTHERS).value]
        for mistake, cause in MISTAKES:
            hits.expect(not same(both, mistake), "3", cause)
    hits.expect_equal(3)


def test_a_dart_on_the_edge_is_a_hit(learner):
    hits = learner.call("count_hits", np.array([1.0, 0.0, 1.0]), np.array([0.0, 1.0, 1.0]))
    hits.rule_out(0, "2", "Two of these are exactly 1 away, and 'at most 1' includes 1.")
    hits.expect_equal(2)


def some_darts(random, size):
    """Many are just inside or just outside the edge, and some are in the corner."""
    darts = []
    for _ in range(size * size + 1):
        y, gap = random.randint(10, 90) / 100, random.choice([0.003, 1e-5, 1e-9])
        edge = either_side(lambda x, y=y: math.hypot(x, y) <= 1, 0, 1, gap)
        x = round(random.choice([*edge, *edge, 0.05, 1.0]), 11)
        darts.append(random.choice([(x, y), (y, x), (x, y), (0.0, 0.0)]))
    return tuple(np.array(each) for each in zip(*darts, strict=True))


def hits_in_a_long_run(module):
    return lookup(module, "count_hits")(*np.random.default_rng(1).random((2, 100_000)))


def test_the_count_is_right_for_many_darts(learner):
    def judge(hits, right, x, y):
        near = np.count_nonzero(abs(np.hypot(x, y) - 1) < 1e-4)
        is_edge = near and any(same(hits.value, right + more) for more in range(-near, near + 1))
        cause = "A dart is very near the edge, but not on it. Rounding and isclose cannot see that."
        hits.expect_equal(right, cause if is_edge else "")

    learner.compare("count_hits", seeded(some_darts, count=100), judge=judge)
    called = "count_hits on the 100,000 darts at the end of your file"
    learner.probe(called, hits_in_a_long_run).expect_equal(78_810)
    for hits, darts in inexact_shares(25):
        x = np.array([0.5] * hits + [0.9] * (darts - hits))
        learner.call("count_hits", x, x).expect_equal(hits, INEXACT_SHARE)


def some_counts(random, size):
    [samples] = whole_numbers(random, 1, 1, 10 ** (size + 2))
    return random.choice([0, samples, random.randint(0, samples)]), samples


def test_the_estimate_follows_from_the_share_of_hits(learner):
    pi = learner.call("estimate_pi", 785, 1000)
    pi.rule_out(4000 / 785, "3.14", "The fraction is inverted.")
    pi.rule_out(0.785, "3.14", "That is the area of a quarter of the circle.")
    pi.rule_out(
        3, "3.14", "The decimals are lost. `//`, int and round all drop them; `/` does not."
    )
    pi.expect_equal(3.14)
    learner.compare("estimate_pi", seeded(some_counts, count=100))
