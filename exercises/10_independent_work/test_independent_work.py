import copy
import itertools
import math

from pilab.checks import fresh_copy, lines_run, lookup, peak_bytes, same, seeded


def serial_mean(steps, hour=6.0):
    """The starter's loop, with a choice of first hour."""
    mean = 0.0
    for step in range(steps):
        mean += (5 + 2 * math.sin(hour / 1.98) + 0.6 * math.sin(hour / 1.91) - mean) / (step + 1)
        hour += 0.25
    return mean


def run_apart(module, *pieces):
    """Each call gets a new copy of the file, as it would on a node of its own."""
    summaries = [lookup(fresh_copy(module), "piece")(*each) for each in pieces]
    return lookup(fresh_copy(module), "combine")(summaries)


def as_combined(*pieces):
    calls = ", ".join(f"piece{each}" for each in pieces)
    return f"combine([{calls}]), with no variables shared between calls"


def combined(learner, *pieces):
    return learner.probe(as_combined(*pieces), run_apart, *pieces)


def test_one_piece_gives_the_serial_mean(learner):
    mean, right = combined(learner, (0, 20)), serial_mean(20)
    expected = f"{right:.7g}, as from serial_mean(20)"
    cause = "Nothing came back from combine: the TODO is not done yet, or a `return` is missing."
    mean.expect(mean.value is not None, expected, cause)
    for mistake, cause in [
        (serial_mean(20, hour=0.0), "The clock starts at hour 6, not at hour 0."),
        (serial_mean(20, hour=6.25), "The clock is one step ahead. Step 0 is at hour 6."),
        (serial_mean(21), "The step numbered stop belongs to the next piece."),
        (20 * right, "That is the sum of the depths, not their mean."),
    ]:
        mean.rule_out(mistake, expected, cause)
    cause = "Only the last digits differ. Is a number rounded, or kept as a float32?"
    mean.expect_equal(right, cause if same(mean.value, right, 1e-4) else "")


def test_a_piece_knows_its_own_hours(learner):
    mean, right = combined(learner, (0, 20), (20, 40)), serial_mean(40)
    cause = "That is the mean of the first piece. Does the second start its clock at hour 6 too?"
    mean.rule_out(serial_mean(20), f"{right:.7g}", cause)
    mean.rule_out(2 * right, f"{right:.7g}", "The two pieces' means are added up.")
    mean.expect_equal(right)


def test_pieces_may_differ_in_length(learner):
    mean, right = combined(learner, (0, 3), (3, 40)), serial_mean(40)
    mean_of_means = (serial_mean(3) + serial_mean(37, hour=6.75)) / 2
    cause = (
        "This is a mean of means: 3 steps have the same weight as 37. What else must a piece say?"
    )
    mean.rule_out(mean_of_means, f"{right:.7g}", cause)
    mean.expect_equal(right)


def test_pieces_may_come_in_any_order(learner):
    pieces = [(25, 60), (0, 7), (60, 61), (7, 25)]
    combined(learner, *sorted(pieces)).expect_equal(serial_mean(61))
    cause = "The same pieces give the right mean when they come in order."
    combined(learner, *pieces).expect_equal(serial_mean(61), cause)


def some_pieces(random, size):
    steps = random.choice([1, 2, 5, 30, 1001])
    cuts = sorted(random.randint(0, steps) for _ in range(size))
    return tuple(random.sample(list(itertools.pairwise([0, *cuts, steps])), size + 1))


def test_many_other_pieces_and_empty_ones(learner):
    combined(learner, (0, 5), (5, 30)).expect_equal(serial_mean(30))
    cause = "The mean is right without piece(5, 5). An empty piece has no steps, and no weight."
    combined(learner, (0, 5), (5, 5), (5, 30)).expect_equal(serial_mean(30), cause)
    learner.compare(run_apart, seeded(some_pieces, count=30, largest=4), called=as_combined)


def most_runs_of_a_line(action):
    return max(lines_run(action).values(), default=0)


def work_in_combine(module):
    module.combine([module.piece(0, 1)])  # so that imports are not counted
    summary = module.piece(0, 5000)
    runs = most_runs_of_a_line(lambda: module.combine([summary]))
    return runs, 0 if runs >= 1000 else peak_bytes(lambda: copy.deepcopy(summary))


def test_a_piece_leaves_little_for_combine_to_do(learner):
    work = learner.probe("combine([piece(0, 5000)])", work_in_combine)
    runs, size = work.value
    cause = "That leaves the work to one core. Measure and add up inside the piece."
    got = f"a line that ran {runs:,} times during combine"
    work.expect(runs < 1000, "a few steps for each summary", cause, got)
    work.expect(size < 15_000, "a summary of a few numbers", cause, "a summary with every step")


def work_in_a_late_piece(module):
    def late_piece():
        module.piece(50_000, 50_010)

    late_piece()  # so that imports are not counted
    return most_runs_of_a_line(late_piece), peak_bytes(late_piece)


def test_a_piece_does_only_its_own_steps(learner):
    work = learner.probe("piece(50_000, 50_010)", work_in_a_late_piece)
    runs, peak = work.value
    cause = "It counts up from step 0, so the last piece is as long as the whole loop."
    work.expect(runs < 1000, "about 10 steps", cause, f"a line that ran {runs:,} times")
    work.expect(peak < 200_000, "about 10 steps", got=f"{peak:,} bytes of numbers")
