"""In which frames of a film did something move?"""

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
    return np.array([np.count_nonzero(np.abs(frame - background) > 30) for frame in film])


def invent_film(path: str, frames: int) -> None:
    film = np.lib.format.open_memmap(path, "w+", np.uint8, (frames, 240, 320))
    generator = np.random.default_rng(42)
    for frame in film:
        frame[:] = generator.integers(90, 155, frame.shape)


if __name__ == "__main__":
    frames = int(sys.argv[1]) if sys.argv[1:] else 100
    with tempfile.TemporaryDirectory(dir=".") as folder:  # /tmp may be held in memory
        invent_film(f"{folder}/film.npy", frames)
        tracemalloc.start()
        counts = moving_pixels(f"{folder}/film.npy")
        peak = tracemalloc.get_traced_memory()[1]
    print(f"{sum(counts)} pixels moved in {len(counts)} frames, peak memory {peak / 1e6:.1f} MB")
