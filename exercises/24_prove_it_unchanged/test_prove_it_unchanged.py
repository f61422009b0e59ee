import numpy as np

from pilab.checks import lookup

BLOCK = 10_000


def rewrite_with(quirk):
    """A hit counter that works in blocks, with that one quirk or with none."""

    def rewrite(x, y):
        x, y = np.asarray(x), np.asarray(y)
        if len(x) != len(y):
            if quirk == "unchecked":
                return int(np.count_nonzero(x * x + y * y <= 1))
            error = IndexError if quirk == "another error" else ValueError
            raise error("no" if quirk == "another message" else "x and y must be the same length")
        block = min(len(x), BLOCK) if quirk == "empty" else BLOCK
        end = len(x) - len(x) % block if quirk == "remainder" and len(x) > block else len(x)
        hits = 0
        for start in range(0, end, block):
            a, b = x[start : start + block], y[start : start + block]
            squares = np.multiply(a, a, out=a if quirk == "overwrites x" else None)
            squares = squares + np.multiply(b, b, out=b if quirk == "overwrites y" else None)
            hits += np.count_nonzero(squares < 1 if quirk == "edge" else squares <= 1)
        return int(hits)

    return rewrite


def verdict_on(learner, quirk, described):
    return learner.probe(
        f"can_replace(rewrite), for a rewrite that {described}",
        lambda module: lookup(module, "can_replace")(rewrite_with(quirk)),
        seconds=10,
    )


def expect_refused(learner, quirk, described, cause):
    verdict = verdict_on(learner, quirk, described)
    verdict.rule_out(True, "False", cause)
    verdict.expect_equal(False)


def test_correct_rewrites_are_accepted(learner):
    verdict_on(learner, None, "works in blocks and keeps every promise").expect_equal(True)
    verdict = verdict_on(
        learner, "another message", "is correct, but gives its ValueError another message"
    )
    verdict.rule_out(False, "True", "The errors' messages are compared. Any message is fine.")
    verdict.expect_equal(True)


def test_a_rewrite_that_misjudges_rare_darts_is_refused(learner):
    cause = "No test notices it. Which darts does 'at most 1' include, that no random throw gives?"
    expect_refused(learner, "edge", "misjudges a very few darts", cause)


def test_a_rewrite_that_loses_darts_is_refused(learner):
    cause = "It works in blocks. Small sizes and round sizes hide its mistake, and so do misses."
    expect_refused(learner, "remainder", "loses darts at some sizes", cause)


def test_a_rewrite_that_crashes_at_one_size_is_refused(learner):
    cause = "One end of the promised range of sizes is not tried, or an error there is ignored."
    expect_refused(learner, "empty", "crashes at one size", cause)


def test_a_rewrite_without_the_input_check_is_refused(learner):
    cause = "No test notices it. NumPy itself refuses most unequal lengths. Which does it accept?"
    expect_refused(learner, "unchecked", "has dropped the check of the lengths", cause)


def test_a_rewrite_that_raises_another_error_is_refused(learner):
    cause = "Any error counts as a refusal, but the promise is a ValueError."
    expect_refused(learner, "another error", "raises IndexError for unequal lengths", cause)


def test_a_rewrite_that_changes_its_input_is_refused(learner):
    for name in "xy":
        cause = f"No test notices that {name} has changed. Compare it with a copy made beforehand."
        expect_refused(learner, f"overwrites {name}", f"squares {name} in place", cause)
