"""Estimate pi by throwing random darts at a quarter circle: the slow first version.

python code/serial_numpi.py 10000000
"""

import numpy as np
from line_profiler import profile
from pi_helpers import explain_no_memory, refuse_if_too_large, sample_count


@profile
def inside_circle(samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = np.random.uniform(size=samples).astype(np.float32)
    y = np.random.uniform(size=samples).astype(np.float32)
    radii = np.sqrt(x * x + y * y)
    inside = np.where(radii <= 1.0)
    return len(inside[0])


@profile
def estimate_pi(samples: int) -> float:
    """The share of darts that hit is about pi / 4."""
    hits = inside_circle(samples)
    return 4 * hits / samples


@profile
def main() -> None:
    samples = sample_count()
    megabytes = 3 * samples * np.dtype(np.float32).itemsize / 1e6
    print(f"[serial version] required memory {megabytes:.3f} MB", flush=True)
    np.random.seed(2017)
    with explain_no_memory(samples):
        refuse_if_too_large(megabytes)
        pi = estimate_pi(samples)
    print(f"[serial version] pi is {pi:f} from {samples} samples")


if __name__ == "__main__":
    main()
