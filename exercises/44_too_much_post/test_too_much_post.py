import functools
import os
import tempfile
from pathlib import Path

from pilab.checks import Meeting, as_call, counted, lookup, messages_sent, same, seeded, started_by

DICTIONARY = {"cat", "cot", "dog", "bird"}
MOST_TASKS = 100


def corrected(module, words, dictionary, workers):
    with started_by("fork", module) as copy:
        return list(lookup(copy, "correct_all")(words, dictionary, workers))


def some_words(random, size):
    words = random.choices(["cat", "cut", "dig", "bard", "fish", "x"], k=size * size)
    return words, DICTIONARY, random.randint(1, 3)


def test_a_text_of_any_length_is_corrected_as_before(learner):
    def judge(result, right, *_):
        cause = "Fewer words come back than were given. Where the text is split or joined, are "
        cause += "repeated words kept, and those that are left over from an uneven split?"
        result.expect_equal(right, cause if len(result.value) < len(right) else "")

    long_text = [f"{letter}at" for letter in "abcdefg"] * 171 + ["dig"] * 6, DICTIONARY, 3
    unusual = ["", "Cat", "hot dog", "cut"]
    cases = [*seeded(some_words, count=8, largest=7), long_text]
    cases += [(unusual, DICTIONARY, 2), (unusual, set(), 2)]
    learner.compare(
        corrected, cases, called=lambda *case: as_call("correct_all", *case), judge=judge
    )


def with_two_dictionaries(module):
    with started_by("fork", module) as copy:
        return [list(lookup(copy, "correct_all")(["cut"], {known}, 2)) for known in ("cat", "cot")]


def test_each_call_uses_its_own_dictionary(learner):
    called = "[correct_all(['cut'], {'cat'}, 2), correct_all(['cut'], {'cot'}, 2)]"
    both = learner.probe(called, with_two_dictionaries)
    both.rule_out([["cat"], ["cat"]], "[['cat'], ['cot']]", "The first dictionary is used again.")
    both.expect_equal([["cat"], ["cot"]])


def watch_a_long_text(module, workers, earlier_workers=0):
    """The size of each message, and how many other processes corrected words at once."""
    words = [f"w{number}" for number in range(1200)]
    dictionary = {f"word{number}" for number in range(500)}
    with tempfile.TemporaryDirectory() as folder, started_by("fork", module) as copy:
        meeting, correct = Meeting(Path(folder), workers), lookup(copy, "correct")
        begun = Path(folder, "begun")  # A file, so that workers of an earlier call see it too.

        @functools.wraps(correct)
        def watched(*arguments, **keywords):
            if begun.exists():
                meeting.attend()
            return correct(*arguments, **keywords)

        copy.correct = watched
        if earlier_workers:
            list(lookup(copy, "correct_all")(["cut"], dictionary, earlier_workers))
        begun.touch()
        with messages_sent() as sizes:
            list(lookup(copy, "correct_all")(words, dictionary, workers))
        others = set(meeting.processes()) - {os.getpid()}
        return sizes, meeting.together() if others else 0, len(others)


def test_three_workers_share_a_few_large_tasks(learner):
    called = "correct_all(words, dictionary, 3), on 1,200 different words"
    seen = learner.probe(called, watch_a_long_text, 3, seconds=8)
    sizes, together, processes = seen.value
    cause = "Every task costs a message, however little work it holds. Send many words in each."
    got = f"{len(sizes):,} tasks sent, {sum(sizes) / 1e6:.1f} MB in all"
    seen.expect(len(sizes) <= MOST_TASKS, f"at most {MOST_TASKS} tasks", cause, got)
    expected = "3 workers calling correct at the same time"
    seen.expect(together, expected, "Keep the pool of processes.", "no call of correct in a worker")
    cause = "There are fewer tasks than workers, so the chunks are too large."
    got = f"{together} at the same time"
    seen.expect(together >= 3, expected, cause if 0 < len(sizes) < 3 else "", got)
    cause = "Give `workers` to the pool."
    seen.expect(processes <= 3, "3 workers", cause, f"{processes} workers")


def test_the_caller_chooses_the_number_of_workers(learner):
    called = "correct_all(words, dictionary, 4), on 1,200 different words"
    seen = learner.probe(called, watch_a_long_text, 4, seconds=8)
    _, _, processes = seen.value
    cause = "Use `workers` for the size of the pool, and make at least that many tasks."
    seen.expect(processes == 4, "4 workers", cause, counted(processes, "worker"))
    called = f"correct_all(['cut'], dictionary, 2); then {called}"
    seen = learner.probe(called, watch_a_long_text, 4, 2, seconds=8)
    _, _, processes = seen.value
    cause = "The first call's number of workers is used again. Start a new pool in each call."
    seen.expect(processes == 4, "4 workers", cause, counted(processes, "worker"))


def under_spawn(module, *arguments):
    with started_by("spawn", module) as copy:
        try:
            return list(lookup(copy, "correct_all")(*arguments))
        except Exception as error:
            return f"{type(error).__name__}: {error}"


def test_it_works_when_workers_are_spawned(learner):
    given, right = (["cut", "dig", "fish"], DICTIONARY, 2), ["cat", "dog", "fish"]
    called = as_call("correct_all", *given)
    learner.probe(called, corrected, *given).expect_equal(right)
    called = f'multiprocessing.set_start_method("spawn"); {called}'
    spawned = learner.probe(called, under_spawn, *given, seconds=10)
    cause = (
        "The same call works under fork. A spawned worker imports the file again, so it does not "
        "see a global variable that was set later. Send what it needs as an argument."
    )
    spawned.expect(same(spawned.value, right), f"{right}", cause)
