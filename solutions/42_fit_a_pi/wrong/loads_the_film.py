"""Works frame by frame, but loads them all: test_a_long_film_would_fit"""

import numpy as np


def moving_pixels(path: str) -> np.ndarray:
    """For each frame, how many pixels differ from the background by more than 30."""
    film = np.load(path)
    total = np.zeros(film.shape[1:])
    for frame in film:
        total += frame
    background = total / len(film)
    return np.array([np.count_nonzero(np.abs(frame - background) > 30) for frame in film])
