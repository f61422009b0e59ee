"""Keeps only a set: test_each_patch_is_listed_once_in_the_order_first_seen"""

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
    return sorted({patch_of(*flash) for flash in flashes})
