"""serial_numpi.py with a quicker hit test. Lesson 09 finds two faults in it."""

import sys

import line_profiler  # noqa: F401 (serial_numpi.py pays for this, so a fair rival must too)
import numpy as np


def inside_circle(samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = np.random.uniform(size=samples).astype(np.float32)
    y = np.random.uniform(size=samples).astype(np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1.0))


if __name__ == "__main__":
    samples = int(float(sys.argv[1]))
    np.random.seed(2017)
    print(f"[quick version] pi is {4 * inside_circle(samples) / samples:f} from {samples} samples")
