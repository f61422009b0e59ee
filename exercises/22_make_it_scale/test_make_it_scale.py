from types import SimpleNamespace

from pilab.checks import lookup, rehearsed_calls, same, seeded, whole_numbers


def search(module, comm, film):
    """Returns the answer, the frames that this rank loaded, and its number of calls on comm."""
    loaded, calls = [], []

    class Counting(type(comm)):
        def __getattribute__(self, name):
            found = super().__getattribute__(name)
            if callable(found) and not name.startswith(("Get_", "_")):
                calls.append(name)
            return found

    def load(number):
        if not 0 <= number < len(film):
            raise IndexError(f"there is no frame {number} in a film of {len(film)}")
        loaded.append(number)
        return list(film[number])

    return lookup(module, "brightest")(Counting(comm), len(film), load), loaded, len(calls)


def film_of(frames, bright=0):
    return [[4, 3, 3] if number == bright else [5, number % 3, 1] for number in range(frames)]


def some_film(random, size):
    pixels = whole_numbers(random, 4, 0, 2**32)
    return ([random.choices(pixels, k=3) for _ in range(size + 1)],)


def called(film):
    return f"brightest(comm, {len(film)}, lambda number: {film}[number])"


def compare(learner, ranks, films, judge, every_order=False):
    learner.compare(search, films, ranks=ranks, every_order=every_order, judge=judge, called=called)


def right_everywhere(result, reference, film):
    right, answers = reference[0][0], [answer for answer, _, _ in result.value]
    never = set(range(len(film))).difference(*(loaded for _, loaded, _ in result.value))
    cause = ""
    if never:
        cause = f"Frame {min(never)} is never loaded."
    elif any(same(answer, right) for answer in answers):
        cause = "Only some ranks have the answer. Which collective gives it to all?"
    result.expect(
        same(answers, [right] * len(answers)), f"{right} on every rank", cause, str(answers)
    )


def loaded_once(result, reference, film):
    right_everywhere(result, reference, film)
    loaded = [numbers for _, numbers, _ in result.value]
    every = sorted(number for numbers in loaded for number in numbers)
    cause = "Ranks repeat each other's work, which more ranks can never shorten."
    expected, got = "each frame loaded once", f"the ranks loaded {loaded}"
    result.expect(len(every) == len(set(every)), expected, cause, got)
    result.expect(len(every) == len(film), expected, "Some frames are never looked at.", got)


def shared_fairly(result, reference, film):
    loaded_once(result, reference, film)
    counts = [len(numbers) for _, numbers, _ in result.value]
    cause = "The others wait while the busiest rank loads. Any rank may call load."
    expected = "counts that differ by at most 1"
    result.expect(max(counts) - min(counts) <= 1, expected, cause, f"loads by rank: {counts}")


def test_every_rank_returns_the_sum_of_the_brightest_frame(learner):
    films = [(film_of(4, bright),) for bright in range(4)]
    compare(learner, 3, films, right_everywhere, every_order=True)


def test_each_frame_is_loaded_once(learner):
    compare(learner, 3, [(film_of(4),)], loaded_once)


def test_the_ranks_share_the_loading(learner):
    compare(learner, 3, [(film_of(5),)], shared_fairly)


def calls_on_comm(module, comm, frames):
    return search(module, comm, film_of(frames))[2]


def test_a_longer_film_needs_no_more_messages(learner):
    called = "brightest(comm, {}, load)"
    calls = learner.at_two_sizes(called, calls_on_comm, (6, 60), "calls on comm", ranks=3)
    calls.expect_flat(
        "The ranks communicate inside the loop, and each time all wait for the slowest."
    )


def test_other_films_work_on_any_number_of_ranks(learner):
    films = [([[0, 0]],), *seeded(some_film, count=16, largest=7)]
    for ranks in (1, 2, 3):
        compare(learner, ranks, films, shared_fairly)


def frames_loaded(module, frames, size):
    film = SimpleNamespace(load=lambda number: [number])
    calls = rehearsed_calls(
        film, "load", size, lambda comm: module.brightest(comm, frames, film.load)
    )
    return sum(map(len, calls))


def test_no_frame_is_lost_on_many_ranks(learner):
    learner.expect_none_lost("brightest(comm, {}, load)".format, frames_loaded, "frame")
