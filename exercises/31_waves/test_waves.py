from pilab.checks import same, seeded


def test_one_at_a_time_shares_only_the_parallel_part(learner):
    seconds = learner.call("total_seconds", 3, 2, 12, 4, 1)
    seconds.rule_out(10.5, "15.0", "The serial part was divided among the cores too.")
    seconds.rule_out(42.0, "15.0", "Each task was given one core, though it could have all four.")
    seconds.rule_out(5.0, "15.0", "That is the time of one wave, and there are three.")
    seconds.expect_equal(15.0)


def test_a_last_wave_that_is_not_full_takes_as_long_as_the_others(learner):
    seconds = learner.call("total_seconds", 5, 2, 12, 4, 2)
    seconds.rule_out(16.0, "24.0", "That is two waves, so the fifth task never ran.")
    seconds.rule_out(20.0, "24.0", "That is two and a half waves. Half a wave takes just as long.")
    seconds.rule_out(21.0, "24.0", "The last task was given four cores. It too gets only two.")
    seconds.expect_equal(24.0)


def test_a_task_gets_a_whole_number_of_cores(learner):
    seconds = learner.call("total_seconds", 3, 2, 12, 4, 3)
    seconds.rule_out(11.0, "14.0", "Each task was given a core and a third.")
    seconds.rule_out(8.0, "14.0", "Each task was given two cores, which makes six of the four.")
    seconds.expect_equal(14.0)


def test_a_wave_must_fit_in_memory(learner):
    for free_mb, right, mistake, cause in [
        (599, 1, 4, "Four tasks need 1200 MB."),
        (600, 2, 1, "Two tasks need exactly 600 MB, and a wave may use all that is free."),
        (299, 0, 1, "Not even one task fits."),
    ]:
        best = learner.call("best_at_once", 12, 2, 12, 4, 300, free_mb)
        best.rule_out(mistake, str(right), cause)
        best.expect_equal(right)


def test_the_most_that_fit_is_not_always_the_quickest(learner):
    best = learner.call("best_at_once", 12, 2, 12, 4, 280, 900)
    best.rule_out(3, "2", "Three fit, but they leave a core idle: that takes 56 s, against 48 s.")
    best.expect_equal(2)


def test_of_equally_quick_plans_the_smaller_wins(learner):
    best = learner.call("best_at_once", 8, 0, 16, 4, 100, 8000)
    best.rule_out(4, "1", "1, 2 and 4 at once all take 32 s, and 1 needs the least memory.")
    best.expect_equal(1)


def some_plan(random, size):
    cores = random.randint(1, 2 * size + 1)
    serial, parallel = random.choices([0, 0.001, 2.5, 7, 100], k=2)
    return random.randint(1, 3 * size + 1), serial, parallel, cores, random.randint(1, cores)


def some_node(random, size):
    """840 divides by any number of cores up to 8, so equal times are equal as floats too."""
    scale = random.choice([1, 1, 2**-10])
    serial, parallel = random.choice([0, 1, 105, 840, 2000]), random.choice([0, 840, 840, 2520])
    tasks, cores = random.randint(1, 3 * size + 1), random.randint(1, 8)
    free_mb = max(0, 100 * random.randint(0, 12) - random.randint(0, 1))
    return tasks, serial * scale, parallel * scale, cores, 100, free_mb


def judge_plan(best, right, tasks, serial, parallel, cores, task_mb, free_mb):
    def facts(at_once):
        seconds = -(-tasks // at_once) * (serial + parallel / (cores // at_once))
        return f"{at_once}, which takes {seconds:.7g} s and {at_once * task_mb} MB"

    for at_once in set(range(1, cores + 1)) - {right}:
        expected = facts(right) if right else "0, since no task fits"
        best.expect(not same(best.value, at_once), expected, got=facts(at_once))
    best.expect_equal(right)


def test_many_other_nodes_and_tasks(learner):
    learner.compare("total_seconds", seeded(some_plan))
    learner.compare("best_at_once", seeded(some_node, count=300), judge=judge_plan)


def test_the_tasks_may_take_weeks(learner):
    best = learner.call("best_at_once", 3000, 600, 3600, 4, 280, 3900)
    cause = "If the best time so far starts at a large number, a real time can be larger."
    best.rule_out(0, "4", f"{cause} Start at math.inf.")
    best.expect_equal(4)
