from pilab.checks import brief, lookup, lost_decimals, rehearsed_calls, same

CASES = [(3, 12), (3, 300_000), (2, 10), (2, 2), (1, 5)]  # ranks, samples


def watched(module, comm, samples):
    """What estimate_pi returns on this rank, the darts that it throws, and their hits."""
    count_hits, thrown, hits = lookup(module, "count_hits"), [], []

    def noting(generator, samples):
        count_hits(generator, samples)
        thrown.append(samples)
        # The hits differ from rank to rank, whatever the darts. With one dart each, all miss.
        hits.append(samples // (comm.rank + 1) if samples > 1 else 0)
        return hits[-1]

    module.count_hits = noting
    try:
        return lookup(module, "estimate_pi")(comm, samples, 7), sum(thrown), sum(hits)
    finally:
        module.count_hits = count_hits


def run(learner, ranks, samples):
    called = f"estimate_pi(comm, {samples}, 7), with the check's own count_hits,"
    result = learner.probe_on_ranks(ranks, called, watched, samples, seconds=1)
    return result, *map(list, zip(*result.value, strict=True))


def shares_alone(module, world, samples):
    ranks = world.size
    estimate_pi = lookup(module, "estimate_pi")
    calls = rehearsed_calls(module, "count_hits", ranks, lambda comm: estimate_pi(comm, samples, 7))
    return [sum(thrown for _, thrown in mine) for mine in calls]


def expect_shares(result, thrown, ranks, samples):
    right = [samples // ranks] * ranks
    cause = "Every rank throws all of the darts." if thrown == [samples] * ranks else ""
    result.expect(thrown == right, f"{right} darts thrown", cause, f"{thrown} darts thrown")


def test_python_can_load_the_file(learner):
    learner.probe_on_ranks(3, "import share_the_darts", lambda module, comm: None)


def test_step_1_each_rank_throws_its_share(learner):
    for ranks, samples in CASES:
        called = f"estimate_pi(comm, {samples}, 7)"
        alone = learner.probe_on_ranks(ranks, called, shares_alone, samples, seconds=1)
        if alone.value[0] != [samples // ranks] * ranks:
            result, _, thrown, _ = run(learner, ranks, samples)
            expect_shares(result, thrown, ranks, samples)


def test_step_2_rank_0_returns_the_estimate_from_all_the_hits(learner):
    for ranks, samples in CASES:
        result, returned, thrown, hits = run(learner, ranks, samples)
        expect_shares(result, thrown, ranks, samples)
        right = 4 * sum(hits) / samples
        no_hits = "The total is 0, which `if` treats as False. Ask for the rank instead."
        mistakes = [
            (None, "Rank 0 returns nothing." if right else no_hits),
            (4 * hits[0] / samples, "Step 1 is done. But these are rank 0's hits alone."),
            (4 * hits[0] * ranks / samples, "The other ranks' hits never reach rank 0."),
            (right * ranks, "All the hits are divided by one rank's share of the samples."),
            (right + 4 * hits[0] / samples, "Rank 0's hits are counted twice."),
            (sum(hits), "That is the total of the hits, not an estimate of pi."),
        ]
        cause = next((cause for value, cause in mistakes if same(returned[0], value)), "")
        expected = f"{right:g} on rank 0, since the ranks' hits were {hits}"
        if not same(returned[0], right) and (rounded := lost_decimals(returned[0], right)):
            result.fail(f"{right} on rank 0", rounded, f"{returned[0]} on rank 0")
        result.expect(same(returned[0], right), expected, cause, f"{brief(returned[0])} on rank 0")
