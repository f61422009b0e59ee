"""Find how far darts landed from where they were aimed, with no temporary arrays."""

import tracemalloc

import numpy as np


def squared_misses(
    x: np.ndarray, y: np.ndarray, a: float, b: float, out: np.ndarray, spare: np.ndarray
) -> None:
    """Fill `out` with each dart's squared distance from (a, b). `spare` is for rough work."""
    np.subtract(x, a, out=out)
    out *= out
    np.subtract(y, b, out=spare)
    spare *= spare
    out += spare


if __name__ == "__main__":
    x, y = np.random.default_rng(8).random((2, 1_000_000))
    out, spare = np.zeros_like(x), np.zeros_like(x)
    tracemalloc.start()
    squared_misses(x, y, 0.5, 0.25, out, spare)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"mean squared miss {out.mean():.6f}, extra memory {peak / 1e6:.1f} MB")
