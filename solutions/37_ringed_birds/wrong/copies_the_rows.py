"""Makes a new list for each bird: test_twice_the_input_takes_about_twice_the_work"""

import timeit
from collections import Counter


def summary(sightings: list[str], register: list[tuple[str, str]]) -> list[tuple[str, str, int]]:
    """For each ring seen, in the order first seen: the ring, its species and its sightings."""
    species_of = {}
    for ring, species in register:
        if ring not in species_of:  # the first entry counts, as it did with .index
            species_of[ring] = species
    seen = Counter(sightings)  # keeps the order in which it first meets each ring
    rows = []
    for ring, count in seen.items():
        rows = [*rows, (ring, species_of.get(ring, "unknown"), count)]
    return rows


def seconds_for(size: int) -> float:
    sightings = [f"R{number * 7919 % (size // 2)}" for number in range(size)]
    register = [(f"R{number}", "wren") for number in range(size // 3)]
    return min(timeit.repeat(lambda: summary(sightings, register), number=1, repeat=3))
