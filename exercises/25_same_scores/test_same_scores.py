PLAYERS = [3, 14, 15, 92, 65, 35, 8]
CALL = "all_scores(comm, players, seed)"


def on_teams(module, comm, teams, players, seed):
    """Split the ranks into teams, each of which scores the whole league by itself."""
    return module.all_scores(comm.Split(teams[comm.rank]), list(players), seed)


def count_calls(module, comm):
    score, calls = module.score, []
    module.score = lambda generator: calls.append(generator) or score(generator)
    try:
        module.all_scores(comm, list(PLAYERS), 1)
    finally:
        module.score = score
    return len(calls)


def league(learner, players, seed=1, teams=(0, 0, 0), called=None):
    called = called or f"all_scores(comm, {players}, {seed})"
    result = learner.probe_on_ranks(3, called, on_teams, teams, players, seed)
    result.expect(
        all(isinstance(each, dict) and set(each) == set(players) for each in result.value),
        "on every rank, a dictionary with a score for each id",
        "Keep the last line, which collects every rank's scores, and keep the ids as they are.",
    )
    return result


def test_scores_are_the_same_on_any_number_of_ranks(learner):
    three = league(learner, PLAYERS).value[0]
    fewer = league(learner, PLAYERS, teams=(0, 1, 1), called=f"{CALL} on 1, on 2 and")
    for player in PLAYERS:
        scores = [fewer.value[0][player], fewer.value[1][player], three[player]]
        fewer.expect(
            len(set(scores)) == 1,
            "one score, three times",
            "The darts depend on the rank, or on who drew from the same generator before. "
            "Or is there no seed at all?",
            got=f"player {player} scored " + ", ".join(f"{each:.4f}" for each in scores),
        )


def test_a_score_does_not_depend_on_who_else_plays(learner):
    before = league(learner, PLAYERS).value[0]
    after = league(learner, PLAYERS[:1:-1])
    for player, score in after.value[0].items():
        after.expect(
            score == before[player],
            f"{before[player]:.4f}, as in the league {PLAYERS}",
            "The darts depend on the player's place in the list, and that has changed.",
            got=f"player {player} scored {score:.4f}",
        )


def test_no_two_players_throw_the_same_darts(learner):
    pairs = [
        (1, 2, "Every player's generator starts from the same place."),
        (7, 2**32 + 7, "These ids differ only above their lowest 32 bits. Use the whole id."),
        (2**64 - 2, 2**64 - 1, "These ids are equal as floats. Keep them as whole numbers."),
    ]
    for first, second, cause in pairs:
        result = league(learner, [first, second])
        scores = result.value[0]
        got = f"both scored {scores[first]:.4f}"
        result.expect(scores[first] != scores[second], "two different scores", cause, got)


def test_another_seed_gives_new_darts(learner):
    players = [0, 1, 2, 3]
    before = league(learner, players, seed=1).value[0]
    after = league(learner, players, seed=2)
    after.expect(after.value[0] != before, "not the scores of seed 1", "The seed is not used.")
    repeated = set(after.value[0].values()) & set(before.values())
    after.expect(
        not repeated,
        "none of the scores that seed 1 gave",
        "Different pairs of seed and id give one stream, as 1 + 2 and 2 + 1 give one sum.",
        got=f"{len(repeated)} of the 4 scores were seen under seed 1",
    )


def test_the_ranks_share_the_work(learner):
    calls = learner.probe_on_ranks(3, f"{CALL} for {len(PLAYERS)} players", count_calls)
    calls.expect(
        sum(calls.value) == len(PLAYERS) and all(calls.value),
        f"{len(PLAYERS)} calls in all, and some on each rank",
        "Each rank should score its own share of the players, and no others.",
        got=f"the ranks called score {calls.value} times",
    )
