from numbers import Real

from pilab.checks import plain, seeded

ROUTINE, URGENT = False, True


def broken_rule(jobs, slots, starts):
    """The first thing about these starts that the rules forbid."""
    arrivals, lengths, urgent = zip(*jobs, strict=True)
    numbers = range(len(jobs))
    ends = [starts[n] + lengths[n] for n in numbers]
    for now in sorted({*arrivals, *starts, *ends}):
        running = [n for n in numbers if starts[n] <= now < ends[n]]
        waiting = [n for n in numbers if arrivals[n] <= now < starts[n]]
        starting = [n for n in numbers if starts[n] == now]
        if early := [n for n in starting if now < arrivals[n]]:
            return f"jobs[{early[0]}] starts in minute {now}, before it arrives."
        if len(running) > slots:
            return f"In minute {now}, {len(running)} jobs are running, but slots is {slots}."
        if waiting and len(running) < slots:
            return f"In minute {now}, jobs[{waiting[0]}] waits beside an empty slot."
        for n, other in ((n, other) for n in starting for other in waiting):
            passes = f"In minute {now}, jobs[{n}] starts ahead of jobs[{other}], which"
            if urgent[n] != urgent[other]:
                if urgent[other]:
                    return f"{passes} has arrived and is urgent."
            elif arrivals[other] < arrivals[n]:
                return f"{passes} arrived first."
            elif arrivals[other] == arrivals[n] and other < n:
                return f"{passes} arrived with it and is earlier in the list."
    return ""


def expect_starts(result, right, jobs, slots):
    starts, cause = plain(result.value), ""
    if jobs and isinstance(starts, list) and all(isinstance(start, Real) for start in starts):
        if len(starts) != len(jobs):
            cause = "There must be one start for each job."
        else:
            cause = broken_rule(jobs, slots, starts)
    elif isinstance(starts, list) and None in starts:
        cause = f"jobs[{starts.index(None)}] never starts. Go on until every job has started."
    result.expect_equal(right, cause)


def expect_schedule(learner, jobs, slots, right):
    expect_starts(learner.call("start_times", jobs, slots), right, jobs, slots)


def test_a_job_takes_whichever_slot_is_free_first(learner):
    expect_schedule(learner, [(0, 5, ROUTINE), (0, 2, ROUTINE), (0, 4, ROUTINE)], 2, [0, 0, 2])


def test_an_urgent_job_passes_those_waiting_but_not_those_running(learner):
    expect_schedule(learner, [(0, 4, ROUTINE), (0, 3, ROUTINE), (1, 2, URGENT)], 1, [0, 6, 4])


def test_equals_go_in_order_of_arrival_then_of_the_list(learner):
    jobs = [(2, 1, ROUTINE), (0, 5, ROUTINE), (1, 3, ROUTINE), (1, 2, ROUTINE)]
    expect_schedule(learner, jobs, 1, [10, 0, 5, 8])


def some_jobs(random, size):
    jobs = [(random.randrange(7), random.randint(1, 4), random.random() < 0.4) for _ in range(size)]
    return jobs, random.randint(1, 4)


def test_many_other_days(learner):
    long_day = [(999, 999, ROUTINE), (0, 1, ROUTINE), (999, 999, URGENT), (999, 999, ROUTINE)]
    cases = [*seeded(some_jobs, count=300), (long_day, 1), ([(0, 999, ROUTINE)] * 12, 1)]
    learner.compare("start_times", cases, judge=expect_starts)
