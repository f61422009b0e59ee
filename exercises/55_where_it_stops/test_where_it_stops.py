from pilab.checks import as_call, lookup, plain, same, seeded, whole_numbers


def test_a_middle_strip_sends_two_rows(learner):
    result = learner.call("step_seconds", 12, 4, 1, 1.0, 100.0, 8.0)
    result.rule_out(36.0, "260.0", "That is the computing alone, with no messages.")
    result.rule_out(148.0, "260.0", "A strip in the middle has two neighbours, not one.")
    result.rule_out(239.0, "260.0", "A cell is 8 bytes.")
    result.rule_out(242.0, "260.0", "The message is a row: as long as the tile is wide, not high.")
    cause = "Rounding up leaves a whole number as it is: 12 / 4 gives 3."
    for a_row_too_many in (272.0, 278.0):
        result.rule_out(a_row_too_many, "260.0", cause)
    result.expect_equal(260.0)


def some_costs(random):
    return random.choice([0.5, 1.0]), random.choice([0.0, 3.0, 40.0]), random.choice([2.0, 64.0])


def a_grid(random, size):
    return (
        random.randint(5, 9 + size),
        random.randint(1, 5),
        random.randint(1, 5),
        *some_costs(random),
    )


def test_many_other_grids(learner):
    result = learner.call("step_seconds", 9, 4, 1, 1.0, 100.0, 8.0)
    for not_rounded_up in (236.0, 238.25):
        result.rule_out(not_rounded_up, "245.0", "Of 9 rows in 4 strips, the largest strip has 3.")
    real = [(70_000, 3, 2, 1e-8, 2e-4, 1.2e7), (101, 2, 3, 1e-9, 2e-6, 1e10)]
    learner.compare("step_seconds", [*seeded(a_grid), *real])


def choose(module, n, ranks, *costs):
    """The grid, its time by step_seconds, which is known to be right, and the times it saw."""
    step_seconds, seen = module.step_seconds, []

    def noting(*arguments, **keywords):
        seen.append(step_seconds(*arguments, **keywords))
        return seen[-1]

    module.step_seconds = noting
    try:
        grid = plain(lookup(module, "fastest_grid")(n, ranks, *costs))
    finally:
        module.step_seconds = step_seconds
    pair = isinstance(grid, list) and len(grid) == 2 and all(side in range(1, 999) for side in grid)
    return grid, step_seconds(n, *grid, *costs) if pair else None, seen


def judge(result, right, n, ranks, *costs):
    grid, seconds, seen = result.value
    expected = f"{tuple(right[0])}, which takes {right[1]:g} s"
    result.expect(seconds is not None, expected, "Return the pair (down, across).", repr(grid))
    got = f"{tuple(grid)}, which takes {seconds:g} s"
    result.expect(grid[0] * grid[1] <= ranks, expected, f"That needs over {ranks} ranks.", got)
    cause = "Is that faster grid among those you try? Try every shape, also with fewer ranks."
    if any(same(each, right[1]) for each in seen):
        cause = "You calculate that shorter time, but choose another."
        if seconds - right[1] < 1:  # Rounding cannot hide a whole second.
            cause += " Compare the exact times."
        cause += " If you keep the best time so far, start it at math.inf, and keep it up to date."
    result.expect(same(seconds, right[1]), expected, cause, got)


def compare(learner, cases):
    learner.compare(choose, cases, called=lambda *case: as_call("fastest_grid", *case), judge=judge)


def test_a_small_plate_is_fastest_on_one_rank(learner):
    compare(learner, [(4, 4, 1.0, 100.0, 8.0)])


def a_cluster(random, size):
    return random.randint(18, 60), random.randint(1, 2 + 2 * size), *some_costs(random)


def a_real_cluster(random, size):
    """A step may take less than a millisecond, and grids differ by less than a microsecond."""
    [n] = whole_numbers(random, 1, 64, 10 ** (2 + size % 4))
    costs = random.choice([1e-9, 1e-8]), random.choice([2e-6, 2e-4]), random.choice([1.2e7, 1e10])
    return n, random.choice([7, 12, 36, 64]), *costs


def test_many_other_clusters(learner):
    near_ties = [(n, 2, 1e-9, 2e-6, 1e10) for n in (64, 65)]  # Two ranks just lose, and just win.
    compare(learner, [*near_ties, *seeded(a_cluster), *seeded(a_real_cluster, count=24)])
