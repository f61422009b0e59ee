"""Speeds up the suspect, not the hotspot: test_it_is_at_least_four_times_as_fast"""

import math
import random

from line_profiler import profile


def patch_of(bearing: float, height: float) -> str:
    """The name of the small patch of sky that lies in this direction."""
    bearing, height = math.radians(bearing), math.radians(height)
    bent = height - 0.00028 / math.tan(height + 0.0022 / (height + 0.077))
    radius = math.cos(bent) / (1 + math.sin(bent))
    east, north = radius * math.sin(bearing), radius * math.cos(bearing)
    return f"{round(90 * east):+03}{round(90 * north):+03}"


@profile
def patches_to_visit(flashes: list[tuple[float, float]]) -> list[str]:
    """Each patch that had a flash, once only, in the order of their first flashes."""
    patches = []
    for bearing, height in flashes:
        patch = patch_of(bearing, height)
        if patch not in patches:
            patches.append(patch)
    return patches
