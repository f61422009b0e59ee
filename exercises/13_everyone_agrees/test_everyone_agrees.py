from pilab.checks import brief, lookup, plain, same, seeded

MOST_ROUNDS = 30


class NeverStops(BaseException):
    pass


def share(module, comm, target):
    # A communicator of its own, so that an unmatched call cannot upset the next check.
    return lookup(module, "share_target")(comm.Dup(), target if comm.rank == 0 else None)


def play(module, comm, scores, target):
    """Each rank scores its own list, and then 1 a round."""
    rounds = iter([*scores[comm.rank], *[1] * MOST_ROUNDS])

    def play_round():
        if (hits := next(rounds, None)) is None:
            raise NeverStops
        return hits

    try:
        return lookup(module, "play_until")(comm, play_round, target)
    except NeverStops:
        return "never stops"


def compare(learner, ranks, games, every_order=False):
    learner.compare(
        play,
        games,
        ranks=ranks,
        every_order=every_order,
        judge=agreed_and_right,
        called=lambda scores, target: (
            f"play_until(comm, play_round, {target}), where the ranks score {scores}, "
            "and then 1 per round,"
        ),
        seconds=2,
    )


def agreed_and_right(result, reference, scores, target):
    pairs, (rounds, total) = plain(result.value), reference[0]
    expected = f"{brief(reference[0])} on every rank"
    cause = "The pair is in the wrong order: the rounds come first."
    if rounds != total:
        result.rule_out([(total, rounds)] * len(pairs), expected, cause)
    if not all(same(pair, pairs[0]) for pair in pairs):
        cause = (
            "The ranks disagree. Each needs the team's total in every round, even if it scored 0."
        )
        result.fail(expected, cause)
    if total == target and isinstance(pairs[0], list) and pairs[0][:1] == [rounds + 1]:
        result.fail(expected, "They keep playing although the total is exactly the target.")
    result.expect(same(pairs[0], reference[0]), expected)


def games_for(ranks):
    def game(random, size):
        scores = [random.choices([0, 0, 1, 2, 3], k=size + 1) for _ in range(ranks)]
        return scores, max(1, sum(map(sum, scores)) - random.choice([0, 0, 1, 2]))

    return seeded(game, count=10, largest=3)


def test_every_rank_learns_the_target(learner):
    for ranks, target in [(3, 20), (3, 0), (2, 7), (1, 7)]:
        called = f"share_target(comm, {target} if comm.rank == 0 else None)"
        known = learner.probe_on_ranks(ranks, called, share, target, seconds=2)
        cause = (
            "The other ranks got nothing. Do they call the collective, and keep what it returns?"
        )
        if ranks > 1:
            known.rule_out([target] + [None] * (ranks - 1), f"{target} on every rank", cause)
        known.expect_equal([target] * ranks)


def test_every_rank_stops_in_the_same_round(learner):
    compare(learner, 3, [([[1, 2, 3, 1], [2, 1, 1, 1], [3, 1, 2, 1]], 14)], every_order=True)


def test_a_rank_with_no_hits_still_takes_part(learner):
    compare(learner, 3, [([[2, 2, 1, 1], [0, 0, 3, 1], [1, 0, 1, 1]], 9)])


def test_other_games_end_correctly_on_any_number_of_ranks(learner):
    for ranks in (1, 2, 3):
        compare(learner, ranks, games_for(ranks))
