import random

ROUTINE, URGENT = False, True


def test_no_more_jobs_run_than_there_are_slots(learner):
    starts = learner.call("start_times", [(0, 5, ROUTINE), (0, 2, ROUTINE), (0, 4, ROUTINE)], 2)
    starts.rule_out([0, 0, 0], "[0, 0, 2]", "Three jobs are running in two slots.")
    starts.expect_equal([0, 0, 2], "The third job takes whichever slot is free first.")


def test_an_urgent_job_passes_those_waiting_but_not_those_running(learner):
    starts = learner.call("start_times", [(0, 4, ROUTINE), (0, 3, ROUTINE), (1, 2, URGENT)], 1)
    expected = "[0, 6, 4]"
    starts.rule_out([0, 4, 7], expected, "At minute 4 two jobs are waiting, and one is urgent.")
    starts.rule_out([3, 7, 1], expected, "The slot is kept empty for a job that has yet to arrive.")
    starts.rule_out([0, 4, 6], expected, "These are in order of starting, not in that of the jobs.")
    starts.expect_equal([0, 6, 4], "The first job runs to its end. Then choose again.")


def test_a_job_that_arrives_as_a_slot_comes_free_is_considered(learner):
    starts = learner.call("start_times", [(0, 4, ROUTINE), (1, 3, ROUTINE), (4, 2, URGENT)], 1)
    starts.expect_equal([0, 6, 4], "A job that arrives in minute 4 is waiting in minute 4.")


def test_equals_go_in_order_of_arrival_then_of_the_list(learner):
    jobs = [(2, 1, ROUTINE), (0, 5, ROUTINE), (1, 3, ROUTINE), (1, 2, ROUTINE)]
    starts = learner.call("start_times", jobs, 1)
    starts.expect_equal([10, 0, 5, 8], "Among equals, arrival decides, then place; length never.")


def test_after_a_lull_no_job_starts_before_it_arrives(learner):
    starts = learner.call("start_times", [(0, 1, URGENT), (7, 2, ROUTINE), (7, 2, URGENT)], 2)
    starts.expect_equal([0, 7, 7], "When nothing is waiting, move on to the next arrival.")


def test_the_rules_hold_on_a_busy_day(learner):
    dice = random.Random(29)
    for slots in [1, 2, 3] * 5:
        jobs = [(dice.randrange(9), dice.randint(1, 6), dice.random() < 0.4) for _ in range(7)]
        starts = learner.call("start_times", jobs, slots)
        whole = isinstance(starts.value, list | tuple) and len(starts.value) == len(jobs)
        starts.expect(whole, "one start for each job", "A job is left out.")
        broken = first_broken_rule(jobs, slots, starts.value)
        starts.expect(not broken, "starts that keep the three rules", f"{broken} Jobs: {jobs}")


def first_broken_rule(jobs, slots, starts):
    def claim(number):
        return not jobs[number][2], jobs[number][0], number

    if early := [n for n, job in enumerate(jobs) if starts[n] < job[0]]:
        return f"Job {early[0]} starts before it arrives."
    for now in range(60):
        running = [n for n, job in enumerate(jobs) if starts[n] <= now < starts[n] + job[1]]
        waiting = [n for n, job in enumerate(jobs) if job[0] <= now < starts[n]]
        if len(running) > slots:
            return f"In minute {now}, {len(running)} jobs are running."
        if waiting and len(running) < slots:
            return f"In minute {now}, job {waiting[0]} waits beside an empty slot."
        for number in running:
            if starts[number] == now and waiting and min(map(claim, waiting)) < claim(number):
                return f"In minute {now}, job {number} passes job {min(waiting, key=claim)}."
    return None
