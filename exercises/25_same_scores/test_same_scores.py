import copy

from pilab.checks import lookup, seeded

PLAYERS = [3, 14, 15, 92, 65, 35, 8]
HUGE = [2**53 + 1, 2**63 + 65, 2**64 - 2, 2**64 - 1]


def league(learner, players, seed=1, ranks=3):
    result = learner.call_on_ranks(ranks, "all_scores", players, seed)
    expect_every_id(result, result.value, players)
    return result


def expect_every_id(result, leagues, players):
    expected = "on every rank, the same dictionary, with a score for each id"
    result.expect(all(isinstance(each, dict) for each in leagues), expected, got=str(leagues))
    ids = [int(player) for player in leagues[0]]
    if set(ids) != set(players) and set(map(float, ids)) == set(map(float, players)):
        cause = (
            "The ids were rounded to floats, as NumPy does if small and huge ones share an array."
        )
        result.fail(f"the ids {players}", cause, f"the ids {ids}")
    agree = all(each == leagues[0] for each in leagues)
    result.expect(agree and set(ids) == set(players), expected, got=str(leagues))


def together_and_apart(module, comm, players, seed):
    all_scores = lookup(module, "all_scores")
    together = all_scores(comm, list(players), seed)
    return together, [all_scores(comm, [player], seed) for player in players]


def count_calls(module, comm):
    score, calls = lookup(module, "score"), []
    module.score = lambda generator: calls.append(generator) or score(generator)
    try:
        module.all_scores(comm, list(PLAYERS), 1)
    finally:
        module.score = score
    return len(calls)


def first_to_share_darts(module, comm, seeds, players):
    """Two pairs of a seed and an id whose darts have a number in common, if there are any."""
    score, darts, owners = lookup(module, "score"), {}, {}

    def watched(generator):
        numbers = copy.deepcopy(generator).random(200).tolist()
        darts[value := score(generator)] = numbers
        return value

    module.score = watched
    try:
        for seed in seeds:
            for player in players:
                value = module.all_scores(comm, [player], seed)[player]
                for number in darts.get(value, [value]):
                    if owners.setdefault(number, (seed, player)) != (seed, player):
                        return owners[number], (seed, player)
    finally:
        module.score = score
    return None


def expect_own_darts(learner, seeds):
    limits = [10**power for power in (2, 3, 4, 5, 6, 9)] + [2**power for power in (16, 31, 32, 63)]
    players = [*range(13), *limits, 2**32 + 7, 2**61 - 1, 1_000_003, *HUGE]
    called = "all_scores(comm, [player], seed), for many players and seeds,"
    result = learner.probe_on_ranks(1, called, first_to_share_darts, seeds, players)
    if result.value[0] is None:
        return
    (seed, player), (other_seed, other) = result.value[0]
    cause = ""
    if player == other:
        cause = "The seed, or a part of it, is not used."
    elif player + (seed << 32) == other + (other_seed << 32):
        cause = (
            "The upper 32 bits of a large id take the place of the seed. That also happens with "
            "the list [id, seed]. Give the id as the spawn_key of a SeedSequence."
        )
    elif seed != other_seed:
        cause = "Two pairs of seed and id give one stream, as 1 + 2 and 2 + 1 give one sum."
    elif float(player) == float(other):
        cause = "These ids are equal as floats. Keep them as whole numbers."
    elif (player - other) % 2**32 == 0:
        cause = "These ids differ only above their lowest 32 bits. Use the whole id."
    elif hash(player) == hash(other):
        cause = "Python's hash() gives these two ids the same number. Use the id itself."
    calls = f"all_scores(comm, [{player}], {seed}) and all_scores(comm, [{other}], {other_seed})"
    result.fail("no dart in common", cause, f"the same darts in {calls}")


def test_scores_are_the_same_on_any_number_of_ranks(learner):
    three, again = league(learner, PLAYERS), league(learner, PLAYERS)
    cause = "The same call gives other scores each time, so some darts do not come from the seed."
    again.expect(again.value == three.value, f"{three.value[0]}", cause, f"{again.value[0]}")
    for ranks in (2, 1):
        fewer = league(learner, PLAYERS, ranks=ranks)
        for player in PLAYERS:
            fewer.expect(
                fewer.value[0][player] == three.value[0][player],
                f"{three.value[0][player]:.4f}, as on 3 ranks",
                "The darts depend on the rank, or on who drew from the same generator before.",
                got=f"player {player} scored {fewer.value[0][player]:.4f}",
            )


def test_a_score_does_not_depend_on_who_else_plays(learner):
    def some_players(random, size):
        return random.sample([0, 1, *PLAYERS[:2], *HUGE], size), random.choice([0, 1, 2**32 - 1])

    def as_when_alone(result, _, players, seed):
        expect_every_id(result, [together for together, _ in result.value], players)
        together, apart = result.value[0]
        for player, alone in zip(players, apart, strict=True):
            expected = f"{alone}, as all_scores(comm, [{player}], {seed}) gives"
            result.expect(alone == {player: together[player]}, expected, got=f"{together}")

    learner.compare(
        together_and_apart,
        seeded(some_players, count=15, largest=4),
        ranks=3,
        judge=as_when_alone,
        called=lambda players, seed: f"all_scores(comm, {players}, {seed})",
    )


def test_no_two_players_throw_the_same_darts(learner):
    expect_own_darts(learner, [1])


def test_another_seed_gives_new_darts(learner):
    expect_own_darts(learner, [0, 1, 2, 11, 100, 1000, 10**6, 2**16, 2**31])


def test_the_ranks_share_the_work(learner):
    calls = learner.probe_on_ranks(3, f"all_scores(comm, {PLAYERS}, 1)", count_calls)
    calls.expect(
        sum(calls.value) == len(PLAYERS) and all(calls.value),
        f"{len(PLAYERS)} calls of score in all, and some on each rank",
        got=f"the ranks called score {calls.value} times",
    )
