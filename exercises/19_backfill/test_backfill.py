from pilab.checks import as_call, lookup, same, seeded

RUNNING = [(4, 10), (6, 3)]


def test_jobs_free_their_cores_in_the_order_that_they_end(learner):
    running = [(7, 20), (1, 5), (6, 3), (3, 8), (4, 12), (1, 30)]
    start = learner.call("earliest_start", 2, running, 8)
    for mistake, cause in [
        (20, "That is when the first job in the list ends. Others end sooner."),
        (12, "That visits the smallest jobs first. Pairs sort by their first item, the cores."),
        (8, "That waits for 8 cores from the running jobs alone. The 2 free ones count too."),
        (5, "That waits for more than 8 cores. Exactly enough is enough."),
    ]:
        start.rule_out(mistake, "3", cause)
    start.expect_equal(3)
    start = learner.call("earliest_start", 2, RUNNING, 12)
    start.rule_out(13, "10", "The jobs run at the same time, so their minutes do not add up.")
    start.expect_equal(10)


def test_a_job_that_fits_now_starts_now(learner):
    start = learner.call("earliest_start", 2, RUNNING, 2)
    start.rule_out(3, "0", "That waits for a job to end, though enough cores are free now.")
    start.expect_equal(0)


def expect_verdict(learner, first_cores, cores, minutes, right, reason):
    jumps = learner.call("may_jump", 2, RUNNING, first_cores, cores, minutes)
    jumps.expect(same(jumps.value, right), f"{right}, since {reason}")


def test_a_short_job_may_jump_and_a_longer_one_may_not(learner):
    expect_verdict(learner, 8, 2, 3, True, "it ends in the same minute that the first job starts")
    expect_verdict(learner, 8, 2, 4, False, "at minute 3 it still holds cores that the first needs")


def test_a_job_must_fit_into_the_cores_that_are_free_now(learner):
    expect_verdict(learner, 8, 3, 1, False, "it wants 3 cores now, and only 2 are free")


def test_a_long_job_may_use_cores_that_the_first_will_not_need(learner):
    expect_verdict(learner, 7, 1, 60, True, "at minute 3 the first job has enough without its core")


def some_cluster(random, size):
    minutes = random.choice([[1, 2, 3], [2, 9, 10, 100, 2000]])
    running = [(random.randint(1, 4), random.choice(minutes)) for _ in range(size)]
    free = random.randint(0 if running else 1, 4)
    return free, running, free + sum(cores for cores, _ in running)


def some_wait(random, size):
    free, running, total = some_cluster(random, size)
    return free, running, random.randint(1, total)


def some_queue(random, size):
    free, running, total = some_cluster(random, size + 1)
    minutes = max(1, random.choice(running)[1] + random.randint(-1, 1))
    return free, running, random.randint(free + 1, total), random.randint(1, free + 1), minutes


def test_many_other_queues(learner):
    learner.compare("earliest_start", seeded(some_wait, count=150, largest=4))
    learner.compare("may_jump", seeded(some_queue, count=300, largest=3))


def list_after(module, name, free, running, *others):
    lookup(module, name)(free, running, *others)
    return running


def test_the_list_is_left_as_it_was(learner):
    for case in [("earliest_start", 2, RUNNING, 8), ("may_jump", 2, RUNNING, 8, 2, 4)]:
        running = learner.probe(f"{as_call(*case)}, then a look at the list", list_after, *case)
        running.expect_equal(RUNNING, "The list belongs to the caller. Change only a copy.")
