import numpy as np

from pilab.checks import View, as_call, lines_run, lookup, plain, seeded

STATES = np.random.default_rng(30).integers(1, 2**32, 2000, dtype=np.uint32)
BESIDE_THE_MIDDLE = [2281717760, 3597450471]  # the first step makes these 2**31 and 2**31 - 1


def test_a_walker_that_never_reaches_a_wall_takes_every_step(learner):
    steps = learner.call("walk_all", STATES[:8], 100, 7)
    expected = str([7] * 8)
    steps.rule_out([6] * 8, expected, "Every walker is one step short of `limit`.")
    steps.rule_out([8] * 8, expected, "Every walker takes one step more than `limit`.")
    steps.rule_out([0] * 8, expected, "A walker that reaches no wall is never given its count.")
    cause = "A step to the left of 0 ends the walk, as if the positions had an unsigned type."
    steps.rule_out([7, 1, 3, 1, 7, 3, 1, 7], expected, cause)
    steps.expect_equal([7] * 8)


def test_the_step_that_reaches_the_wall_counts(learner):
    steps = learner.call("walk_all", STATES[:6], 1, 1)
    steps.rule_out([0] * 6, str([1] * 6), "The step that reaches the wall is not counted.")
    steps.expect_equal([1] * 6)


def test_each_walker_stops_at_its_first_wall(learner):
    steps = learner.call("walk_all", STATES[:6], 3, 20)
    right = [5, 9, 5, 5, 5, 20]
    for mistake, cause in [
        (
            [5, 9, 12, 5, 6, 20],
            "A walker that has stopped at a wall starts again later.",
        ),
        ([5, 20, 17, 20, 5, 20], "Only the right-hand wall stops a walker."),
        ([6, 10, 6, 6, 8, 20], "Each walker stops one place beyond the wall."),
    ]:
        steps.rule_out(mistake, str(right), cause)
    steps.expect_equal(right)


def some_walkers(random, size):
    states = [random.choice([0, 2**32 - 1, *BESIDE_THE_MIDDLE, *STATES[:12]]) for _ in range(size)]
    given = View(np.array(states, np.uint32), random.choice(["plain", "plain", "strided"]))
    return given, random.randint(1, 5), random.randint(1, 25)


def test_many_other_walks(learner):
    far = (np.array([0, 1], np.uint32), 300, 400)  # from a state of 0, every step is to the left
    learner.compare("walk_all", [*seeded(some_walkers, count=100, largest=4), (STATES, 10, 60)])
    cause = "The first walker never reaches a far wall. Can the positions' type hold -300?"
    steps = learner.call("walk_all", *far)
    steps.rule_out([400, 400], "[300, 400]", cause)
    steps.expect_equal([300, 400])


def test_the_states_given_are_not_changed(learner):
    def states_afterwards(module):
        states = STATES[:3].copy()
        lookup(module, "walk_all")(states, 5, 20)
        return states

    after = learner.probe(as_call("walk_all", STATES[:3], 5, 20), states_afterwards)
    after.expect(
        plain(after.value) == plain(STATES[:3]),
        "the same states after the call as before",
        "The caller's array is changed in place, as by ^=. Work on a copy.",
        got=f"states that are now {plain(after.value)}",
    )


def test_the_walkers_move_side_by_side(learner):
    def lines(module):
        walk_all = lookup(module, "walk_all")
        walk_all(STATES.copy(), 10, 60)  # a compiler, if there is one, does its work here
        return lines_run(lambda: walk_all(STATES.copy(), 10, 60)).total()

    result = learner.probe("walk_all(states, 10, 60) for 2,000 walkers", lines, seconds=20)
    result.expect(
        result.value < 40_000,
        "under 40,000, which is 20 for each walker",
        "Python still visits the walkers one by one, in a loop, a comprehension or np.vectorize.",
        got=f"{result.value:,} lines of Python run",
    )
