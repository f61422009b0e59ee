"""Cuts any film into 1,000 blocks: test_a_long_film_would_fit"""

import numpy as np


def moving_pixels(path):
    film = np.load(path, mmap_mode="r")
    background = film.mean(axis=0)
    parts = np.array_split(film, 1000)
    return np.concatenate([(abs(part - background) > 30).sum(axis=(1, 2)) for part in parts])
