import os
import tempfile
import time
from pathlib import Path

from pilab.checks import (
    Meeting,
    Sendable,
    as_typed,
    either_side,
    lookup,
    real_numbers,
    same,
    seeded,
    started_by,
    wait_until,
)

WATCHED = 7  # designs: so few that a fixed chunksize of 4 leaves one of three workers idle


def best_by(module, score, designs, workers):
    with started_by("fork", module) as copy:
        return lookup(copy, "best_design")(Sendable(score), designs, workers)


def best_by_size(module, designs, workers):
    return best_by(module, abs, designs, workers)


def some_designs(random, size):
    """No two scores tie: ties are for the check that forces the order of finishing."""
    sizes = random.sample(range(9), size + 1)
    return [each * random.choice([-1, 1]) for each in sizes], random.randint(1, 3)


def test_the_best_design_is_the_same_as_before(learner):
    def call(designs, workers):
        return f"best_design(abs, {designs}, {workers})"

    learner.probe(call([2, -7, 5], 2), best_by_size, [2, -7, 5], 2).expect_equal((-7, 7))
    more_workers_than_designs = [([4], 2), ([1, -3], 3)]
    cases = [*more_workers_than_designs, *seeded(some_designs, count=7, largest=6)]
    learner.compare(best_by_size, cases, called=call)


def best_by_total(module, designs, workers):
    return best_by(module, sum, designs, workers)


def some_lists(random, size):
    """A design is a list, which cannot be the key of a dictionary. No two scores tie."""
    scores = dict.fromkeys(real_numbers(random, 5, -1000, 1000))
    return [[score] for score in scores], 2


def test_a_score_may_be_any_number(learner):
    def judge(best, right, designs, _):
        cause = "Every score is below 0. Does the best so far start at 0?" if right[1] < 0 else ""
        best.expect_equal(right, cause, tolerance=0)

    # A near tie comes first, so that the whole numbers below blame only a float.
    lower, higher = either_side(lambda score: score < 0.3, 0, 1, gap=1e-13)
    near = [[lower], [higher], [0.0]]
    best = learner.probe(f"best_design(sum, {near}, 2)", best_by_total, near, 2)
    cause = "Two scores are close, but not equal. Compare the exact scores, with no isclose."
    is_lower = same(best.value, ([lower], lower), tolerance=0)
    best.expect_equal(([higher], higher), cause if is_lower else "", tolerance=0)
    awkward = [([[-700.5], [-2.5], [-30.0]], 2)]
    awkward.append(([[2**53], [2**53 + 1]], 2))  # As floats, these two are equal.
    learner.compare(
        best_by_total,
        [*awkward, *seeded(some_lists, count=4)],
        called=lambda designs, workers: f"best_design(sum, {designs}, {workers})",
        judge=judge,
    )
    best = learner.probe(
        "best_design(sum, [[-2], [0], [-1]], 2)", best_by_total, [[-2], [0], [-1]], 2
    )
    best.rule_out(([-1], -1), "([0], 0)", "The best score is 0. `if` and `or` treat 0 as False.")
    best.expect_equal(([0], 0))
    cause = "Does the best so far start at a fixed number? Start with the first design instead."
    for designs in ([[-2e300], [-1e300]], [[float("-inf")]]):
        called = f"best_design(sum, {as_typed(designs)}, 2)"
        best = learner.probe(called, best_by_total, designs, 2)
        best.expect_equal((designs[-1], sum(designs[-1])), cause)


def who_scored(module, workers):
    """How many other processes scored, how many at once, and the scores made here and in all."""
    with tempfile.TemporaryDirectory() as folder:
        meeting, log = Meeting(Path(folder), workers), Path(folder, "log")

        def score(design):
            meeting.attend()
            with open(log, "a") as file:
                print(os.getpid(), file=file)
            time.sleep(0.005)  # so that one worker does not take every design
            return design

        best_by(module, score, list(range(WATCHED)), workers)
        scorers = [int(pid) for pid in log.read_text().split()]
        return len(set(scorers) - {os.getpid()}), meeting.together(), len(scorers)


def watched(learner, workers):
    called = f"best_design(score, list(range({WATCHED})), {workers}), watching score"
    return learner.probe(called, who_scored, workers, seconds=6)


def test_the_workers_are_processes_that_run_at_the_same_time(learner):
    for workers in (3, 2):
        seen = watched(learner, workers)
        others, together, _ = seen.value
        expected = f"{workers} other processes, scoring at the same time"
        cause = "Threads share one process, and the GIL lets only one of them run Python at a time."
        cause = f"Start a pool of processes. {cause}"
        seen.expect(others, expected, cause, "every score was made in the main process")
        cause = "Is `workers` given to the pool, and are all of the designs given to it at once?"
        if others < workers:
            cause += " A large chunksize leaves some workers with no design."
        got = f"{others} processes scored, {together} at the same time"
        seen.expect(others == together == workers, expected, cause, got)


def test_each_design_is_scored_once(learner):
    seen = watched(learner, 2)
    calls = seen.value[2]
    cause = "Keep the scores that the workers return, and use those." if calls > WATCHED else ""
    seen.expect(calls == WATCHED, f"{WATCHED} calls of score", cause, f"{calls} calls")


def best_when_the_first_is_slow(module, designs):
    with tempfile.TemporaryDirectory() as folder:
        last_begun = Path(folder, "last")

        def score(design):
            if design == "beam":
                wait_until(last_begun.exists)
                time.sleep(0.1)  # so that the answer is already waiting for results
            elif design == "rope":
                last_begun.touch()
            return 1 if design == "rope" else 9

        return best_by(module, score, designs, 2)


def test_the_first_of_equal_designs_wins_whichever_finishes_first(learner):
    designs = ["beam", "arch", "rope", "truss"]
    called = f"best_design(score, {designs}, 2), where 'rope' scores 1, the others score 9, "
    called += "and 'arch' is ready before 'beam'"
    best = learner.probe(called, best_when_the_first_is_slow, designs, seconds=6)
    cause = "Among equal scores, the place in the list must decide. pool.map keeps that order."
    best.rule_out(("arch", 9), "('beam', 9)", cause)
    best.rule_out(("truss", 9), "('beam', 9)", cause)
    best.expect_equal(("beam", 9))
