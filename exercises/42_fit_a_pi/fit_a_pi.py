"""In which frames of a film did something move?"""

import sys
import tempfile
import tracemalloc

import numpy as np


def moving_pixels(path: str) -> np.ndarray:
    """For each frame, how many pixels differ from the background by more than 30."""
    # TODO: give the same counts in under 20 MB
    film = np.load(path).astype(np.float64)
    background = film.mean(axis=0)
    change = film - background
    moved = np.abs(change) > 30
    return moved.sum(axis=(1, 2))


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
