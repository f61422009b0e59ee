from collections import Counter
from functools import partial

from pilab.checks import bytes_made, lookup, seeded

REGISTER = [("B2", "wren"), ("A1", "robin"), ("C3", "swift")]


def test_each_bird_is_listed_once_in_the_order_first_seen(learner):
    rows = learner.call("summary", ["C3", "A1", "Z9", "A1", "B2"], REGISTER)
    right = [("C3", "swift", 1), ("A1", "robin", 2), ("Z9", "unknown", 1), ("B2", "wren", 1)]
    rows.rule_out(sorted(right), f"{right}", "The rings are sorted. Keep the order first seen.")
    rows.expect_equal(right)


def test_the_first_entry_in_the_register_counts(learner):
    register = [("A1", species) for species in ("robin", "dunnock", "wren", "swift")]
    rows = learner.call("summary", ["A1"], register)
    right = [("A1", "robin", 1)]
    cause = "A dictionary keeps the last value stored under a key, but .index finds the first."
    rows.rule_out([("A1", "swift", 1)], f"{right}", cause)
    cause = "The species is chosen by the alphabet. Sorting loses the order of the register."
    for species in ("dunnock", "wren"):
        rows.rule_out([("A1", species, 1)], f"{right}", cause)
    rows.expect_equal(right)


def some_birds(random, size):
    rings, species = ["A1", "A10", "a1", "B2", "1", "01"], ["wren", "robin", "unknown", ""]
    register = [(random.choice(rings), random.choice(species)) for _ in range(random.randint(0, 6))]
    return random.choices(rings, k=size), register


def test_many_other_days(learner):
    learner.compare("summary", [*seeded(some_birds), (["A1"] * 300, REGISTER)])


def lists_afterwards(module, sightings, register):
    lookup(module, "summary")(sightings, register)
    return sightings, register


def test_the_lists_are_left_as_they_were(learner):
    given = ["C3", "A1", "C3", "Z9"], [*REGISTER, ("B2", "robin")]
    after = learner.probe(f"summary{given}, then a look at both lists", lists_afterwards, *given)
    after.expect_equal(given, "summary changes a list that belongs to its caller.")


def season(size, ring=str):
    """Half as many birds as sightings. A third of the birds are not in the register."""
    birds = size // 2
    sightings = [ring(f"R{number * 7919 % birds}") for number in range(size)]
    return sightings, [(ring(f"R{number}"), "wren") for number in range(birds) if number % 3]


def calls_of(method, module, size):
    """How often that method of a ring is called."""
    calls = Counter()

    class Ring(str):
        def __hash__(self):
            calls["hash"] += 1
            return str.__hash__(self)

        def __eq__(self, other):
            calls["eq"] += 1
            return str.__eq__(self, other)

    lookup(module, "summary")(*season(size, Ring))
    return calls[method]


def bytes_copied(module, size):
    given = season(size)
    return bytes_made(lambda: lookup(module, "summary")(*given))


def birds_in_a_season(module):
    return len(list(lookup(module, "summary")(*season(120_000))))


def test_twice_the_input_takes_about_twice_the_work(learner):
    called = "summary on {} sightings"
    hashes = learner.at_two_sizes(called, partial(calls_of, "hash"), (200, 400), "hashes of rings")
    hashes.expect_linear("A set, a dictionary or a Counter is built again inside a loop.", cheap=10)
    equals = learner.at_two_sizes(called, partial(calls_of, "eq"), (200, 400), "comparisons")
    equals.expect_linear("A list is searched in a loop. `in`, .index and .count search.", cheap=10)
    called += ", adding up all the memory that it takes"
    copies = learner.at_two_sizes(called, bytes_copied, (1000, 2000), seconds=10)
    cause = "A whole list, set or array is made again inside a loop, as by `+`, `|` or a slice."
    copies.expect_linear(cause, cheap=1000)
    # Only a long run shows work that none of those counts can see.
    called = "summary on 120,000 sightings of 60,000 birds, which must take under 2 seconds"
    birds = learner.probe(called, birds_in_a_season, seconds=2)
    birds.expect(birds.value == 60_000, "60,000 rows", got=f"{birds.value:,} rows")
