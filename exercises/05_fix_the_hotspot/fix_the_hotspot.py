"""List the patches of sky in which a camera saw a flash, for a telescope to visit."""

import math
import random

from line_profiler import profile

# TODO: profile these two functions, then make the hotspot go away.


def patch_of(bearing: float, height: float) -> str:
    """The name of the small patch of sky that lies in this direction."""
    bearing, height = math.radians(bearing), math.radians(height)
    bent = height - 0.00028 / math.tan(height + 0.0022 / (height + 0.077))
    east = math.cos(bent) * math.sin(bearing) / (1 + math.sin(bent))
    north = math.cos(bent) * math.cos(bearing) / (1 + math.sin(bent))
    return f"{round(90 * east):+03}{round(90 * north):+03}"


def patches_to_visit(flashes: list[tuple[float, float]]) -> list[str]:
    """Each patch that had a flash, once only, in the order of their first flashes."""
    patches = []
    for bearing, height in flashes:
        patch = patch_of(bearing, height)
        if patch not in patches:
            patches.append(patch)
    return patches


if __name__ == "__main__":
    rng = random.Random(5)
    flashes = [(rng.uniform(0, 360), rng.uniform(5, 90)) for _ in range(10_000)]
    patches = patches_to_visit(flashes)
    print(f"{len(patches)} patches to visit, from {patches[0]} to {patches[-1]}")
