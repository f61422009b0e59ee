"""Cut short pieces out of long recordings."""

import tracemalloc
from collections.abc import Callable

import numpy as np


def loudest_clips(load: Callable, nights: int) -> list[np.ndarray]:
    """From each night's recording, up to 100 samples, starting at the highest."""
    clips = []
    for night in range(nights):
        recording = load(night)
        highest = recording.argmax()
        clips.append(recording[highest : highest + 100])  # TODO: do not keep the whole recording
    return clips


def centred(recording: np.ndarray, start: int, stop: int) -> np.ndarray:
    """The samples from start up to stop, moved so that their mean is 0."""
    part = recording[start:stop]
    part -= part.mean()  # TODO: leave the recording as it was
    return part


if __name__ == "__main__":
    tracemalloc.start()
    clips = loudest_clips(lambda night: np.random.default_rng(night).random(500_000), 20)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"{len(clips)} clips, peak memory {peak / 1e6:.1f} MB; a recording is 4 MB")

    recording = np.array([1.0, 2.0, 6.0, 9.0])
    print("before:", recording)
    print("part:  ", centred(recording, 1, 3))
    print("after: ", recording)
