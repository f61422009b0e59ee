"""Finds no design if every score is minus infinity: test_a_score_may_be_any_number"""

from concurrent.futures import ProcessPoolExecutor


def best_design(score, designs, workers):
    with ProcessPoolExecutor(workers) as pool:
        scores = list(pool.map(score, designs))
    best, highest = None, float("-inf")
    for design, points in zip(designs, scores):
        if points > highest:
            best, highest = design, points
    return best, highest
