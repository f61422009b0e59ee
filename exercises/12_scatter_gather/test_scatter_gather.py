from pilab.checks import counted, lookup, plain, rehearsed_calls, seeded, whole_numbers

NUMBERS = [6, 7, 27, 97, 1, 871, 12]
CLIMBS_PAST_63_BITS = 8_528_817_511


def watched(module, comm, numbers):
    """What all_steps returns on this rank, and the numbers that this rank worked on."""
    steps, done = lookup(module, "steps"), []
    module.steps = lambda number: done.append(number) or steps(number)
    try:
        return lookup(module, "all_steps")(comm, numbers if comm.rank == 0 else None), done
    except ValueError as error:
        if str(error).startswith("expecting"):
            error.args = (f"{error}. scatter needs one item for each rank: split the list first.",)
        raise
    finally:
        module.steps = steps


def compare(learner, ranks, cases, judge, every_order=False):
    learner.compare(
        watched,
        cases,
        ranks=ranks,
        every_order=every_order,
        judge=judge,
        called=lambda numbers: f"all_steps(comm, {numbers} if comm.rank == 0 else None)",
        seconds=2,
    )


def right_on_rank_0(result, reference, numbers):
    found, right = plain(result.value[0][0]), reference[0][0]
    expected, got = f"{right} on rank 0", f"{found} on rank 0"
    result.expect(found is not None, expected, "Rank 0 returns nothing.", got)
    result.expect(isinstance(found, list), expected, got=got)
    cause = "gather gives one item for each rank, here a list. Join those lists into one."
    result.expect(not any(isinstance(item, list) for item in found), expected, cause, got)
    if found == right:
        return
    cause = ""
    if any(hasattr(n, "dtype") and n > 2**31 for _, done in result.value for n in done):
        cause = (
            "steps is given a NumPy number, which is too small for the numbers on the way to 1. "
            "Keep the shares as Python lists."
        )
    elif found == numbers:
        cause = "These are the numbers themselves. Gather the results, not the shares."
    elif found == right * len(result.value):
        cause = "Every rank works on the whole list. Each needs only its own share."
    elif len(found) == len(right) and all(found.count(n) == right.count(n) for n in right):
        cause = "The order is lost. Put the results together the way that the numbers were cut up."
    result.fail(expected, cause, got)


def right_and_fair(result, reference, numbers):
    right_on_rank_0(result, reference, numbers)
    calls = [len(done) for _, done in result.value]
    got = f"{calls} calls of steps, in rank order"
    expected = f"{counted(len(numbers), 'call')} in all, and no rank with 2 more than another"
    cause = "Numbers are worked on more than once. Each rank needs only its own share."
    result.expect(sum(calls) <= len(numbers), expected, cause, got)
    result.expect(sum(calls) == len(numbers), expected, "Call steps for each number.", got)
    cause = "Some ranks are idle while others work. Give every rank a fair share."
    result.expect(max(calls) - min(calls) <= 1, expected, cause, got)


def some_numbers(random, size):
    return (whole_numbers(random, size, 1, 10**6),)


def test_rank_0_gets_every_result_in_order(learner):
    compare(learner, 3, [(NUMBERS,)], right_on_rank_0, every_order=True)


def test_every_rank_does_a_fair_share(learner):
    compare(learner, 3, [(NUMBERS,)], right_and_fair)


def test_there_may_be_fewer_numbers_than_ranks(learner):
    compare(learner, 3, [(NUMBERS[:count],) for count in range(3)], right_and_fair)


def test_other_lists_work_on_other_numbers_of_ranks(learner):
    for ranks in (1, 2, 3):
        compare(learner, ranks, seeded(some_numbers, count=10, largest=9), right_and_fair)


def test_large_numbers_stay_exact(learner):
    compare(learner, 3, [([6, 7, CLIMBS_PAST_63_BITS],)], right_and_fair)


def numbers_done(module, count, size):
    def action(comm):
        module.all_steps(comm, list(range(1, count + 1)) if comm.rank == 0 else None)

    return sum(map(len, rehearsed_calls(module, "steps", size, action)))


def test_no_number_is_lost_on_many_ranks(learner):
    learner.expect_none_lost("all_steps on {} numbers".format, numbers_done, "number")
