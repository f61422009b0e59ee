import math

import numpy as np

from pilab.checks import lookup, lost_digits, seeded, strictly

TOO_SMALL_TO_LOSE = 1.1e-14  # 9,999 of them come to over 1e-10


def called(shares, repeats=1):
    times = f" * {repeats}" if repeats > 1 else ""
    return f"total(comm, {shares}[comm.rank]{times})"


def shared_and_alone(module, comm, shares, repeats):
    """This rank's total, and the total that it gives alone with all of the values, sorted."""
    total = lookup(module, "total")
    everything = sorted(value for share in shares for value in share * repeats)
    return total(comm, shares[comm.rank] * repeats), total(comm.Split(comm.rank), everything)


def expect_one_float(result):
    totals = [shared for shared, _ in result.value]
    cause = "Only rank 0 is given the total." if totals[0] and totals[1:] == [None] * 2 else ""
    alike = all(isinstance(total, float) and total == totals[0] for total in totals)
    result.expect(alike, "the same float on every rank", cause, got=str(totals))
    return result.value[0]


def expect_steady(result):
    shared, alone = expect_one_float(result)
    result.expect(
        shared == alone,
        "the same total, to the last bit",
        got=f"{shared}, but {alone} if `comm` has one rank, which holds all the values, sorted",
    )


def expect_accurate(result, shares, repeats, cause=""):
    total, _ = expect_one_float(result)
    exact = math.fsum(value for share in shares for value in share * repeats)
    allowed = 1e-10 if abs(exact) < 1000 else 1e-12 * abs(exact)
    got = f"{total}, which is wrong by {abs(total - exact):.1e}"
    cause = lost_digits(total, exact) or cause
    result.expect(abs(total - exact) <= allowed, f"{exact}, to within {allowed:.0e}", cause, got)


def dealt(learner, shares, repeats=1):
    return learner.probe_on_ranks(3, called(shares, repeats), shared_and_alone, shares, repeats)


def test_every_rank_gets_the_total(learner):
    shares = [[1.5], [], [2.25, -0.5]]
    expect_accurate(dealt(learner, shares), shares, 1)


def test_the_total_is_the_same_however_the_values_are_shared(learner):
    expect_steady(dealt(learner, [[1e6, 0.1], [-1e6], [0.2]]))


def test_the_total_is_accurate(learner):
    shares = [[1e6], [-999_999.5], [1 / 3]]
    expect_accurate(dealt(learner, shares), shares, 1)


def test_equal_entries_are_added_accurately_too(learner):
    for entry in (0.01, 1 / 30, TOO_SMALL_TO_LOSE):
        shares = [[entry]] * 3
        cause = "Equal entries all round the same way, so their errors add up."
        expect_accurate(dealt(learner, shares, 3333), shares, 3333, cause)


def some_ledger(random, size):
    values = [random.choice([-1, 1, 1]) * 10 ** random.uniform(-15, -2) for _ in range(size % 3)]
    for _ in range(size // 2):
        credit = random.uniform(1e5, 1e6)
        values += [credit, random.choice([0.0, 0.01, 0.001]) - credit]
    if size == 3:
        values = [random.choice([-1e6, 1e6])] * size  # nothing cancels
    shares = [[], [], []]
    for value in random.sample(values, len(values)):
        random.choice(shares).append(value)
    return shares, random.choice([1, 1, 1000])


def test_many_other_ledgers(learner):
    def judge(result, _, shares, repeats):
        expect_steady(result)
        expect_accurate(result, shares, repeats)

    cases = seeded(some_ledger, count=28, largest=6)
    learner.compare(shared_and_alone, cases, ranks=3, called=called, judge=judge)


def test_little_is_sent(learner):
    def bytes_passed(module, comm):
        values = np.random.default_rng(comm.rank).uniform(-1e6, 1e6, 3333).tolist()
        conduct = strictly(module, comm, lambda watched: lookup(module, "total")(watched, values))
        return sum(call.size for call in conduct.calls)

    passed = learner.probe_on_ranks(
        3, "total(comm, values), with 3333 values per rank,", bytes_passed
    )
    most = max(passed.value)
    passed.expect(
        most <= 2000,
        "at most 2000 bytes from each rank",
        "That is enough for all of its values. Let each rank add up its own."
        if most > 20_000
        else "",
        got=f"a rank passed {most:,} bytes to MPI",
    )
