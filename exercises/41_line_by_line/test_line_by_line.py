import math
from pathlib import Path

from pilab.checks import lookup, peak_bytes, seeded, whole_numbers

LIMIT_MB = 0.25
HEADING = "station,tenths\n"


def means_of(module, text):
    Path("readings.csv").write_text(text)
    return lookup(module, "station_means")("readings.csv")


def call(text):
    return f"station_means(path), where the file holds {text!r}"


def test_each_station_has_its_mean(learner):
    text = HEADING + "Hill,10\nQuay,50\nHill,20\nHill,90\n"
    means = learner.probe(call(text), means_of, text)
    right = {"Hill": 4.0, "Quay": 5.0}
    cause = "Each reading is averaged with the mean so far, so late readings have too much weight."
    means.rule_out({"Hill": 5.25, "Quay": 5.0}, f"{right}", cause)
    means.rule_out({"Hill": 40.0, "Quay": 50.0}, f"{right}", "Those are tenths, not degrees.")
    means.expect_equal(right)


def test_only_a_failed_reading_is_left_out(learner):
    mistakes = [
        ("Hill,30\nHill,\n", 3.0, 1.5, "A failed reading is counted, as if it were 0."),
        ("Hill,30\nHill,0\n", 1.5, 3.0, "A reading of 0 is left out. `if` treats 0 as False."),
        ("Hill,30\nHill,-10\n", 1.0, 3.0, "A reading below 0 is left out. '-' is not a digit."),
        ("Hill,30\nHill,10", 2.0, 1.55, "A digit is cut off. The last line may have no '\\n'."),
    ]
    for lines, right, mistake, cause in mistakes:
        means = learner.probe(call(HEADING + lines), means_of, HEADING + lines)
        means.rule_out({"Hill": mistake}, f"{ {'Hill': right} }", cause)
        means.expect_equal({"Hill": right})


def some_readings(random, size):
    stations, readings = (
        ["Hill", "Hill Top", "station"],
        ["", "0", *whole_numbers(random, 3, -600, 500)],
    )
    lines = [f"{random.choice(stations)},{random.choice(readings)}" for _ in range(size)]
    return ("\n".join([HEADING.strip(), *lines]) + random.choice(["", "\n"]),)


def is_the_same(means, right, text):
    means.expect(isinstance(means.value, dict), f"{right}")
    cause = "A station that has only failed readings must be left out."
    listed = {line.split(",")[0] for line in text.splitlines()[1:]}
    means.expect(not (listed - set(right)) & set(means.value), f"{right}", cause)
    means.expect(set(means.value) == set(right), f"{right}")
    close = all(math.isclose(means.value[name], right[name], abs_tol=1e-9) for name in right)
    means.expect(close, f"{right}")


def test_many_other_files(learner):
    long_file = HEADING + "".join(f"Hill,{number % 499}\n" for number in range(70_003))
    learner.compare(means_of, seeded(some_readings), called=call, judge=is_the_same)
    called = "station_means(path), where line n of 70,003 holds f'Hill,{n % 499}'"
    learner.compare(means_of, [(long_file,)], called=lambda text: called, judge=is_the_same)


def peak_memory(module, lines):
    means_of(module, HEADING + "Hill,1\n")  # whatever it imports is not counted
    Path("long.csv").write_text(HEADING + "Hill,412\nQuay,-73\nHill,7\nQuay,\n" * (lines // 4))
    return peak_bytes(lambda: module.station_means("long.csv"))


def test_the_memory_does_not_grow_with_the_file(learner):
    called = "station_means on a file of {} lines"
    memory = learner.at_two_sizes(called, peak_memory, (24_000, 60_000), seconds=10)
    memory.expect_flat("Something is kept for every line. Keep only totals and counts.", 8000)
    memory.expect_under(LIMIT_MB * 1e6, "Too many lines are read at one time.")
