"""Two paths share a temporary file: test_two_jobs_may_save_at_the_same_time"""

import os

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    temporary = os.path.splitext(path)[0] + ".part"
    with open(temporary, "wb") as file:
        np.savez(file, plate=plate, step=step)
        file.flush()
        os.fsync(file.fileno())  # so that it survives a power cut too
    os.replace(temporary, path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    if not os.path.exists(path):
        return None
    with np.load(path) as saved:
        return saved["plate"], int(saved["step"])
