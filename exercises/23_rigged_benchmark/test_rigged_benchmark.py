import numpy as np

COSTS = {"first draft": 300.0, "in use": 6.0, "proposed": 3.0}  # seconds a million darts


def simulate(module, slowness=lambda run, name, turn: 1, error=0):
    """Run the benchmark on a machine whose clock moves only when work is done."""
    now, runs, sizes, batches = 0.0, [], set(), 0

    def make_darts(samples):
        nonlocal now, batches
        now, batches = now + 9e-6 * samples, batches + 1
        return np.broadcast_to(np.float32(batches), (2, int(samples)))

    def version(name):
        def count_hits(x, y):
            nonlocal now
            now += COSTS[name] * len(x) / 1e6 * slowness(len(runs), name, runs.count(name))
            runs.append(name)
            sizes.add(len(x))
            return 785_000 + 10 * int(x[0]) + error * (name == "proposed")

        return count_hits

    try:
        answer = module.benchmark({name: version(name) for name in COSTS}, make_darts, lambda: now)
    except ValueError as refusal:
        answer = f"ValueError: {refusal}"
    return answer, runs, sorted(sizes)


def expect_twice_as_fast(learner, machine, slowness, cause, tolerance=0.02):
    called = f"benchmark(...) on a machine {machine}"
    result = learner.probe(called, lambda module: simulate(module, slowness)[0])
    result.expect(
        not str(result.value).startswith("ValueError"),
        "2.0",
        "These versions agree on the same darts. Were they given different ones?",
    )
    result.rule_out(0.5, "2.0", "A speed-up is the old time over the new.")
    result.expect_equal(2.0, cause, tolerance)


def test_the_baseline_is_what_users_run_today(learner):
    ran = learner.probe("benchmark(...), to see what it runs", lambda m: {*simulate(m)[1]})
    ran.expect(
        ran.value == {"in use", "proposed"},
        "the proposed version and the one that it would replace, and no other",
        "Beating a version that nobody runs gains nobody anything.",
        got=", ".join(sorted(ran.value)) or "no version was run",
    )


def test_the_problem_is_the_size_that_users_bring(learner):
    sizes = learner.probe("benchmark(...), to see how many darts", lambda m: simulate(m)[2])
    sizes.expect(
        max(sizes.value) == 1_000_000,
        "the number of darts that the README says is really used",
        "A speed-up at one size says little about another.",
    )


def test_only_the_counting_is_timed(learner):
    cause = (
        "Time with `clock` and no other: the simulated machine shows only there. "
        "Put nothing but one call of the counter between two readings."
    )
    expect_twice_as_fast(learner, "with no noise", lambda run, name, turn: 1, cause)


def test_each_version_is_run_at_least_five_times(learner):
    def counts(module):
        runs = simulate(module)[1]
        return {name: runs.count(name) for name in ("in use", "proposed")}

    runs = learner.probe("benchmark(...), to count its runs", counts)
    runs.expect(min(runs.value.values()) >= 5, "5 or more of each", "One shot is mostly noise.")


def test_both_versions_are_summed_up_alike(learner):
    expect_twice_as_fast(
        learner,
        "that gives both versions the same good and bad luck",
        lambda run, name, turn: 1 + turn * 3 % 7 / 7,
        "Does one get its best time, and the other a typical one, or fewer tries?",
        tolerance=0.05,
    )


def test_one_run_that_is_held_up_changes_nothing(learner):
    for unlucky in [("in use", 0), ("in use", 3), ("proposed", 0), ("proposed", 3)]:
        expect_twice_as_fast(
            learner,
            f"that holds up run {unlucky[1] + 1} of {unlucky[0]!r}",
            lambda run, name, turn, unlucky=unlucky: 500 if (name, turn) == unlucky else 1,
            "A mean or a total is dragged along by one wild time. What is not?",
        )


def test_a_machine_that_slows_down_favours_neither(learner):
    runs = learner.probe("benchmark(...)", lambda module: len(simulate(module)[1])).value
    expect_twice_as_fast(
        learner,
        "that slows steadily to half its speed",
        lambda run, name, turn: 1 + run / runs,
        "The version that is timed later gets the slower machine. Look at the order of the runs.",
        tolerance=0.13,
    )


def test_a_different_answer_gets_no_speed_up(learner):
    called = "benchmark(...) with a proposed version that loses one hit"
    result = learner.probe(called, lambda module: simulate(module, error=-1)[0])
    result.expect(
        str(result.value).startswith("ValueError"),
        "ValueError",
        "It is easy to be fast and wrong. Are the two counts compared, exactly?",
    )
