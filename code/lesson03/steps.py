"""From serial_numpi.py to chunked_numpi.py, one change at a time.

Name the steps to time, and they take turns:  python code/lesson03/steps.py original new_generator
"""

import statistics
import sys
import time

import numpy as np


def original(samples: int) -> int:
    np.random.seed(2017)
    x = np.random.uniform(size=samples).astype(np.float32)
    y = np.random.uniform(size=samples).astype(np.float32)
    radii = np.sqrt(x * x + y * y)
    return len(np.where(radii <= 1.0)[0])


def new_generator(samples: int) -> int:
    generator = np.random.default_rng(2017)
    x = generator.random(samples).astype(np.float32)
    y = generator.random(samples).astype(np.float32)
    radii = np.sqrt(x * x + y * y)
    return len(np.where(radii <= 1.0)[0])


def direct_float32(samples: int) -> int:
    generator = np.random.default_rng(2017)
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    radii = np.sqrt(x * x + y * y)
    return len(np.where(radii <= 1.0)[0])


def only_count(samples: int) -> int:
    generator = np.random.default_rng(2017)
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1.0))


def hits_in_place(generator: np.random.Generator, samples: int) -> int:
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    x *= x
    y *= y
    x += y
    return int(np.count_nonzero(x <= 1.0))


def in_place(samples: int) -> int:
    return hits_in_place(np.random.default_rng(2017), samples)


def in_blocks(samples: int, block: int = 100_000) -> int:
    generator = np.random.default_rng(2017)
    hits = 0
    for start in range(0, samples, block):
        hits += hits_in_place(generator, min(block, samples - start))
    return hits


ALL_STEPS = [original, new_generator, direct_float32, only_count, in_place, in_blocks]
STEPS = {step.__name__: step for step in ALL_STEPS}


def take_turns(
    names: list[str], samples: int = 10_000_000, rounds: int = 5
) -> dict[str, tuple[float, float]]:
    """Each step's median nanoseconds per sample, and its estimate of pi."""
    times: dict[str, list[float]] = {name: [] for name in names}
    hits = {}
    for name in names * rounds:
        started = time.perf_counter_ns()
        hits[name] = STEPS[name](samples)
        times[name].append((time.perf_counter_ns() - started) / samples)
    return {name: (statistics.median(times[name]), 4 * hits[name] / samples) for name in names}


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(STEPS):
        sys.exit(f"Choose among these steps: {' '.join(STEPS)}")
    for name, (nanoseconds, pi) in take_turns(sys.argv[1:] or list(STEPS)).items():
        print(f"{name:15}{nanoseconds:6.1f} ns per sample   pi is {pi:f}")
