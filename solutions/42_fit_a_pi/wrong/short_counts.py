"""Keeps the counts in 16 bits: test_every_pixel_of_a_frame_may_move"""

import sys
import tempfile
import tracemalloc

import numpy as np


def moving_pixels(path: str) -> np.ndarray:
    """For each frame, how many pixels differ from the background by more than 30."""
    film = np.load(path, mmap_mode="r")
    total = np.zeros(film.shape[1:])  # float64 holds these whole numbers exactly
    for frame in film:
        total += frame
    background = total / len(film)
    return np.array([np.count_nonzero(np.abs(frame - background) > 30) for frame in film]).astype(
        np.uint16
    )


def invent_film(path: str, frames: int) -> None:
    film = np.lib.format.open_memmap(path, "w+", np.uint8, (frames, 240, 320))
    generator = np.random.default_rng(42)
    for frame in film:
        frame[:] = generator.integers(90, 155, frame.shape)
