import sys
import tracemalloc

import numpy as np

from pilab.checks import as_call, lookup, peak_bytes, real_numbers, seeded

LIMIT_MB = 0.1
X, Y = np.array([1.0, 2.0, 5.0]), np.array([3.0, 6.0, 0.0])


def out_after(module, x, y, a, b, out, spare):
    lookup(module, "squared_misses")(x, y, a, b, out, spare)
    return out


def darts_after(module, x, y, *others):
    out_after(module, x, y, *others)
    return x, y


def then_out(*case):
    return f"{as_call('squared_misses', *case)}, then a look at out"


def three_darts(learner, old):
    case = X, Y, 1.0, 2.0, np.full(3, old), np.full(3, old)
    return learner.probe(then_out(*case), out_after, *case)


def some_darts(random, size):
    def numbers(count):
        return np.array(real_numbers(random, count, -10, 10))

    a, b = (random.choice([0.0, 0.3, -0.7, 2.5]) for _ in "ab")
    return numbers(size + 1), numbers(size + 1), a, b, numbers(size + 1), numbers(size + 1)


def test_out_is_filled_with_the_squared_distances(learner):
    out, expected = three_darts(learner, 0.0), "[1.0, 17.0, 20.0]"
    cause = "Nothing is written into the caller's array. (`out = ...` only moves the name.)"
    out.rule_out([0, 0, 0], expected, cause)
    for half in ([0, 1, 16], [1, 16, 4]):
        out.rule_out(half, expected, "Only one of the two squares ends up in out.")
    out.rule_out(np.sqrt([1, 17, 20]), expected, "These are the distances, not their squares.")
    out.expect_equal([1.0, 17.0, 20.0])


def test_old_numbers_in_out_and_spare_do_no_harm(learner):
    cause = "It is right when both hold zeros. The first step on each must overwrite it."
    three_darts(learner, 100.0).expect_equal([1.0, 17.0, 20.0], cause)
    cause = "An old nan is still there: nan * 0 and nan - nan are both nan. Overwrite it."
    three_darts(learner, np.nan).expect_equal([1.0, 17.0, 20.0], cause)


def test_many_other_darts_and_aims(learner):
    learner.compare(out_after, seeded(some_darts, count=60, largest=5), called=then_out)


def test_the_darts_are_left_as_they_were(learner):
    def unchanged(result, right, *_):
        only_just = np.allclose(result.value, right)
        cause = "Changing them and changing them back leaves rounding errors." if only_just else ""
        result.expect_equal(right, cause, tolerance=0)

    learner.compare(
        darts_after,
        seeded(some_darts, count=30, largest=5),
        judge=unchanged,
        called=lambda *case: f"{as_call('squared_misses', *case)}, then a look at x and y",
    )


def a_million_darts():
    x, y = np.random.default_rng(8).random((2, 1_000_000))
    return x, y, 0.5, 0.25, np.zeros_like(x), np.zeros_like(x)


def extra_megabytes(module):
    case = a_million_darts()
    return peak_bytes(lambda: out_after(module, *case)) / 1e6, case[4].mean()


def first_greedy_line(module):
    """The number of the line during which the extra memory passes the limit."""
    case, running, found = a_million_darts(), None, []

    def trace(frame, event, _):
        nonlocal running
        if found or frame.f_code.co_filename != module.__file__:
            return None
        if running and tracemalloc.get_traced_memory()[1] > LIMIT_MB * 1e6:
            found.append(running)
            sys.settrace(None)
        running = frame.f_lineno
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        peak_bytes(lambda: out_after(module, *case))
    finally:
        sys.settrace(before)
    return found[0] if found else None


def test_no_new_array_is_made(learner):
    called = "squared_misses on the million darts at the end of your file"

    def right_and_small(run, right):
        megabytes, mean = run.value
        expected, got = f"a mean squared miss of {right[1]:.9f}", f"{mean:.9f}"
        run.expect(abs(mean - right[1]) < 1e-9, expected, got=got)
        if megabytes >= LIMIT_MB:
            line = learner.probe(called, first_greedy_line, seconds=30).value
            source = line and learner.text.splitlines()[line - 1].strip()
            got = f"{megabytes:.1f} MB of extra memory, where one array is 8 MB"
            cause = f"Line {line} takes new memory: {source}" if line else ""
            run.fail(f"under {LIMIT_MB} MB", cause, got)

    learner.compare(extra_megabytes, [()], judge=right_and_small, called=lambda: called, seconds=30)
