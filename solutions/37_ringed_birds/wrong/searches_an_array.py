"""Searches with NumPy, which is still a search: test_twice_the_input_takes_about_twice_the_work"""

import numpy as np


def summary(sightings: list[str], register: list[tuple[str, str]]) -> list[tuple[str, str, int]]:
    """For each ring seen, in the order first seen: the ring, its species and its sightings."""
    species_of = {}
    for ring, species in register:
        if ring not in species_of:  # the first entry counts, as it did with .index
            species_of[ring] = species
    seen = np.array(sightings, dtype=str)
    return [
        (ring, species_of.get(ring, "unknown"), int((seen == ring).sum()))
        for ring in dict.fromkeys(sightings)
    ]
