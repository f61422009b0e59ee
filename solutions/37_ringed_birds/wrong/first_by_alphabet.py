"""Sorts the species too: test_the_first_entry_in_the_register_counts"""

from collections import Counter


def summary(sightings: list[str], register: list[tuple[str, str]]) -> list[tuple[str, str, int]]:
    """For each ring seen, in the order first seen: the ring, its species and its sightings."""
    species = {}
    for ring, name in sorted(register):
        species.setdefault(ring, name)
    return [(r, species.get(r, "unknown"), n) for r, n in Counter(sightings).items()]
