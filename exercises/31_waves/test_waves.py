def test_one_at_a_time_shares_only_the_parallel_part(learner):
    seconds = learner.call("total_seconds", 3, 2, 12, 4, 1)
    seconds.rule_out(10.5, "15.0", "The serial part was divided among the cores too.")
    seconds.expect_equal(15.0, "There are three waves, and each task has all four cores.")


def test_a_last_wave_that_is_not_full_takes_as_long_as_the_others(learner):
    seconds = learner.call("total_seconds", 5, 2, 12, 4, 2)
    seconds.rule_out(16.0, "24.0", "The fifth task never ran.")
    seconds.rule_out(20.0, "24.0", "There is no such thing as half a wave.")
    seconds.expect_equal(24.0, "Each task has two cores, in the last wave as in the others.")


def test_a_task_gets_a_whole_number_of_cores(learner):
    seconds = learner.call("total_seconds", 3, 2, 12, 4, 3)
    seconds.rule_out(11.0, "14.0", "Each task was given a core and a third.")
    seconds.expect_equal(14.0, "Three tasks on four cores leave one core idle.")


def test_with_memory_to_spare_every_core_gets_a_task(learner):
    best = learner.call("best_at_once", 12, 2, 12, 4, 100, 8000)
    best.expect_equal(4, "Serial parts overlap best with a task on each core, and no more.")


def test_a_wave_must_fit_in_memory(learner):
    for free_mb, expected in [(599, 1), (600, 2), (299, 0)]:
        best = learner.call("best_at_once", 12, 2, 12, 4, 300, free_mb)
        best.expect_equal(expected, "A wave may use all of free_mb. If no task fits, return 0.")


def test_the_most_that_fit_is_not_always_the_quickest(learner):
    for arguments, expected in [
        ((12, 2, 12, 4, 280, 900), 2),
        ((5, 1, 12, 4, 100, 8000), 1),
        ((9, 5, 12, 6, 100, 8000), 3),
        ((8, 9, 4, 8, 100, 500), 4),
    ]:
        best = learner.call("best_at_once", *arguments)
        best.expect_equal(expected, "Some choices leave cores idle. Compare the times of them all.")


def test_a_tie_goes_to_the_plan_that_needs_less_memory(learner):
    best = learner.call("best_at_once", 8, 0, 16, 4, 100, 8000)
    best.expect_equal(1, "With no serial part, 1, 2 and 4 at once are equally quick.")
