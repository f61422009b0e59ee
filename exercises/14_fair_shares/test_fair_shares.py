import itertools
import numbers

from pilab.checks import INEXACT_SHARE, inexact_shares, lookup, plain, seeded


def every_share(module, rows, size):
    return [lookup(module, "my_rows")(rows, rank, size) for rank in range(size)]


def for_each_rank(rows, size):
    return f"[my_rows({rows}, rank, {size}) for rank in range({size})]"


def shares_of(learner, rows, size):
    return learner.probe(for_each_rank(rows, size), every_share, rows, size)


def pairs_in(shares):
    expected = "two whole numbers, start and stop, from each rank"
    for share in plain(shares.value):
        shares.expect(isinstance(share, list) and len(share) == 2, expected)
        cause = "range refuses a float, such as `/` gives. `//` keeps whole numbers whole."
        shares.expect(not any(isinstance(end, float) for end in share), expected, cause)
        shares.expect(all(isinstance(end, numbers.Integral) for end in share), expected)
    return plain(shares.value)


def why_no_fit(pairs, rows):
    share, extra = divmod(rows, len(pairs))
    as_in_the_starter = [[rank * share, (rank + 1) * share] for rank in range(len(pairs))]
    if pairs == as_in_the_starter:
        return "The remainder is lost: nobody has the last rows."
    if [[start, stop + 1] for start, stop in pairs] == as_in_the_starter:
        return "Each stop is one too low: range(start, stop) leaves out stop itself."
    if extra and share and all(start == rank * share for rank, (start, _) in enumerate(pairs)):
        return "The starts ignore the extra rows of the ranks before."
    return ""


def expect_a_fit(shares, rows, cause=""):
    pairs = pairs_in(shares)
    cause = cause or why_no_fit(pairs, rows)
    shares.expect(pairs[0][0] == 0, "rank 0 to start at 0", cause)
    for rank, ((_, stop), (start, _)) in enumerate(itertools.pairwise(pairs)):
        expected = f"rank {rank + 1} to start where rank {rank} stops, at {stop}, not at {start}"
        shares.expect(start == stop, expected, cause)
    expected = f"the last rank to stop at {rows}, not at {pairs[-1][1]}"
    shares.expect(pairs[-1][1] == rows, expected, cause)


def expect_fairness(shares, rows, cause=""):
    expect_a_fit(shares, rows, cause)
    lengths = [stop - start for start, stop in plain(shares.value)]
    share, extra = divmod(rows, len(lengths))
    if not cause and lengths.count(share) == len(lengths) - 1 and share + extra in lengths:
        cause = "One rank has all of the remainder, and the others wait for it. Share it."
    expected = "lengths that differ by one at most"
    shares.expect(max(lengths) - min(lengths) <= 1, expected, cause, f"lengths of {lengths}")


def test_rows_that_divide_evenly_are_shared_evenly(learner):
    expect_fairness(shares_of(learner, 12, 4), 12)


def test_every_row_goes_to_exactly_one_rank(learner):
    for rows, size in [(11, 4), (10, 3), (100, 7), (5, 1)]:
        expect_a_fit(shares_of(learner, rows, size), rows)


def test_no_share_is_more_than_one_row_longer_than_another(learner):
    for rows, size in [(11, 4), (9, 4), (100, 7), (23, 12)]:
        expect_fairness(shares_of(learner, rows, size), rows)


def test_there_may_be_more_ranks_than_rows(learner):
    for rows, size in [(3, 5), (1, 4), (0, 2)]:
        expect_fairness(shares_of(learner, rows, size), rows)


def compare_tables(learner, tables, cause=""):
    learner.compare(
        every_share,
        tables,
        judge=lambda shares, _, rows, size: expect_fairness(shares, rows, cause),
        called=for_each_rank,
    )


def test_many_other_tables(learner):
    compare_tables(learner, itertools.product(range(32), range(1, 13)))
    on_many_ranks = [(rows + more, size) for rows, size in inexact_shares(49) for more in (0, size)]
    compare_tables(learner, on_many_ranks, INEXACT_SHARE)


def huge_table(random, size):
    return random.choice([2**53, 10**17, 10**18]) - random.randint(0, 50), 1 + size * size


def test_a_huge_table_is_shared_exactly(learner):
    cause = (
        "Small tables are right, so digits are lost. A float holds about 16, and a NumPy integer "
        "19. Python's own whole numbers, with `//` and `%`, have no limit."
    )
    compare_tables(learner, seeded(huge_table, count=40), cause)
