"""Rounds each flash, which may move it: test_every_night_gets_the_same_list_as_before"""

import math
import random

from line_profiler import profile


def patch_of(bearing: float, height: float) -> str:
    """The name of the small patch of sky that lies in this direction."""
    bearing, height = math.radians(bearing), math.radians(height)
    bent = height - 0.00028 / math.tan(height + 0.0022 / (height + 0.077))
    east = math.cos(bent) * math.sin(bearing) / (1 + math.sin(bent))
    north = math.cos(bent) * math.cos(bearing) / (1 + math.sin(bent))
    return f"{round(90 * east):+03}{round(90 * north):+03}"


@profile
def patches_to_visit(flashes: list[tuple[float, float]]) -> list[str]:
    """Each patch that had a flash, once only, in the order of their first flashes."""
    patches = []
    seen = set()  # `in` searches a list item by item, but goes straight to its place in a set
    for bearing, height in flashes:
        patch = patch_of(round(bearing, 3), round(height, 3))
        if patch not in seen:
            seen.add(patch)
            patches.append(patch)
    return patches
