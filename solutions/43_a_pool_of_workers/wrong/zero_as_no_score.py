"""Takes a best score of 0 for none yet: test_a_score_may_be_any_number"""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def best_design(score: Callable, designs: list, workers: int) -> tuple:
    """The design with the highest score, and that score. Among equals, the first."""
    with ProcessPoolExecutor(workers) as pool:
        scores = list(pool.map(score, designs))  # in the order of the designs
    best, highest = None, None
    for design, value in zip(designs, scores, strict=True):
        if not highest or value > highest:
            best, highest = design, value
    return best, highest


def simulate(struts: int) -> int:
    """A stand-in for a real simulation: it keeps a core busy for a moment."""
    return sum(load * load % struts for load in range(1_000_000)) // struts
