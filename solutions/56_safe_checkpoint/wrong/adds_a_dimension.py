"""Gives a single number the shape (1,): test_the_shape_and_the_dtype_are_kept"""

import os

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    with open(path + ".part", "wb") as file:
        np.savez(file, plate=np.ascontiguousarray(plate), step=step)
        file.flush()
        os.fsync(file.fileno())  # so that it survives a power cut too
    os.replace(path + ".part", path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    if not os.path.exists(path):
        return None
    with np.load(path) as saved:
        return saved["plate"], int(saved["step"])
