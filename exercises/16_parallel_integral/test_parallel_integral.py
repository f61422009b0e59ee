import numbers
from types import SimpleNamespace

import numpy as np

from pilab.checks import brief, counted, lookup, rehearsed_calls, same, seeded


def watched(module, comm, a, b, strips):
    """The area that this rank returns, and the places at which it calculated f."""
    places = []

    def cube(x):
        places.extend(np.ravel(x).tolist())
        return x**3

    return lookup(module, "parallel_area")(comm, cube, a, b, strips), places


def compare(learner, ranks, cases, judge):
    learner.compare(
        watched,
        cases,
        ranks=ranks,
        judge=judge,
        called=lambda a, b, strips: f"parallel_area(comm, lambda x: x**3, {a}, {b}, {strips})",
        seconds=2,
    )


def the_serial_area(result, reference, a, b, strips):
    right, middles = reference[0][0], [x for _, mine in reference for x in mine]
    areas = [area for area, _ in result.value]
    places = np.array([x for _, mine in result.value for x in mine])
    expected, got = f"{right:.7g} on every rank", brief(areas)
    if areas[0] is not None and any(area is None for area in areas):
        result.fail(expected, "reduce and gather give their result to the root alone.", got)
    result.expect(all(isinstance(area, numbers.Real) for area in areas), expected, got=got)
    if same(areas, [right] * len(areas)):
        return
    if len(places) < strips:
        cause = f"Only {len(places)} of the {strips} strips were done."
    elif not all(np.isclose(middles, x).any() for x in places):
        cause = "f is called at other places than in serial_area. Keep the same strips."
    elif same(sum(areas), right):
        cause = "Each rank returns only its own part of the area."
    elif not all(np.isclose(places, x).any() for x in middles) or len(places) > strips:
        cause = "Some strips are done more than once. Each belongs to one rank."
    elif b < a and same(areas, [-right] * len(areas)):
        cause = "Only the sign is wrong. When b is less than a, the width of a strip is negative."
    else:
        cause = "The right strips were done, so the mistake is in adding them up."
    result.fail(expected, cause, got)


def right_and_fair(result, reference, a, b, strips):
    the_serial_area(result, reference, a, b, strips)
    done = [len(places) for _, places in result.value]
    expected = f"{counted(strips, 'strip')} in all, and no rank with 2 more than another"
    got = f"{done} strips, in rank order"
    cause = "Ranks repeat each other's work, so more of them would be no faster."
    result.expect(sum(done) <= strips, expected, cause, got)
    result.expect(sum(done) == strips, expected, got=got)
    cause = "Every rank waits for the one with most to do. Spread the strips evenly."
    result.expect(max(done) - min(done) <= 1, expected, cause, got)


def some_strips(random, size):
    a = random.choice([-3, -0.7, 0, 0.1, 2])
    return a, a + random.choice([0.5, 1, 7]), size + 1


def test_every_rank_returns_the_serial_area(learner):
    compare(learner, 3, [(1.0, 3.0, 12)], the_serial_area)


def test_the_strips_need_not_divide_evenly(learner):
    compare(learner, 3, [(1.0, 3.0, 11)], the_serial_area)


def test_each_rank_does_a_fair_share_of_the_strips(learner):
    compare(learner, 3, [(1.0, 3.0, 11)], right_and_fair)


def test_there_may_be_more_ranks_than_strips(learner):
    compare(learner, 3, [(1.0, 3.0, 2)], right_and_fair)


def test_other_areas_are_right_on_any_number_of_ranks(learner):
    for ranks in (1, 2, 3):
        compare(learner, ranks, seeded(some_strips, count=14, largest=13), right_and_fair)


def test_b_may_be_less_than_a(learner):
    compare(learner, 3, [(3.0, 1.0, 4)], right_and_fair)


def test_b_may_equal_a(learner):
    compare(learner, 3, [(2.0, 2.0, 4)], the_serial_area)


def strips_done(module, strips, size):
    curve = SimpleNamespace(f=lambda x: x**3)
    calls = rehearsed_calls(
        curve, "f", size, lambda comm: module.parallel_area(comm, curve.f, 1.0, 3.0, strips)
    )
    return sum(np.size(x) for mine in calls for (x,) in mine)


def test_no_strip_is_lost_on_many_ranks(learner):
    called = "parallel_area(comm, lambda x: x**3, 1.0, 3.0, {})".format
    learner.expect_none_lost(called, strips_done, "strip")
