import random

EVEN = [1.0] * 7


def survey(slowness, rounds=EVEN, odd=()):
    """Times with 1% of noise. Each of `odd` is a node, a round and a factor for that one time."""
    noise = random.Random(36)
    times = {
        f"node{number:02}": [factor * each * noise.uniform(0.99, 1.01) for each in rounds]
        for number, factor in enumerate(slowness, 1)
    }
    for name, index, factor in odd:
        times[name][index] *= factor
    return times


def expect_names(result, names, cause):
    got = result.value
    listed = isinstance(got, list | tuple | set) and all(isinstance(name, str) for name in got)
    result.expect(listed, str(names), "Return a list of names, which may be empty.")
    result.expect(sorted(got) == names, str(names), cause)


def expect_slow(learner, described, times, names, cause):
    rows = "".join(f"\n{name}: {[round(t, 2) for t in row]}" for name, row in times.items())
    called = f"slow_nodes(times), with {described}:{rows}"
    result = learner.probe(called, lambda module: module.slow_nodes(times))
    expect_names(result, names, cause)


def test_slow_nodes_are_named_and_an_even_cluster_has_none(learner):
    cause = "Some node is always the slowest. It is slow only if it is well behind a typical one."
    expect_slow(learner, "five nodes within 3%", survey([1, 1.03, 1, 1, 1]), [], cause)
    cause = "Name all that take 15% longer than a typical node. One wild node drags a mean along."
    times = survey([1, 1.18, 1, 3, 1])
    expect_slow(learner, "node02 18% slow, node04 200%", times, ["node02", "node04"], cause)


def test_one_odd_round_neither_accuses_nor_clears(learner):
    times = survey([1, 1.2, 1, 1, 1], odd=[("node03", 2, 10), ("node02", 4, 0.5)])
    described = "node02 slow in all rounds but one, node03 in only one"
    cause = "A mean, a best time or a worst time can be decided by a single round."
    expect_slow(learner, described, times, ["node02"], cause)


def test_a_fast_node_does_not_make_the_others_slow(learner):
    cause = "The standard is the typical node, and neither the fastest nor the mean is that."
    expect_slow(learner, "node01 four times as fast", survey([0.25, 1, 1, 1, 1]), [], cause)


def test_rounds_that_are_slow_for_everyone_mislead_nobody(learner):
    times = survey([1, 1.2, 1, 1, 1], [1, 1, 1, 1, 2, 2, 2], odd=[("node03", 0, 10)])
    described = "node02 slow, node03 held up once, three rounds slow for all"
    cause = "Compare each time with the others of the same round, before you sum up a node."
    expect_slow(learner, described, times, ["node02"], cause)


def test_a_slow_node_is_dropped_only_if_that_helps(learner):
    for slow, names, cause in [
        (
            100,
            ["a", "c"],
            "Three nodes take 100 / 3 s, since all wait for b. How long do two take?",
        ),
        (80, ["a", "b", "c"], "b is slow, but without it the others' shares grow. Work out both."),
    ]:
        expect_names(learner.call("nodes_to_use", {"a": 60, "b": slow, "c": 60}), names, cause)


def test_the_best_choice_may_drop_several_nodes(learner):
    chosen = learner.call("nodes_to_use", {"a": 130, "b": 60, "c": 130, "d": 60})
    expect_names(chosen, ["b", "d"], "Dropping one slow node gains nothing while its twin remains.")


def test_forty_nodes_are_no_trouble(learner):
    seconds = {f"node{number:02}": 60 + 10 * (number > 37) for number in range(1, 41)}
    chosen = learner.probe(
        "nodes_to_use(37 nodes of 60 s and 3 of 70 s), which has too many subsets to try",
        lambda module: module.nodes_to_use(seconds),
    )
    expect_names(
        chosen, list(seconds)[:37], "The job takes the slowest node's time over the count."
    )
