import random

RUNNING = [(4, 10), (6, 3)]


def free_at(minute, free, running):
    return free + sum(cores for cores, left in running if left <= minute)


def by_the_clock(free, running, first_cores, cores, minutes):
    start = next(now for now in range(100) if free_at(now, free, running) >= first_cores)
    held = cores if minutes > start else 0
    return start, cores <= free and free_at(start, free, running) - held >= first_cores


def try_queues(module, queues):
    answers = []
    for free, running, first_cores, cores, minutes in queues:
        copy = list(running)
        start = module.earliest_start(free, copy, first_cores)
        jumps = module.may_jump(free, copy, first_cores, cores, minutes)
        answers.append((start, bool(jumps), copy == running))
    return answers


def test_jobs_free_their_cores_in_the_order_that_they_end(learner):
    start = learner.call("earliest_start", 2, RUNNING, 8)
    start.rule_out(10, "3", "Which job ends first? Pairs sort by their first item, the cores.")
    start.expect_equal(3, "Add each ending job's cores to those free, until there are enough.")
    start = learner.call("earliest_start", 2, RUNNING, 12)
    start.rule_out(13, "10", "The jobs run side by side, so their minutes do not add up.")
    start.expect_equal(10, "The cores of both jobs are needed, and the free ones too.")


def test_a_job_that_fits_now_starts_now(learner):
    start = learner.call("earliest_start", 2, RUNNING, 2)
    start.expect_equal(0, "Look at the free cores before you wait for any job to end.")


def test_a_short_job_may_jump_and_a_longer_one_may_not(learner):
    learner.call("may_jump", 2, RUNNING, 8, 2, 3).expect_equal(
        True, "It ends in the very minute that the first job starts, which delays nothing."
    )
    learner.call("may_jump", 2, RUNNING, 8, 2, 4).expect_equal(
        False, "At minute 3 it would still hold two of the eight cores that the first job needs."
    )


def test_a_job_must_fit_into_the_cores_that_are_free_now(learner):
    learner.call("may_jump", 2, RUNNING, 8, 3, 1).expect_equal(
        False, "However short it is, it cannot start now on cores that are in use."
    )


def test_a_long_job_may_use_cores_that_the_first_will_not_need(learner):
    learner.call("may_jump", 2, RUNNING, 7, 1, 60).expect_equal(
        True, "How many cores are free at minute 3, and how many does the first job take?"
    )


def test_many_other_queues(learner):
    pick = random.Random(19).randint
    queues = []
    for _ in range(300):
        free, running = pick(0, 4), [(pick(1, 4), pick(1, 5)) for _ in range(pick(1, 4))]
        first_cores = pick(free + 1, free_at(5, free, running))
        queues.append((free, running, first_cores, pick(1, 4), pick(1, 6)))
    answers = learner.probe("both functions on 300 queues", try_queues, queues)
    for queue, (start, jumps, unchanged) in zip(queues, answers.value, strict=True):
        cause = "Sort or extend a copy: the list belongs to the caller."
        answers.expect(unchanged, "`running` as it was", cause, "`running` changed")
        right_start, right_jumps = by_the_clock(*queue)
        got = f"earliest_start{queue[:3]} gave {start!r}"
        cause = "Draw this queue. Exactly enough cores is enough."
        answers.expect(start == right_start, str(right_start), cause, got)
        cause = "Draw this queue. Count all the cores free at the minute when the first job starts."
        answers.expect(
            jumps == right_jumps, str(right_jumps), cause, f"may_jump{queue} gave {jumps}"
        )
