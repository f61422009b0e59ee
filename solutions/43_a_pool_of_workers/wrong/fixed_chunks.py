"""Leaves a worker idle: test_the_workers_are_processes_that_run_at_the_same_time"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def best_design(score: Callable, designs: list, workers: int) -> tuple:
    """The design with the highest score, and that score. Among equals, the first."""
    with ProcessPoolExecutor(workers) as pool:
        scores = list(pool.map(score, designs, chunksize=4))
    best = scores.index(max(scores))
    return designs[best], scores[best]
