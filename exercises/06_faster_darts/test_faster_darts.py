from collections import Counter
from unittest.mock import patch

import numpy as np

from pilab.checks import INEXACT_SHARE, fresh_copy, inexact_shares, lookup, same, seeded, speed_up

BAR = 4
SLOW_ARITHMETIC = ("sqrt", "square", "power", "multiply")


def original(x, y):
    score = 0
    for radius in range(1, 11):
        distances = np.hypot(x, y)
        inside = distances <= radius
        score += sum(inside)
    return score


def darts(count):
    """In 64ths, so that no way of doing the arithmetic can round a dart across a circle."""
    return np.random.default_rng(count).integers(-640, 641, (2, count)) / 64


def score_many(module):
    return lookup(module, "total_score")(*darts(20_011))


def changes_the_darts(module):
    x, y = darts(100)
    lookup(module, "total_score")(x, y)
    return not np.array_equal([x, y], darts(100))


def race(module):
    x, y = darts(20_000)
    return speed_up(lambda: original(x, y), lambda: lookup(module, "total_score")(x, y), rounds=5)


def distances_for_each_dart(module):
    """How often the most repeated kind of slow arithmetic is done for each dart."""
    hypot, done = np.hypot, Counter()

    def bare(values):
        return tuple(np.asarray(each) if isinstance(each, Watched) else each for each in values)

    class Watched(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            if ufunc.__name__ in SLOW_ARITHMETIC and self.dtype.kind == "f":
                done[ufunc.__name__] += self.size
            if "out" in options:
                options["out"] = bare(options["out"])
            if "where" in options:
                options["where"] = np.asarray(options["where"])
            result = getattr(ufunc, method)(*bare(inputs), **options)
            return result.view(Watched) if isinstance(result, np.ndarray) else result

    def watched_hypot(x, y, *more, **options):
        done["hypot"] += np.size(x)
        return hypot(x, y, *more, **options)

    with patch.object(np, "hypot", watched_hypot):
        lookup(fresh_copy(module), "total_score")(*darts(1000).view(Watched))
    return max(done.values(), default=0) / 1000


def a_few_darts(random, size):
    """On, just inside and just outside the circles, at the very middle, and far away."""
    places = [(3, 4), (6, 8), (0, 0), (0, 300), *((0, radius) for radius in range(1, 12))]
    x, y = np.zeros((2, size))
    for dart, place in enumerate(random.choices(places, k=size)):
        nudge = random.choice([0, 0, 0.25, -0.25, 2**-24, -(2**-24)])
        x[dart], y[dart] = random.sample([place[0], place[1] + nudge], 2)
        x[dart] *= random.choice([1, -1])
        y[dart] *= random.choice([1, -1])
    return x, y


def test_each_dart_gets_its_points(learner):
    score = learner.call("total_score", np.array([0.5, -2.5, 6.0]), np.array([0.5, 0.0, -6.0]))
    cause = "A squared distance is compared with a radius that is not squared."
    score.rule_out(14, "20 (10 + 8 + 2)", cause)
    score.rule_out(
        30, "20 (10 + 8 + 2)", "Every dart scores for every circle, as when len() counts False too."
    )
    score.expect(score.value == 20, "20 (10 + 8 + 2)")


def test_a_dart_exactly_on_a_circle_is_inside_it(learner):
    score = learner.call("total_score", np.array([3.0, 6.0, 0.0]), np.array([4.0, 8.0, 0.0]))
    expected = "17 (6 + 1 + 10), since they are exactly 5, 10 and 0 from the middle"
    score.rule_out(15, expected, "A dart that is exactly on a circle gets no point for it.")
    middle = learner.call("total_score", np.zeros(1), np.zeros(1))
    middle.rule_out(11, "10", "A dart in the very middle gets 11 points, from only ten circles.")
    score.expect(score.value == 17, expected)


def test_many_darts_get_the_same_score_as_before(learner):
    def judge(score, right, x, y):
        as_float32 = original(np.float32(x), np.float32(y))
        cause = (
            "A dart is very near a circle, but not on it. A float32 or rounding cannot see that."
        )
        score.expect_equal(right, cause if same(score.value, as_float32) else "")

    learner.compare("total_score", seeded(a_few_darts, largest=4), judge=judge)
    learner.probe("total_score on 20,011 darts", score_many).expect_equal(original(*darts(20_011)))
    for hits, count in inexact_shares(25):
        x = np.array([9.5] * hits + [11.0] * (count - hits))
        learner.call("total_score", x, np.zeros(count)).expect_equal(hits, INEXACT_SHARE)


def test_the_darts_are_left_as_they_were(learner):
    changed = learner.probe("total_score(x, y), then a look at x and y", changes_the_darts)
    cause = "Arithmetic in place, such as x *= x, changes the caller's array. Use one of your own."
    changed.expect(not changed.value, "the same darts", cause, "other numbers in x or y")


def test_it_is_at_least_four_times_as_fast(learner):
    gain = learner.probe("total_score on 20,000 darts, against the original", race, seconds=6)
    cause = "One line still takes most of the time. Let kernprof show you which."
    got = f"a speed-up of {gain.value:.1f}"
    gain.expect(gain.value >= BAR, f"a speed-up of {BAR} or more", cause, got)


def test_the_second_hotspot_is_gone_too(learner):
    times = learner.probe("total_score on 1,000 darts, counting its work", distances_for_each_dart)
    cause = "A good start, and now the hotspot has moved. Profile again, and look at Hits."
    got = f"the same arithmetic done {times.value:.0f} times for each dart"
    times.expect(times.value < 8, "no distance computed again for each circle", cause, got)
