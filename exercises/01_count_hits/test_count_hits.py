import numpy as np


def test_only_darts_inside_the_circle_count(learner):
    x, y = np.array([0.1, 0.6, 0.7, 0.9, 0.8]), np.array([0.2, 0.6, 0.7, 0.9, 0.7])
    hits = learner.call("count_hits", x, y)
    hits.rule_out(5, "3", "Every dart was counted. len() counts False as well as True.")
    hits.rule_out(2, "3", "These are the misses: the comparison is the wrong way round.")
    hits.rule_out(1, "3", "Is it x + y that you compare? Or len() of what np.where returns?")
    hits.expect_equal(3, "The first three darts are within 1 of (0, 0). Return how many are.")


def test_a_dart_on_the_edge_is_a_hit(learner):
    hits = learner.call("count_hits", np.array([1.0, 0.0, 1.0]), np.array([0.0, 1.0, 1.0]))
    hits.expect_equal(2, "Two of these are exactly 1 away, and 'at most 1' includes 1.")


def test_the_count_is_right_for_many_darts(learner):
    x, y = np.random.default_rng(7).random((2, 2000))
    hits = learner.call("count_hits", x, y)
    hits.expect_equal(np.sum(np.hypot(x, y) <= 1), "Check the distance: both x and y are squared.")


def test_the_estimate_follows_from_the_share_of_hits(learner):
    for hits, samples in [(785, 1000), (3, 4), (0, 10)]:
        pi = learner.call("estimate_pi", hits, samples)
        right = 4 * hits / samples
        if hits:
            pi.rule_out(4 * samples / hits, str(right), "The fraction is upside down.")
            pi.rule_out(hits / samples, str(right), "That is the area of a quarter of the circle.")
        pi.expect_equal(right, "The share of hits is about pi / 4. Beware that // rounds down.")
