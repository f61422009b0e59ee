"""Changes the part and changes it back: test_the_recording_is_not_damaged"""

import tracemalloc
from collections.abc import Callable

import numpy as np


def loudest_clips(load: Callable, nights: int) -> list[np.ndarray]:
    """From each night's recording, up to 100 samples, starting at the highest."""
    clips = []
    for night in range(nights):
        recording = load(night)
        highest = recording.argmax()
        clips.append(recording[highest : highest + 100].copy())  # a view would keep it all
    return clips


def centred(recording: np.ndarray, start: int, stop: int) -> np.ndarray:
    """The samples from start up to stop, moved so that their mean is 0."""
    part = recording[start:stop]
    mean = part.mean()
    part -= mean
    result = part.copy()
    part += mean
    return result
