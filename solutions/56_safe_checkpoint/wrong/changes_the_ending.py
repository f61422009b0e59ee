"""Gives every path one ending: test_each_path_has_its_own_checkpoint"""

import os

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    path = os.path.splitext(path)[0] + ".npz"
    with open(path + ".part", "wb") as file:
        np.savez(file, plate=plate, step=step)
    os.replace(path + ".part", path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    path = os.path.splitext(path)[0] + ".npz"
    if not os.path.exists(path):
        return None
    with np.load(path) as saved:
        return saved["plate"], int(saved["step"])
