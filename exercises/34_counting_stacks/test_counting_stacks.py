from pilab.checks import seeded, whole_numbers

STACKS = {
    "main;play;aim": 50,
    "main;play": 10,
    "main;warm;aim": 15,
    "main;warm;play": 5,
    "main": 20,
}
NAMES = ["play", "replay", "play_all", "Play", "Game.play", "<module>"]


def test_own_samples_are_those_at_the_end_of_the_stack(learner):
    own = learner.call("own_samples", STACKS, "play")
    own.rule_out(65, "15", "That includes samples in which play was waiting for aim.")
    own.rule_out(2, "15", "That is a number of stacks. Each was seen many times.")
    for one_stack in (10, 5):
        own.rule_out(one_stack, "15", "That is the count of one stack, but two end in play.")
    own.expect_equal(15)


def test_total_samples_include_what_the_function_calls(learner):
    total = learner.call("total_samples", STACKS, "play")
    total.rule_out(50, "65", "The function's own samples are part of its total.")
    total.rule_out(15, "65", "The samples in aim, when play had called it, are left out.")
    total.expect_equal(65)
    learner.call("total_samples", STACKS, "main").expect_equal(100)


def test_a_name_is_not_confused_with_a_longer_one(learner):
    stacks = {"main;play": 3, "main;replay": 40, "main;play_all": 500}
    for function in ("own_samples", "total_samples"):
        count = learner.call(function, stacks, "play")
        count.rule_out(43, "3", "replay is another function. Compare whole names.")
        count.rule_out(503, "3", "play_all is another function. Compare whole names.")
        count.rule_out(543, "3", "replay and play_all are other functions. Compare whole names.")
        count.expect_equal(3)


def test_a_function_that_calls_itself_counts_once_per_sample(learner):
    stacks = {"main;split;split;split": 30, "main;split;split;join": 10, "main": 5}
    total = learner.call("total_samples", stacks, "split")
    total.rule_out(110, "40", "A sample is counted once for each time that split is in its stack.")
    total.expect_equal(40)
    learner.call("own_samples", stacks, "split").expect_equal(30)


def test_the_best_speed_up_removes_the_whole_call(learner):
    gain = learner.call("best_speed_up", STACKS, "play")
    for mistake, cause in [
        (100 / 85, "If play takes no time, nor do the calls that it makes."),
        (35 / 100, "A speed-up is the old time divided by the new."),
        (100 / 65, "Divide by the samples that are left, not by those that are removed."),
        *((round(100 / 35, places), "The result is rounded.") for places in range(5)),
    ]:
        gain.rule_out(mistake, str(100 / 35), cause)
    gain.expect_equal(100 / 35)


def some_stacks(random, size):
    stacks = [random.choices(NAMES, k=random.randint(1, 4)) for _ in range(size)]
    counts = dict(zip(map(";".join, stacks), whole_numbers(random, size, 1, 100_000), strict=True))
    return counts, random.choice(NAMES)


def test_many_other_profiles(learner):
    cases = seeded(some_stacks, largest=5)
    learner.compare("own_samples", cases)
    learner.compare("total_samples", cases)
    learner.compare("best_speed_up", [(stacks | {"rest": 3}, name) for stacks, name in cases])
