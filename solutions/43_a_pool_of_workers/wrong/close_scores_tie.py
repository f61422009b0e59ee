"""Takes close scores for equal: test_a_score_may_be_any_number"""

import math
from concurrent.futures import ProcessPoolExecutor


def best_design(score, designs, workers):
    with ProcessPoolExecutor(workers) as pool:
        scores = list(pool.map(score, designs))
    top = max(scores)
    for design, value in zip(designs, scores):
        if math.isclose(value, top):
            return design, value
