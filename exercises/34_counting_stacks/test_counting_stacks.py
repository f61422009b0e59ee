STACKS = {
    "main;play;aim": 50,
    "main;play": 10,
    "main;warm;aim": 15,
    "main;warm;play": 5,
    "main": 20,
}


def test_own_samples_are_those_at_the_tip_of_the_stack(learner):
    own = learner.call("own_samples", STACKS, "play")
    own.rule_out(65, "15", "That includes samples in which play was waiting for aim.")
    own.rule_out(2, "15", "That is a number of stacks. Each was seen many times.")
    own.expect_equal(15, "Add up every stack in which play is the innermost call.")


def test_total_samples_include_what_the_function_calls(learner):
    total = learner.call("total_samples", STACKS, "play")
    total.rule_out(50, "65", "The function's own samples are part of its total.")
    total.expect_equal(65, "Add up every stack that has play anywhere in it.")
    learner.call("total_samples", STACKS, "main").expect_equal(100, "main is in every stack.")


def test_a_name_is_not_confused_with_a_longer_one(learner):
    stacks = {"main;play": 3, "main;replay": 40, "main;play_all": 500}
    for function in ("own_samples", "total_samples"):
        count = learner.call(function, stacks, "play")
        count.expect_equal(3, "replay and play_all are other functions. Compare whole names.")
        learner.call(function, stacks, "rest").expect_equal(0, "It was never seen.")


def test_a_function_that_calls_itself_counts_once_a_sample(learner):
    stacks = {"main;split;split;split": 30, "main;split;split;join": 10, "main": 5}
    total = learner.call("total_samples", stacks, "split")
    total.expect_equal(40, "There are only 45 samples. Count each once, however deep the calls.")
    own = learner.call("own_samples", stacks, "split")
    own.expect_equal(30, "Only the last name in a stack was running.")


def test_the_best_speed_up_removes_the_whole_call(learner):
    gain = learner.call("best_speed_up", STACKS, "play")
    expected = f"{100 / 35:.3f}"
    gain.rule_out(100 / 85, expected, "If play takes no time, nor do the calls that it makes.")
    gain.rule_out(35 / 100, expected, "A speed-up is the old time over the new.")
    gain.rule_out(100 / 65, expected, "Divide by the samples that are left, not those removed.")
    gain.expect_equal(100 / 35, "Compare all the samples with those that would be left.", 1e-3)
    gain = learner.call("best_speed_up", {"main;a": 30, "main;b": 10}, "a")
    gain.expect_equal(4.0, "The samples do not always add up to 100.", 1e-3)
