"""Adds to what a killed save left: test_the_next_save_works"""

import os
import pickle

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    with open(path + ".part", "ab") as file:
        pickle.dump((plate, step), file)
    os.replace(path + ".part", path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    if not os.path.exists(path):
        return None
    with open(path, "rb") as file:
        return pickle.load(file)
