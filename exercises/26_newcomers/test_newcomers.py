from dataclasses import replace

from pilab.checks import lookup, plain, seeded, whole_numbers


def one_round(module, comm, counts, next_id):
    return lookup(module, "new_ids")(comm, counts[comm.rank], next_id)


def called(counts, next_id):
    return f"new_ids(comm, {counts}[comm.rank], {next_id})"


def ids_and_next(result):
    """Two results: every rank's ids, and every rank's next_id."""
    pairs = plain(result.value)
    result.expect(
        all(isinstance(p, list) and len(p) == 2 and isinstance(p[0], list) for p in pairs),
        "a pair from each rank: a list of ids, and a number",
    )
    return [replace(result, value=list(column)) for column in zip(*pairs, strict=True)]


def round_of(learner, counts, next_id):
    result = learner.probe_on_ranks(3, called(counts, next_id), one_round, counts, next_id)
    return ids_and_next(result)


def expect_following_on(result, *_):
    ids, _ = ids_and_next(result)
    right = [[10, 11], [12, 13, 14], [15]]
    for mistake, cause in [
        ([[10, 11], [10, 11, 12], [10]], "Every rank ignores the ids that earlier ranks take."),
        ([[12, 13], [15, 16, 17], [16]], "Each rank also skips over its own newcomers."),
        ([[10, 11], [13, 14, 15], [12]], "Each rank assumes that all counts equal its own."),
        ([[0, 1], [2, 3, 4], [5]], "The ids below next_id were used in earlier rounds."),
    ]:
        ids.rule_out(mistake, str(right), cause)
    ids.expect_equal(right)


def test_ids_continue_from_rank_to_rank(learner):
    case = ([2, 3, 1], 10)
    learner.compare(
        one_round, [case], ranks=3, every_order=True, called=called, judge=expect_following_on
    )


def test_every_rank_knows_where_the_next_round_starts(learner):
    _, following = round_of(learner, [2, 3, 1], 10)
    expected = "a next_id of 16 on every rank"
    for mistake, cause in [
        ([12, 15, 16], "That is where each rank's own ids end."),
        ([12, 13, 11], "Each rank adds only its own count."),
        ([16, None, None], "Only the root was given the total."),
        ([6, 6, 6], "That is the number of newcomers. Their ids began at 10."),
        ([15, 15, 15], "That is the last id that was used, not the first that is free."),
    ]:
        following.rule_out(mistake, expected, cause)
    following.expect(following.value == [16] * 3, expected)


def test_a_rank_may_have_no_newcomers(learner):
    ids, following = round_of(learner, [0, 2, 0], 5)
    ids.expect_equal([[], [5, 6], []])
    following.expect(following.value == [7] * 3, "a next_id of 7 on every rank")


def test_ranks_may_have_equal_counts(learner):
    ids, following = round_of(learner, [2, 2, 1], 5)
    cause = "Two ranks with the same count get the same ids. Find a rank's place by comm.rank."
    ids.rule_out([[5, 6], [5, 6], [9]], "[[5, 6], [7, 8], [9]]", cause)
    ids.expect_equal([[5, 6], [7, 8], [9]])
    following.expect(following.value == [10] * 3, "a next_id of 10 on every rank")


def test_large_ids_stay_exact(learner):
    start = 2**64 - 6
    ids, following = round_of(learner, [2, 2, 1], start)
    given = [each for part in ids.value for each in part]
    cause = ""
    if any(isinstance(each, float) for each in given):
        cause = "A float cannot hold ids as large as these. Python's int can."
    ids.expect_equal([[start, start + 1], [start + 2, start + 3], [start + 4]], cause)
    following.expect_equal([start + 5] * 3)


def test_many_other_rounds(learner):
    for ranks in (3, 1):

        def some_round(random, size, ranks=ranks):
            counts = random.choices([0, 1, 2, 5, 300][: size + 1], k=ranks)
            return counts, *whole_numbers(random, 1, 0, 2**64 - 1000)

        cases = [([1] * ranks, 0), *seeded(some_round, count=8 * ranks, largest=4)]
        learner.compare(one_round, cases, ranks=ranks, called=called)
