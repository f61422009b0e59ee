from pilab.checks import seeded, whole_numbers


def test_the_line_through_two_trips(learner):
    result = learner.call("link_of", [(1000, 3.0), (5000, 7.0)])
    expected = "(1.0, 2000.0)"
    result.rule_out([2.0, 1000.0], expected, "Those are for a round trip, which is two messages.")
    result.rule_out([1.5, 2000.0], expected, "Part of the small message's time is for its bytes.")
    result.rule_out([1.0, 0.0005], expected, "Bandwidth is bytes per second, not seconds per byte.")
    result.rule_out([2000.0, 1.0], expected, "The latency comes first.")
    result.expect_equal((1.0, 2000.0))


def test_one_disturbed_trip_changes_nothing(learner):
    trips = [(0, 2.0), (0, 4.0), (0, 12.0), (600, 8.0), (600, 10.0), (600, 30.0)]
    result = learner.call("link_of", trips)
    result.rule_out([3.0, 120.0], "(2.0, 200.0)", "That is from the means. Take the medians.")
    result.rule_out(
        [1.0, 200.0], "(2.0, 200.0)", "That is from the quickest trips, not the medians."
    )
    result.expect_equal((2.0, 200.0))
    result = learner.call("link_of", [(0, 2.0), (0, 6.0), (600, 10.0)])
    cause = "The median of an even number of times lies halfway between the middle two."
    for one_of_the_two in ([1.0, 150.0], [3.0, 300.0]):
        result.rule_out(one_of_the_two, "(2.0, 200.0)", cause)
    result.expect_equal((2.0, 200.0))
    result = learner.call("link_of", [(0, 2.0), (0, 2.0), (0, 6.0), (600, 10.0)])
    cause = "Two trips took the same time, and both count. A set keeps only one of them."
    result.rule_out([2.0, 200.0], "(1.0, 150.0)", cause)
    result.expect_equal((1.0, 150.0))


def test_the_line_may_start_below_zero(learner):
    result = learner.call("link_of", [(1000, 2.0), (2000, 6.0)])
    cause = "Measured times can give a latency below 0. Return it as the line gives it."
    for changed in (0.0, 1.0):
        result.rule_out([changed, 500.0], "(-1.0, 500.0)", cause)
    result.expect_equal((-1.0, 500.0))


def some_trips(random, size):
    sizes = random.sample([0, 8, 64, 900, 1000, 80_000, 10**7], 2 + size % 3)
    unit = random.choice([1e-3, 7e-8])
    trips = [
        (each, float(f"{unit * (100 + each + random.randint(0, 6)):.10g}"))
        for each in sizes
        for _ in range(random.randint(1, 1 + size // 2))
    ]
    if random.random() < 0.3:  # The slowest trip need not be of the largest size, nor the reverse.
        trips += [trips[0], trips[0], (trips[0][0], random.choice([unit, unit * 10**8]))]
    random.shuffle(trips)
    return (trips,)


def test_many_other_trips(learner):
    learner.compare("link_of", seeded(some_trips), tolerance=1e-6)


def test_every_message_pays_the_latency(learner):
    result = learner.call("cost", [100, 150, 250], 2.0, 50.0)
    result.rule_out(12.0, "16.0", "The latency is paid once for each message, not once in all.")
    result.expect_equal(16.0)
    result = learner.call("cost", [100, 100, 100], 2.0, 50.0)
    result.rule_out(4.0, "12.0", "That is for one message. Messages of the same size all count.")
    result.expect_equal(12.0)


def some_messages(random, size):
    sizes = whole_numbers(random, size, 0, 10**10)
    return sizes, random.choice([0.0, 1e-6, 0.5]), random.choice([3.0, 1.25e7])


def test_many_other_messages(learner):
    learner.compare("cost", seeded(some_messages))
