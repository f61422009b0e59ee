def test_strong_efficiency_is_the_speed_up_for_each_rank(learner):
    got = learner.call("efficiency", {1: [60], 4: [20]}, 4, False)
    got.rule_out(3.0, "0.75", "That is the speed-up. How much of it does each rank bring?")
    got.rule_out(75.0, "0.75", "Return a fraction, not a percentage.")
    got.rule_out(1 / 12, "0.75", "The times are the wrong way up: speed-up is old over new.")
    got.expect_equal(0.75, "Four ranks would ideally take 15 s, and they took 20 s.")


def test_one_disturbed_run_does_not_move_the_result(learner):
    got = learner.call("efficiency", {1: [180, 54, 60], 2: [32, 40, 48]}, 2, False)
    got.rule_out(1.225, "0.75", "That comes from the mean, which one slow run drags far away.")
    got.expect_equal(0.75, "Take the median of each count's runs. They are not sorted.")


def test_in_a_weak_study_the_ideal_time_stays_the_same(learner):
    got = learner.call("efficiency", {1: [20], 4: [25]}, 4, True)
    got.rule_out(0.2, "0.8", "Four ranks did four times the work. What time would be ideal?")
    got.expect_equal(0.8, "The work grew with the ranks, and the time went from 20 s to 25 s.")


def test_the_count_chosen_is_efficient_enough(learner):
    for least, expected in [(0.7, 4), (0.75, 4), (0.9, 2), (1.0, 1)]:
        got = learner.call("ranks_to_ask_for", {1: [60], 2: [32], 4: [20], 8: [15]}, least)
        got.rule_out(8, str(expected), "Eight ranks are quickest, but only 50% efficient.")
        got.expect_equal(expected, "The efficiencies are 1, 0.94, 0.75 and 0.5; equal is enough.")


def test_a_dip_does_not_hide_a_good_count_beyond_it(learner):
    got = learner.call("ranks_to_ask_for", {1: [60], 2: [31], 3: [30], 4: [16], 5: [15.9]}, 0.8)
    got.rule_out(2, "4", "The search stops at the first poor count. Later ones may be better.")
    got.expect_equal(4, "Look at every count's efficiency.")


def test_more_ranks_are_chosen_only_if_they_are_quicker(learner):
    for on_eight in [24, 20]:
        got = learner.call("ranks_to_ask_for", {8: [on_eight], 1: [60], 4: [20], 2: [32]}, 0.25)
        got.rule_out(8, "4", "Eight ranks cost twice as much as four here, and are no quicker.")
        got.expect_equal(4, "Choose by time. The dictionary is in no particular order.")
