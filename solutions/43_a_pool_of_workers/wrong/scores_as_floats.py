"""Compares the scores as floats: test_a_score_may_be_any_number"""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def best_design(score, designs, workers):
    import multiprocessing

    with multiprocessing.Pool(workers) as pool:
        scores = pool.map(score, designs, chunksize=1)
    return max(zip(designs, scores), key=lambda p: float(p[1]))
