from pilab.checks import (
    as_call,
    counted,
    inexact_shares,
    lookup,
    plain,
    same,
    seeded,
    whole_numbers,
)


def a_run(random, size):
    return random.randint(1, 5 + 5 * size), random.randint(4, 9), random.randint(0, 3)


def a_long_run(random, size):
    """It fills its last job exactly, or misses that by a minute."""
    [jobs] = whole_numbers(random, 1, 1, 300)
    return jobs * 1430 + random.randint(-1, 1), 1440, 10


def test_each_job_loses_its_overhead(learner):
    result = learner.call("jobs_needed", 120, 60, 25)
    result.rule_out(2, "4", "A job of 60 minutes computes for only 35 of them.")
    result.expect_equal(4)
    learner.compare("jobs_needed", [*seeded(a_run), *seeded(a_long_run, count=30)])


def a_job(random, size):
    return (
        random.randint(1, 3 + 8 * size),
        *whole_numbers(random, 1, 1, 100_000),
        random.choice([1, 4, 32]),
    )


def test_whole_nodes_are_paid_for(learner):
    result = learner.call("core_hours", 40, 30, 32)
    result.rule_out(20.0, "32.0", "40 cores need two nodes, and you pay for all 64.")
    result.rule_out(1920.0, "32.0", "Those are core-minutes.")
    result.expect_equal(32.0)
    learner.compare("core_hours", seeded(a_job))


def test_the_overheads_count_against_the_budget(learner):
    result = learner.call("choose", {4: 180, 8: 120}, 17, 60, 15, 4)
    cause = "8 cores cost 16 core-hours for the computing, but 22 with three jobs' overheads."
    result.rule_out((8, 3), "(4, 4)", cause)
    result.expect_equal((4, 4))


def a_study(random, size):
    """Quarter hours are exact as floats, so rounding is left to the last check."""
    counts = random.sample([1, 2, 3, 4, 6, 8, 16], min(size, 7))
    study = {cores: 15 * random.randint(1, 6) for cores in counts}
    rules = random.choice([45, 60]), random.choice([0, 15]), random.choice([1, 4])
    return study, random.choice([1, 2, 3, 4, 6, 8, 50]), *rules


def chosen(module, study, budget, limit, overhead, node_cores):
    """The choice, and each run by the two functions that the checks above have found right."""
    runs = {}
    for cores, minutes in study.items():
        jobs = module.jobs_needed(minutes, limit, overhead)
        total = minutes + jobs * overhead
        runs[cores] = jobs, total, module.core_hours(cores, total, node_cores)
    return plain(lookup(module, "choose")(study, budget, limit, overhead, node_cores)), runs


def cause_of(choice, best, runs, budget):
    def run(cores):
        _, minutes, price = runs[cores]
        cores = counted(cores, "core")
        return f"The run on {cores} takes {minutes:g} minutes, for {price:g} core-hours"

    if choice is None:
        return f"{run(best[0])}, which you can afford."
    if not (isinstance(choice, list) and len(choice) == 2 and choice[0] in list(runs)):
        return "Return the pair (cores, jobs), or None."
    jobs, minutes, price = runs[choice[0]]
    if price > budget:
        return f"{run(choice[0])}, with the overhead of every job. That is over the budget."
    if choice[0] == best[0]:
        return f"The cores are right, but jobs_needed gives {jobs} for them."
    if minutes == runs[best[0]][1]:
        return f"Both runs take {minutes:g} minutes, so the one with fewer cores wins."
    return f"{run(best[0])}, overheads included. Yours takes {minutes:g} minutes."


def judge(result, right, study, budget, *_):
    (choice, _), (best, runs) = result.value, right
    if not same(choice, best):
        got, expected = (tuple(each) if isinstance(each, list) else each for each in (choice, best))
        result.fail(str(expected), cause_of(choice, best, runs, budget), repr(got))


def test_many_other_studies(learner):
    cases = seeded(a_study, 400)
    learner.compare(chosen, cases, called=lambda *case: as_call("choose", *case), judge=judge)


def test_rounding_puts_no_run_over_the_budget(learner):
    price = next(part for part, whole in inexact_shares(60) if whole == 60)
    cause = f"The run costs exactly the budget. But floats are not exact: {price} / 60 * 60 is "
    cause += f"{price / 60 * 60}. Multiply first, and divide by 60 last."
    for cores, minutes in [(60, price), (price, 60)]:
        case = {cores: minutes}, price, 100, 0, 1
        result = learner.probe(as_call("choose", *case), chosen, *case)
        choice, _ = result.value
        result.expect(same(choice, (cores, 1)), f"({cores}, 1)", cause, repr(choice))
