import random
from dataclasses import replace
from itertools import pairwise
from numbers import Real

import numpy as np

from pilab.checks import lookup, same, seeded

OLD, NEW, SIZE = "in use", "proposed", 1_000_000
COSTS = {"first draft": 300.0, OLD: 6.0, NEW: 3.0}  # seconds for SIZE darts
MAKING = 9.0


def steady(run, name, turn):
    return 1


def held_up(unlucky):
    return lambda run, name, turn: 500 if (name, turn) == unlucky else 1


def simulate(module, slowness=steady, costs=COSTS, error=0):
    """Run the benchmark on a machine whose clock moves only when work is done."""
    now, batches, readings, runs, sizes = 1000.0, 0, 0, [], set()
    thrown = {name: set() for name in costs}

    def clock():
        nonlocal readings
        readings += 1
        return now

    def make_darts(samples):
        nonlocal now, batches
        now, batches = now + MAKING * samples / SIZE, batches + 1
        return np.broadcast_to(np.float32(batches), (2, int(samples)))

    def version(name):
        def count_hits(x, y):
            nonlocal now
            real_size = len(x) == SIZE
            if real_size:
                now += costs[name] * slowness(len(runs), name, runs.count(name))
                runs.append(name)
            else:
                now += 0.001
            sizes.add(len(x))
            thrown[name].add(int(x[0]))
            return 785_000 + 10 * int(x[0]) + error * (name == NEW and real_size)

        return count_hits

    random.seed(23)  # for an answer that shuffles its runs
    try:
        answer = lookup(module, "benchmark")(
            {name: version(name) for name in costs}, make_darts, clock
        )
    except ValueError:
        if not error and thrown[OLD] == thrown[NEW]:
            raise
        answer = "ValueError"
    used = [name for name in costs if thrown[name]]
    return {"answer": answer, "used": used, "sizes": sizes, "runs": runs, "readings": readings}


def machine(costs=COSTS):
    return f"benchmark(...) on a simulated machine where a million darts take {costs} seconds"


def run_on(learner, trouble="", **settings):
    """The benchmark's result, and what the machine saw it do."""
    result = learner.probe(machine() + trouble, lambda module: simulate(module, **settings))
    return replace(result, value=result.value["answer"]), result.value


def expect_speed_up(result, right, cause="", tolerance=0.02):
    result.expect(isinstance(result.value, Real), f"a speed-up of {right:.3g}")
    result.expect(same(result.value, right, tolerance), f"a speed-up of {right:.3g}", cause)


def test_the_baseline_is_what_users_run_today(learner):
    result, seen = run_on(learner)
    straw_man = same(result.value, 100.0) or (
        "first draft" in seen["used"] and OLD not in seen["used"]
    )
    result.expect(
        {OLD, NEW} <= set(seen["used"]) and not straw_man,
        "a comparison of the proposed version with the one that it would replace",
        "The baseline is the first draft, which nobody runs." if straw_man else "",
        got=f"{result.value}, from runs of {seen['used']}",
    )


def test_the_problem_is_the_size_that_users_bring(learner):
    result, seen = run_on(learner)
    result.expect(
        SIZE in seen["sizes"],
        "the number of darts that the README says is really used",
        got=f"runs on {sorted(seen['sizes'])} darts",
    )


def test_each_version_is_run_at_least_five_times(learner):
    result, seen = run_on(learner)
    cause = "The versions agree on the same darts, but they were given different ones."
    result.rule_out("ValueError", "a speed-up", cause)
    counts = {name: seen["runs"].count(name) for name in (OLD, NEW)}
    got = f"these numbers of runs on a million darts: {counts}"
    result.expect(min(counts.values()) >= 5, "5 or more of each", got=got)


def test_only_the_counting_is_timed(learner):
    result, seen = run_on(learner)
    expected, old, new = "a speed-up of 2", COSTS[OLD], COSTS[NEW]
    cause = "`clock` is never called. No other clock shows the simulated machine's time."
    result.expect(seen["readings"], expected, cause, got="no reading of the clock")
    for mistake, cause in [
        (new / old, "A speed-up is the old time divided by the new."),
        ((old + MAKING) / (new + MAKING), "Both times include the making of the darts."),
        ((old + MAKING) / new, "The old version's time includes the making of the darts."),
        (old / (new + MAKING), "The new version's time includes the making of the darts."),
    ]:
        result.rule_out(mistake, expected, cause)
    expect_speed_up(result, 2.0)


def test_both_versions_are_summarised_in_the_same_way(learner):
    result, _ = run_on(
        learner,
        ", and both versions have the same series of good and bad runs",
        slowness=lambda run, name, turn: 1 + turn * 3 % 7 / 7,
    )
    cause = (
        "The two are not treated alike. Does one get its best time, or more tries, or a warm-up?"
    )
    expect_speed_up(result, 2.0, cause, tolerance=0.05)


def test_one_run_that_is_delayed_changes_nothing(learner):
    for turn in range(5):
        for name in (OLD, NEW):
            trouble = f", but run {turn + 1} of {name!r} takes 500 times as long"
            result, _ = run_on(learner, trouble, slowness=held_up((name, turn)))
            cause = "That one time decides the result, as it does in a mean or a total."
            expect_speed_up(result, 2.0, cause)


def test_a_machine_that_slows_down_favours_neither(learner):
    runs = run_on(learner)[1]["runs"]
    result, _ = run_on(
        learner,
        " at first, and which slows steadily to half its speed",
        slowness=lambda run, name, turn: 1 + run / len(runs),
    )
    in_blocks = 2 * sum(a != b for a, b in pairwise(runs)) < len(runs) - 2
    cause = "Each version has many runs in a row, so the later one gets a slower machine."
    expect_speed_up(result, 2.0, cause if in_blocks else "", tolerance=0.13)


def test_a_different_answer_gets_no_speed_up(learner):
    for error, fault in [(-1, "one hit too few"), (1, "one hit too many")]:
        trouble = f", and {NEW!r} counts {fault} in a million darts, though it is right for fewer"
        result, _ = run_on(learner, trouble, error=error)
        result.expect(same(result.value, "ValueError"), "ValueError")


def some_machine(random, size):
    scale = random.choice([0.001, 1, 50])
    costs = {"first draft": 300, OLD: random.choice([1, 3, 5, 12]), NEW: random.choice([1, 2, 10])}
    return ({name: scale * costs[name] for name in random.sample(list(costs), 3)},)


def test_many_other_machines(learner):
    learner.compare(
        lambda module, costs: simulate(module, costs=costs)["answer"],
        seeded(some_machine, count=20),
        called=machine,
        judge=lambda result, right, _: expect_speed_up(result, right),
    )
