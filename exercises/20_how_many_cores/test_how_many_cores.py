from statistics import median

from pilab.checks import same, seeded


def test_strong_efficiency_is_the_speed_up_for_each_rank(learner):
    got = learner.call("efficiency", {1: [60], 4: [20]}, 4, False)
    got.rule_out(3.0, "0.75", "That is the speed-up. How much of it does each rank bring?")
    got.rule_out(75.0, "0.75", "Return a fraction, not a percentage.")
    got.rule_out(1 / 12, "0.75", "The times are swapped: speed-up is old divided by new.")
    got.expect_equal(0.75)
    got = learner.call("efficiency", {4: [20], 1: [60]}, 4, False)
    got.rule_out(0.25, "0.75", "That compares with the first entry, not with the one for 1 rank.")
    got.expect_equal(0.75)


def test_one_disturbed_run_does_not_move_the_result(learner):
    got = learner.call("efficiency", {1: [180, 54, 60], 2: [32, 40, 48]}, 2, False)
    got.rule_out(1.225, "0.75", "That comes from the mean, which one slow run changes a lot.")
    got.rule_out(0.84375, "0.75", "That comes from the quickest runs, not from the medians.")
    got.rule_out(0.675, "0.75", "That takes the middle of each list, but they are not sorted.")
    got.rule_out(2.8125, "0.75", "That comes from the first runs, not from the medians.")
    got.expect_equal(0.75)


def test_in_a_weak_study_the_ideal_time_stays_the_same(learner):
    got = learner.call("efficiency", {1: [20], 4: [25]}, 4, True)
    got.rule_out(0.2, "0.8", "Four ranks did four times the work. What time would be ideal?")
    got.rule_out(3.2, "0.8", "That is the throughput. How much of it does each rank bring?")
    got.rule_out(1.25, "0.8", "The times are swapped: a longer run is less efficient.")
    got.expect_equal(0.8)


def test_the_count_chosen_is_efficient_enough(learner):
    times = {1: [60], 2: [32], 4: [20], 8: [15]}
    got = learner.call("ranks_to_ask_for", times, 0.7)
    got.rule_out(8, "4", "Eight ranks are quickest, but only 50% efficient.")
    got.rule_out(1, "4", "One rank is efficient enough, but it is the slowest count that is.")
    got.rule_out(20, "4", "That is the time. Return the number of ranks.")
    got.expect_equal(4)
    got = learner.call("ranks_to_ask_for", times, 0.75)
    got.rule_out(2, "4", "Four ranks are exactly 75% efficient, and equal is enough.")
    got.expect_equal(4)
    learner.call("ranks_to_ask_for", times, 1.0).expect_equal(1)


def test_a_poor_count_does_not_hide_a_good_one_after_it(learner):
    got = learner.call("ranks_to_ask_for", {1: [60], 2: [31], 3: [30], 4: [16], 5: [15.9]}, 0.8)
    got.rule_out(2, "4", "The search stops at the first poor count. Later ones may be better.")
    got.expect_equal(4)


def test_more_ranks_are_chosen_only_if_they_are_quicker(learner):
    for times, cause in [
        ({1: [60], 2: [32], 4: [20], 8: [24]}, "Eight ranks are efficient enough, but slower."),
        ({1: [60], 2: [32], 4: [20], 8: [20]}, "Four and eight tie, so the smaller wins."),
        ({8: [20], 1: [60], 4: [20], 2: [32]}, "The tie went to the first in the dictionary."),
    ]:
        got = learner.call("ranks_to_ask_for", times, 0.25)
        got.rule_out(8, "4", cause)
        got.expect_equal(4)


def some_times(random, size):
    """Few values, so that counts tie, and efficiencies fall on a limit or just beside it."""
    counts = random.sample([2, 3, 4, 8, 10, 16], size)
    counts.insert(random.randint(0, size), 1)
    seconds = [15, 30, 40, 60, 80, 80.25, 120, 120.25, 160, 240]
    return {
        ranks: random.choices([240, 240, 300] if ranks == 1 else seconds, k=random.randint(1, 4))
        for ranks in counts
    }


def some_efficiency(random, size):
    times = some_times(random, size)
    return times, random.choice(list(times)), random.choice([False, True])


def some_request(random, size):
    # These limits are exact as floats, so no way of writing the division can tip a verdict.
    return some_times(random, size), random.choice([0.125, 0.25, 0.5, 0.75, 1.0])


def judge_ranks(got, right, times, least):
    def facts(ranks):
        seconds = median(times[ranks])
        efficiency = median(times[1]) / seconds / ranks
        return f"{ranks}, with a median of {seconds:g} s and an efficiency of {efficiency:.4g}"

    for ranks in times.keys() - {right}:
        got.expect(not same(got.value, ranks), facts(right), got=facts(ranks))
    got.expect_equal(right)


def test_many_other_studies(learner):
    learner.compare("efficiency", seeded(some_efficiency, count=100, largest=3))
    learner.compare(
        "ranks_to_ask_for", seeded(some_request, count=400, largest=4), judge=judge_ranks
    )
