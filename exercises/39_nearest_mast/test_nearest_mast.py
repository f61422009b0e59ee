import itertools

import numpy as np

from pilab.checks import as_call, lines_run, lookup, plain, seeded, whole_numbers

LARGE_NUMBER = " If a large number means out of reach, a real distance can be as large."


def arrays(*lists):
    return tuple(np.array(numbers) for numbers in lists)


def test_the_nearest_mast_that_reaches_serves(learner):
    masts = learner.call("serving_masts", *arrays([0, 9, 21], [0, 0, 0], [2, 10], [0, 0], [1, 50]))
    cause = "Mast 0 is nearest to the first house, but does not reach it. Remove such masts first."
    masts.rule_out([0, 1, 1], "[1, 1, 1]", cause)
    masts.rule_out([-1, 1, 1], "[1, 1, 1]", cause)
    masts.expect_equal([1, 1, 1])


def test_a_house_out_of_reach_gets_minus_one(learner):
    masts = learner.call("serving_masts", *arrays([0, 90], [1, 90], [50, 0], [0, 0], [3, 3]))
    cause = "argmin gives a column even when no mast reaches. Put -1 in those rows."
    masts.rule_out([1, 0], "[1, -1]", cause)
    masts.expect_equal([1, -1])


def some_town(random, size):
    """Few positions, so that ties are common, and so are houses just at the edge of a reach."""
    scale = random.choice([1, 1, 1, 30_001])
    houses, masts = random.randint(1, size + 1), random.randint(1, size + 1)
    counts = [houses, houses, masts, masts]
    places = [[scale * random.randint(-3, 3) for _ in range(count)] for count in counts]
    return arrays(*places, [scale * random.randint(0, 5) for _ in range(masts)])


def near_ties(random, size):
    """Masts that are far from the houses, at distances that differ very little."""
    houses, masts = random.randint(1, 2), size + 2
    mast_x, mast_y = (
        whole_numbers(random, masts, -100_000, 100_000),
        whole_numbers(random, masts, -3, 3),
    )
    reach = [abs(x) + random.choice([0, 1, 1, 50]) for x in mast_x]
    return arrays([0] * houses, whole_numbers(random, houses, -3, 3), mast_x, mast_y, reach)


def exact_ties():
    """Two masts in different directions, equally near, of which a square root may favour one."""
    by_square = {}
    for x, y in itertools.combinations(range(120), 2):
        by_square.setdefault(x * x + y * y, []).append((x, y))
    for first, second, *_ in (tied for tied in by_square.values() if len(tied) > 1):
        if np.hypot(*first) != np.hypot(*second):
            for masts in ([first, second], [second, first]):
                yield arrays([0], [0], *zip(*masts, strict=True), [200, 200])


def broken_rule(house, mast, right, away, reach):
    """Why `mast` must not serve this house, from how far away each mast is in x and in y."""
    squares = (away**2).sum(axis=1)
    if mast == -1:
        if squares[right] == 200_000**2:
            return f"House {house} is given no mast, but mast {right} reaches it.{LARGE_NUMBER}"
        edge = ", at the exact edge of its reach" if squares[right] == reach[right] ** 2 else ""
        return f"House {house} is given no mast, but mast {right} reaches it{edge}."
    if mast not in range(len(reach)):
        return ""
    given = f"House {house} is given mast {mast}"
    if squares[int(mast)] > reach[int(mast)] ** 2:
        cause = f"{given}, which does not reach it."
        if right != -1 and squares[right] > 10_000:
            cause += LARGE_NUMBER
        return cause
    if squares[int(mast)] == squares[right]:
        cause = f"{given}, but mast {right} is as near, and comes first."
        if len({np.hypot(*away[each]) for each in (int(mast), right)}) > 1:
            cause += " np.hypot rounds these two distances differently. Compare their squares."
        return cause
    return f"{given}, but mast {right} reaches it too, and is nearer."


def has_the_same_masts(masts, right, house_x, house_y, mast_x, mast_y, reach):
    given, cause = plain(masts.value), ""
    if isinstance(given, list) and len(given) == len(right):
        for house, (mast, best) in enumerate(zip(given, plain(right), strict=True)):
            if mast != best:
                away = np.column_stack([house_x[house] - mast_x, house_y[house] - mast_y])
                cause = broken_rule(house, mast, best, away, reach)
                break
    masts.expect_equal(right, cause)


def test_many_other_towns(learner):
    many_masts = arrays([299, 0], [0, 0], range(300), [0] * 300, [5] * 300)
    towns = [*seeded(some_town, count=300, largest=5), *seeded(near_ties, 60, 3), many_masts]
    at_the_limit = arrays([0, -200_000], [0, -200_000], [200_000], [0], [200_000])
    only_the_farthest = arrays([0], [0], [2, 200_000], [0, 0], [1, 200_000])
    towns += [at_the_limit, only_the_farthest, *itertools.islice(exact_ties(), 8)]
    learner.compare("serving_masts", towns, judge=has_the_same_masts)


def arrays_afterwards(module, *given):
    lookup(module, "serving_masts")(*given)
    return given


def test_the_arrays_are_left_as_they_were(learner):
    given = arrays([5, 7], [1, 2], [3, 4], [6, 8], [9, 2])
    called = f"{as_call('serving_masts', *given)}, then a look at the five arrays"
    after = learner.probe(called, arrays_afterwards, *given)
    after.expect_equal(given, "An operator such as -= or **= changes the caller's array in place.")


def lines_for_a_town(module, houses, masts):
    generator = np.random.default_rng(39)
    town = *generator.integers(0, 999, (2, houses)), *generator.integers(0, 999, (3, masts))
    return lines_run(lambda: lookup(module, "serving_masts")(*town)).total()


def test_no_line_runs_for_every_pair(learner):
    lines = learner.probe("serving_masts on 300 houses and 200 masts", lines_for_a_town, 300, 200)
    lines.expect(
        lines.value < 300 * 200 / 2,
        "far fewer lines than the 60,000 pairs",
        "Python still visits each pair. A comprehension and np.vectorize are Python loops too.",
        f"{lines.value:,} lines of Python run",
    )
