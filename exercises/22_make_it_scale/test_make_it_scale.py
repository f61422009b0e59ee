def search(module, comm, frames, bright):
    """Returns the answer, the frames that this rank loaded, and its number of calls on comm."""
    loaded, calls = [], []

    class Counting(type(comm)):
        def __getattribute__(self, name):
            found = super().__getattribute__(name)
            if callable(found) and not name.startswith(("Get_", "_")):
                calls.append(name)
            return found

    def load(number):
        if not 0 <= number < frames:
            raise IndexError(f"there is no frame {number} in a film of {frames}")
        loaded.append(number)
        return [40, 30, 30] if number == bright else [50, number % 7, 1]

    return module.brightest(Counting(comm), frames, load), loaded, len(calls)


def on_three_ranks(learner, frames, bright=0):
    called = f"brightest(comm, {frames}, load), where frame {bright} is the brightest,"
    result = learner.probe_on_ranks(3, called, search, frames, bright)
    return result, *map(list, zip(*result.value, strict=True))


def test_every_rank_returns_the_sum_of_the_brightest_frame(learner):
    for frames, bright in [(10, 0), (10, 4), (10, 9), (2, 1)]:
        result, answers, _, _ = on_three_ranks(learner, frames, bright)
        cause = "Is a frame left out? Are the ranks' results combined by taking the largest?"
        if answers[0] == 100:
            cause = "Only some ranks have the answer. Which collective gives it to all?"
        result.expect(answers == [100] * 3, "100 on every rank", cause, str(answers))


def test_each_frame_is_loaded_once(learner):
    result, _, loaded, _ = on_three_ranks(learner, 10)
    every = sorted(number for numbers in loaded for number in numbers)
    cause = "Ranks repeat each other's work, which more ranks can never shorten."
    if len(every) <= 10:
        cause = "Some frames are never looked at."
    got = f"{len(every)} loads; rank 0 loaded {loaded[0]}"
    result.expect(every == list(range(10)), "10 loads, one for each frame", cause, got)


def test_the_ranks_share_the_loading(learner):
    result, _, loaded, _ = on_three_ranks(learner, 11)
    counts = list(map(len, loaded))
    cause = "The others wait while the busiest rank loads. Any rank may call load."
    expected = "counts that differ by at most 1"
    result.expect(max(counts) - min(counts) <= 1, expected, cause, f"loads by rank: {counts}")


def test_a_longer_film_needs_no_more_messages(learner):
    *_, few = on_three_ranks(learner, 6)
    result, _, _, many = on_three_ranks(learner, 30)
    result.expect(
        max(many) <= max(few),
        f"no more than the {max(few)} for 6 frames",
        "The ranks talk inside the loop, and each time all of them wait for the slowest.",
        f"{max(many)} calls on comm by one rank",
    )
