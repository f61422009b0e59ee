import numpy as np


def rewrite_with(fault):
    """A hit counter that works in blocks, with that one fault or with none."""

    def rewrite(x, y):
        x, y = np.asarray(x), np.asarray(y)
        if len(x) != len(y):
            if fault == "unchecked":
                return int(np.count_nonzero(x * x + y * y <= 1))
            raise ValueError("the lengths differ")
        block = min(len(x), 10_000) if fault == "empty" else 10_000
        end = len(x) - len(x) % block if fault == "remainder" and len(x) > block else len(x)
        hits = 0
        for start in range(0, end, block):
            a, b = x[start : start + block], y[start : start + block]
            squares = a * a + np.multiply(b, b, out=b if fault == "overwrites" else None)
            hits += np.count_nonzero(squares < 1 if fault == "edge" else squares <= 1)
        return int(hits)

    return rewrite


def verdict_on(module, fault):
    if fault == "copy":
        return module.can_replace(lambda x, y: rewrite_with(None)(x[::-1], y[::-1]))
    return module.can_replace(rewrite_with(fault))


def expect_refused(learner, fault, called, cause):
    verdict = learner.probe(f"can_replace(a rewrite that {called})", verdict_on, fault)
    verdict.expect_equal(False, cause)


def test_sound_rewrites_are_accepted(learner):
    for kind in (None, "copy"):
        learner.probe("can_replace(a sound rewrite)", verdict_on, kind).expect_equal(
            True, "Return True or False. Do you ask for more than is promised, such as a message?"
        )


def test_a_rewrite_that_misjudges_rare_darts_is_refused(learner):
    cause = "Which darts does 'at most 1' speak of that a random throw never produces?"
    expect_refused(learner, "edge", "misjudges a very few darts", cause)


def test_a_rewrite_that_loses_darts_is_refused(learner):
    cause = "It works in blocks. Small sizes and round sizes hide its mistake, and so do misses."
    expect_refused(learner, "remainder", "loses darts at some sizes", cause)


def test_a_rewrite_that_crashes_at_one_size_is_refused(learner):
    cause = "Try both ends of the range of sizes that is promised."
    expect_refused(learner, "empty", "crashes at one size", cause)


def test_a_rewrite_without_the_input_check_is_refused(learner):
    cause = "Bad input must still be refused. For which unequal lengths does NumPy not object?"
    expect_refused(learner, "unchecked", "has dropped the input check", cause)


def test_a_rewrite_that_spoils_its_input_is_refused(learner):
    cause = "A function can do more than return. Look at both arrays afterwards, against copies."
    expect_refused(learner, "overwrites", "counts rightly but does harm", cause)
