"""Multiplies by 1 / frames, which rounds twice: test_many_other_films"""

import sys
import tempfile
import tracemalloc

import numpy as np


def moving_pixels(path):
    film = np.load(path, mmap_mode="r")
    total = np.zeros(film.shape[1:])
    for frame in film:
        total += frame
    background = total * (1 / len(film))
    counts = np.zeros(len(film), dtype=np.int64)
    for i, frame in enumerate(film):
        counts[i] = np.count_nonzero(abs(frame - background) > 30)
    return counts
