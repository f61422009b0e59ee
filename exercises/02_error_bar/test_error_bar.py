import math

from pilab.checks import same, seeded, whole_numbers


def some_runs(random, size):
    [samples] = whole_numbers(random, 1, 1, 10 ** (size + 2))
    return random.choice([0, samples, *random.choices(range(samples + 1), k=4)]), samples


def test_the_standard_error_follows_the_formula(learner):
    error = learner.call("standard_error", 360, 400)
    for mistake, cause in [
        (0.015, "That is the error of the share of hits. The estimate is 4 times as large."),
        (0.03, "The 4 belongs outside the square root."),
        (0.0009, "The square root is missing."),
        (0.003, "The number of samples belongs under the square root."),
        (0.1176, "That is 1.96 standard errors, as in the 95% interval."),
        (0.082, "1.64 is a shortcut for p = pi / 4. Use this run's own p."),
        (0.0821, "That takes p to be pi / 4. Use this run's own p."),
        (0.0600751, "That divides by one less than the samples. The lesson's formula does not."),
        (3.6 - math.pi, "That is this run's actual error, not the one to expect."),
    ]:
        error.rule_out(mistake, "0.06", cause, tolerance=0.0005)
    error.expect_equal(0.06, tolerance=1e-6)
    learner.compare("standard_error", seeded(some_runs, count=100), tolerance=1e-6)


def test_half_the_error_costs_four_times_the_darts(learner):
    # With powers of two, no way of writing the arithmetic has a rounding error.
    needed = learner.call("samples_needed", 1024, 0.0625, 0.03125)
    for mistake, cause in [
        (2048, "The error falls only with the square root of the samples."),
        (3072, "Return the darts in all, not the extra ones."),
        (256, "A fraction is inverted: less error needs more darts."),
        (1449, "That takes a square root, where you need to undo one."),
        (2755, "That uses the shortcut with 1.64. Scale up the trial's own samples."),
        (4097, "A number that is whole already needs no rounding up. math.ceil leaves it alone."),
    ]:
        needed.rule_out(mistake, "4096", cause)
    needed.expect_equal(4096)


def some_plans(random, size):
    """No exact result is near a whole number, where a float's rounding could tip it."""
    samples = random.choice([1, 10, 100, 1000, 12_345, 10**6])
    wanted = random.choice([0.0007, 0.013, 0.031])
    return samples, random.choice([0.032, 0.041, 0.053, 0.16, 0.3]), wanted


def test_the_samples_needed_are_rounded_up(learner):
    needed = learner.call("samples_needed", 100, 0.16, 0.03)
    needed.rule_out(2844.44444, "2845", "Nobody can throw part of a dart.", tolerance=1e-6)
    needed.rule_out(2844, "2845", "Rounded down, the run has too few darts.")
    for mistake in (2500, 2800, 2900, 3600):
        needed.rule_out(mistake, "2845", "Something is rounded early. Round once, at the end.")
    needed.expect_equal(2845)
    learner.compare("samples_needed", seeded(some_plans, count=60))


def expect_verdict(learner, hits, samples, right, away):
    broken = learner.call("looks_broken", hits, samples)
    expected = f"{right}, since {4 * hits / samples} is {away} pi"
    broken.expect(broken.value is not None and broken.value == right, expected)


def test_a_rough_estimate_from_few_darts_is_not_broken(learner):
    expect_verdict(learner, 80, 100, False, "only 0.4 standard errors above")
    expect_verdict(learner, 7700, 10_000, False, "only 3.7 standard errors below")


def test_a_close_estimate_from_many_darts_can_be_broken(learner):
    expect_verdict(learner, 78_558_000, 100_000_000, True, "4.4 standard errors above")
    expect_verdict(learner, 78_500_000, 100_000_000, True, "9.7 standard errors below")


def near_the_limit(random, size):
    samples = 10 ** (size + 2)
    miss = random.choice([-1, 1]) * random.uniform(1.5, 1.8) * math.sqrt(samples)
    return min(round(samples * math.pi / 4 + miss), samples - 1), samples


def test_estimates_near_the_limit_get_the_right_verdict(learner):
    def judge(broken, right, hits, samples):
        share = hits / samples
        errors = abs(share - math.pi / 4) / math.sqrt(share * (1 - share) / samples)
        expected = f"{right}, since {4 * share} is {errors:.4f} standard errors from math.pi"
        broken.expect(same(broken.value, right), expected)

    learner.compare("looks_broken", seeded(near_the_limit), judge=judge)


def test_a_run_with_only_hits_or_only_misses_is_broken(learner):
    for hits in (100, 0):
        learner.call("looks_broken", hits, 100).expect_equal(True, "The standard error is 0 here.")
