import io
from itertools import zip_longest

from pilab.checks import lookup, peak_bytes, seeded

DARTS = 20_000
ON_THE_BOARD = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.8, 0.6003), (0.8, 0.5997)]
OFF_THE_BOARD = [(0.5, 1.5), (1.001, 0.0), (-0.001, 0.5), (0.5, -0.001), (0.0, 1.001)]


class Disk(io.RawIOBase):
    """Stands where the kernel would, and counts the times that it is asked to write."""

    def __init__(self, keep):
        self.keep, self.calls, self.kept = keep, 0, bytearray()

    def writable(self):
        return True

    def write(self, data):
        self.calls += 1
        if self.keep:
            self.kept += data
        return len(data)


def open_log(disk):
    return io.TextIOWrapper(io.BufferedWriter(disk), newline="")


def darts(count):
    return ((n % 97 / 97, n % 89 / 89) for n in range(count))


def system_calls(module, count=DARTS):
    with open_log(disk := Disk(keep=False)) as log:
        lookup(module, "today")(darts(count), log)
    return disk.calls


def logged(module, thrown):
    """The lines of the log, and whether ValueError was raised."""
    refused = False
    with open_log(disk := Disk(keep=True)) as log:
        try:
            lookup(module, "today")(iter(thrown), log)
        except ValueError:
            refused = True
    return disk.kept.decode().splitlines(keepends=True), refused


def expect_the_same_log(result, right, _):
    (lines, refused), (right_lines, right_refused) = result.value, right
    ending = {True: "ValueError", False: "no error"}
    result.expect(refused == right_refused, ending[right_refused], got=ending[refused])
    for number, (line, right_line) in enumerate(zip_longest(lines, right_lines), 1):
        got = f"a log that ends after {len(lines)} lines" if line is None else f"{line!r}"
        expected = "no more lines" if right_line is None else f"{right_line!r}"
        result.expect(line == right_line, f"{expected} at line {number} of the log", got=got)


def compare_logs(learner, cases):
    def called(thrown):
        return (
            f"today(iter({thrown}), log)"
            if len(thrown) < 20
            else f"today({len(thrown)} darts, log)"
        )

    learner.compare(logged, cases, called=called, judge=expect_the_same_log)


def expect_choice(answer, right, mistakes):
    given = " ".join(str(answer.value).lower().replace("_", " ").split())
    options = ", ".join(repr(option) for option in sorted([right, *mistakes]))
    cause = mistakes.get(given, "Give one of those, in quotes.")
    answer.expect(given == right, f"the right one of {options}", cause)


def test_the_row_that_moved_most_is_named(learner):
    mistakes = {
        "user time": "It grew. Divide B by A in each row: another grew by a larger factor.",
        "page faults": "Look again: are A's and B's far apart?",
    }
    expect_choice(learner.value("MOVED"), "system time", mistakes)


def test_the_row_is_explained(learner):
    mistakes = {
        "more arithmetic": "Arithmetic is the program's own work, and shows as user time.",
        "more memory": "New memory would show in the page faults and the peak. Did they move?",
    }
    expect_choice(learner.value("MEANING"), "more system calls", mistakes)


def some_darts(random, size):
    anywhere = [(round(random.random(), 4), round(random.random(), 4)) for _ in range(size)]
    return (random.sample(ON_THE_BOARD + anywhere, size),)


def test_the_log_says_what_it_said(learner):
    compare_logs(learner, [*seeded(some_darts, count=60, largest=4), (list(darts(10_003)),)])


def test_the_cost_is_near_the_old_one(learner):
    calls = learner.probe(f"today({DARTS} darts, log)", system_calls)
    calls.expect(
        calls.value <= DARTS // 50,
        f"at most {DARTS // 50}; last month's version makes under 20",
        "The log still goes to the kernel in tiny pieces.",
        got=f"{calls.value} system calls to write the log",
    )


def peak_memory(module, count):
    system_calls(module, 1)  # whatever it imports is not counted
    return peak_bytes(lambda: system_calls(module, count))


def test_memory_does_not_grow_with_the_darts(learner):
    memory = learner.at_two_sizes("today on {} darts", peak_memory, (DARTS, 3 * DARTS), seconds=10)
    memory.expect_flat("Something is kept for each dart, so a long run would not fit.", 150_000)


def test_a_dart_off_the_board_is_still_refused(learner):
    cases = [([dart],) for dart in OFF_THE_BOARD]
    compare_logs(learner, [*cases, ([(0.5, 0.5), OFF_THE_BOARD[0], (0.25, 0.5)],)])
