"""Fixes the number of blocks, not their size: test_a_long_film_would_fit"""

import numpy as np


def moving_pixels(path: str) -> np.ndarray:
    """For each frame, how many pixels differ from the background by more than 30."""
    film = np.load(path, mmap_mode="r")
    background = film.mean(axis=0)
    counts = []
    for block in np.array_split(film, 40):
        counts.extend((np.abs(block - background) > 30).sum(axis=(1, 2)))
    return counts
