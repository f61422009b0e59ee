from math import isclose
from random import Random

from pilab.checks import plain, seeded

EVEN = [1.0] * 7


def survey(slowness, rounds=EVEN, odd=()):
    """Slightly noisy times. Each of `odd` is a node, a round and a factor for that one time."""
    noise = Random(36)
    times = {
        f"node{number:02}": [factor * each * noise.uniform(0.997, 1.003) for each in rounds]
        for number, factor in enumerate(slowness, 1)
    }
    for name, index, factor in odd:
        times[name][index] *= factor
    return {name: [float(f"{time:.4g}") for time in row] for name, row in times.items()}


def names_in(result, expected):
    names = plain(result.value)
    listed = isinstance(names, list | set) and all(isinstance(name, str) for name in names)
    result.expect(listed, f"a list of names: {expected}")
    return sorted(names)


def expect_names(result, right, *mistakes):
    """Each mistake is the names that it gives, and its cause."""
    names = names_in(result, sorted(right))
    cause = next((cause for mistake, cause in mistakes if names == mistake), "")
    result.expect(names == sorted(right), str(sorted(right)), cause)


def test_slow_nodes_are_named_and_an_even_cluster_has_none(learner):
    expect_names(
        learner.call("slow_nodes", survey([1, 1.03, 1, 1, 1])),
        [],
        (["node02"], "Some node is always the slowest. node02 is only 3% behind."),
    )
    expect_names(
        learner.call("slow_nodes", survey([1, 1.18, 1, 3, 1])),
        ["node02", "node04"],
        (
            ["node04"],
            "node02 is left out, though it takes 18% longer than a typical node.",
        ),
    )


def test_one_unusual_round_changes_no_verdict(learner):
    times = survey([1, 1.2, 1, 1, 1], odd=[("node03", 2, 10), ("node02", 4, 0.5)])
    accused = "node03 is named, though it is slow in only one round."
    cleared = "node02 is left out, though it is slow in every round but one."
    expect_names(
        learner.call("slow_nodes", times),
        ["node02"],
        (["node02", "node03"], accused),
        (["node03"], f"{accused} {cleared}"),
        ([], cleared),
    )


def test_a_fast_node_does_not_make_the_others_slow(learner):
    cause = "These four are the typical nodes. They are slow only beside node01, or beside a mean."
    expect_names(
        learner.call("slow_nodes", survey([0.25, 1, 1, 1, 1])),
        [],
        (["node02", "node03", "node04", "node05"], cause),
        (["node01"], "node01 differs from the rest, but it is faster."),
    )


def test_rounds_that_are_slow_for_everyone_mislead_nobody(learner):
    times = survey([1, 1.2, 1, 1, 1], [1, 1, 1, 1, 2, 2, 2], odd=[("node03", 0, 10)])
    cause = (
        "node03 is behind in only one round. Its median is high because three others are slow "
        "for everyone. Compare the times within each round first."
    )
    expect_names(learner.call("slow_nodes", times), ["node02"], (["node02", "node03"], cause))


def some_survey(random, size):
    nodes, rounds = 5 + size // 2, random.randint(5, 8)
    unusual = random.sample([random.choice([0.25, 0.8]), 1, 1.04, 1.16, 1.16, 3], (nodes - 1) // 2)
    slowness = random.sample(unusual + [1] * (nodes - len(unusual)), nodes)
    scale = random.choice([0.001, 1, 100])
    odd = (
        f"node{random.randint(1, nodes):02}",
        random.randrange(rounds),
        random.choice([0.1, 1, 9]),
    )
    times = survey(slowness, [scale * random.choice([1, 1, 2, 5]) for _ in range(rounds)], [odd])
    return (dict(random.sample(list(times.items()), nodes)),)


def test_many_other_surveys(learner):
    learner.compare(
        "slow_nodes",
        seeded(some_survey, count=100),
        judge=lambda result, right, _: expect_names(result, right),
    )


def expect_soonest(result, right, seconds):
    def job(names):
        return max(seconds[name] for name in names) / len(names)

    expected = f"{sorted(right)}, with which the job takes {job(right):.6g} s"
    names = names_in(result, expected)
    result.expect(names and names == sorted(set(names) & set(seconds)), expected)
    got = f"{names}, with which the job takes {job(names):.6g} s"
    result.expect(isclose(job(names), job(right)), expected, got=got)


def expect_choice(learner, seconds, right):
    expect_soonest(learner.call("nodes_to_use", seconds), right, seconds)


def test_a_slow_node_is_dropped_only_if_that_helps(learner):
    expect_choice(learner, {"a": 60, "b": 100, "c": 60}, ["a", "c"])
    expect_choice(learner, {"a": 60, "b": 80, "c": 60}, ["a", "b", "c"])


def test_the_best_choice_may_drop_several_nodes(learner):
    expect_choice(learner, {"a": 130, "b": 60, "c": 130, "d": 60}, ["b", "d"])


def some_nodes(random, size):
    scale = random.choice([1, 1024, 1 / 1024])
    names = [f"node{number}" for number in random.sample(range(1, 41), size + 1)]
    return ({name: scale * random.choice([9, 20, 29, 30, 31, 60, 61, 100]) for name in names},)


def test_many_other_clusters(learner):
    cases = [*seeded(some_nodes), some_nodes(Random(36), 39)]
    learner.compare("nodes_to_use", cases, judge=expect_soonest)
